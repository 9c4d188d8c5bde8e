"""Rows streamed from an ods file, whose few bytes can say that a row is repeated a million times."""

import zipfile
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, iterparse

from tellmark.inputs.formats.cells import Row, Rows
from tellmark.inputs.formats.xml_sheets import whole
from tellmark.limits import MAX_COLUMNS, MAX_ID, MAX_REPEATED_CELLS, too_vast

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_SPACES = {_TEXT + "s": " ", _TEXT + "tab": "\t", _TEXT + "line-break": "\n"}


def ods_sheets(package: zipfile.ZipFile, name: str) -> Iterator[tuple[str, Rows]]:
    for title, rows in groupby(_rows(package, name), key=lambda row: row[0]):
        yield title, ((number, cells) for _, number, cells in rows)


def _rows(package: zipfile.ZipFile, name: str) -> Iterator[tuple[str, int, Row]]:
    title, number, repeated = "", 0, 0
    merged: dict[int, tuple[int, str]] = {}
    with package.open("content.xml") as part:
        for event, element in iterparse(part, ("start", "end")):
            if event == "start" and element.tag == _TABLE + "table":
                title, number, merged = element.get(_TABLE + "name", ""), 0, {}
            elif event == "end" and element.tag == _TABLE + "table-row":
                times = whole(element.get(_TABLE + "number-rows-repeated"), 1)
                cells = _cells(element, number, merged)
                repeated += max(0, times * sum(map(bool, cells)) - len(element))
                if repeated > MAX_REPEATED_CELLS + 10 * number * (times == 1):
                    raise too_vast(name)
                for offset in range(times if cells else 0):
                    yield title, number + offset + 1, cells
                number += times
                element.clear()


def _cells(row: Element, number: int, merged: dict[int, tuple[int, str]]) -> list[str]:
    """`merged` holds, for each column, the row where a merged cell ends and its text."""
    cells: list[str] = []
    column = 0
    for cell in row:
        text = cell.get(_OFFICE + "value") or "\n".join(map(_text, cell.iterfind(_TEXT + "p")))
        times = whole(cell.get(_TABLE + "number-columns-repeated"), 1)
        span = whole(cell.get(_TABLE + "number-rows-spanned"), 1)
        if span > 1 and len(text) <= MAX_ID:
            merged[column] = number + span, text
        if text:
            cells += [""] * (min(column, MAX_COLUMNS) - len(cells))
            cells += [text] * min(times, MAX_COLUMNS - len(cells))
        column += times
    for column, (end, text) in merged.items():
        if number < end and cells and column < MAX_COLUMNS:
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
    return cells


def _text(element: Element) -> str:
    inside = ((_SPACES.get(child.tag) or _text(child)) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inside)
