"""Rows streamed from an ods file, whose few bytes can say that a row is repeated a million times."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, iterparse

from tellmark.inputs.formats.cells import Row, Rows, Strike
from tellmark.inputs.formats.xml_sheets import part_has, whole
from tellmark.limits import MAX_COLUMNS, MAX_ID, MAX_REPEATED_CELLS, too_vast

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_LINE_THROUGH = (_STYLE + "text-line-through-style", _STYLE + "text-line-through-type")
_SPACES = {_TEXT + "s": " ", _TEXT + "tab": "\t", _TEXT + "line-break": "\n"}


def ods_sheets(package: zipfile.ZipFile, name: str) -> Iterator[tuple[str, Rows]]:
    for title, rows in groupby(_rows(package, name), key=lambda row: row[0]):
        yield title, ((number, cells) for _, number, cells in rows)


def _rows(package: zipfile.ZipFile, name: str) -> Iterator[tuple[str, int, Row]]:
    repeated = 0
    merged: dict[int, tuple[int, str]] = {}
    for title, number, element in _elements(package, _TABLE + "table-row"):
        if number == 0:
            merged = {}
        times = whole(element.get(_TABLE + "number-rows-repeated"), 1)
        cells = _cells(element, number, merged)
        repeated += max(0, times * sum(map(bool, cells)) - len(element))
        if repeated > MAX_REPEATED_CELLS + 10 * number * (times == 1):
            raise too_vast(name)
        for offset in range(times if cells else 0):
            yield title, number + offset + 1, cells


def _elements(package: zipfile.ZipFile, *tags: str) -> Iterator[tuple[str, int, Element]]:
    """Each with its sheet, and the number of rows above it."""
    title, number = "", 0
    with package.open("content.xml") as part:
        for event, element in iterparse(part, ("start", "end")):
            if event == "start" and element.tag == _TABLE + "table":
                title, number = element.get(_TABLE + "name", ""), 0
            elif event == "end":
                if element.tag in tags:
                    yield title, number, element
                if element.tag == _TABLE + "table-row":
                    number += whole(element.get(_TABLE + "number-rows-repeated"), 1)
                    element.clear()


def ods_notes(package: zipfile.ZipFile) -> Iterator[tuple[str, int, str]]:
    """Each with its sheet and row."""
    for title, above, note in _elements(package, _OFFICE + "annotation"):
        yield title, above + 1, "\n".join(map(_text, note.iter(_TEXT + "p")))


def ods_strikes(package: zipfile.ZipFile) -> Iterator[Strike]:
    with package.open("content.xml") as part:
        if not part_has(part, b"text-line-through-"):
            return
    struck: dict[str | None, bool] = {}
    of_columns: dict[str, list[str | None]] = defaultdict(list)
    tags = _STYLE + "style", _TABLE + "table-column", _TABLE + "table-row"
    for title, above, element in _elements(package, *tags):
        if element.tag == _STYLE + "style":
            looks = (look for each in element for look in each.items())
            if lines := [value for key, value in looks if key in _LINE_THROUGH]:
                struck[element.get(_STYLE + "name")] = "none" not in lines
        elif element.tag == _TABLE + "table-column":
            style = element.get(_TABLE + "default-cell-style-name")
            of_columns[title] += [style for _ in _columns(element, len(of_columns[title]))]
        else:
            for column, left in _strikes_in(element, struck, of_columns[title]):
                yield title, above + 1, column, left


def _strikes_in(
    row: Element, struck: dict[str | None, bool], of_columns: list[str | None]
) -> Iterator[tuple[int, str]]:
    def kept(element: Element, is_struck: bool) -> str:
        is_struck = struck.get(element.get(_TEXT + "style-name"), is_struck)
        pieces = [] if is_struck else [element.text or ""]
        for child in element:
            pieces.append(_SPACES.get(child.tag) or kept(child, is_struck))
            pieces.append("" if is_struck else child.tail or "")
        return "".join(pieces)

    columns = range(0)
    for cell in row:
        columns = _columns(cell, columns.stop)
        lines = cell.findall(_TEXT + "p")
        for column in columns if lines else ():
            usual = row.get(_TABLE + "default-cell-style-name")
            usual = usual or (of_columns[column] if column < len(of_columns) else None)
            by_style = struck.get(cell.get(_TABLE + "style-name", usual), False)
            left = [kept(line, by_style) for line in lines]
            if left != [*map(_text, lines)]:
                yield column, "\n".join(left)


def _columns(element: Element, start: int) -> range:
    times = whole(element.get(_TABLE + "number-columns-repeated"), 1)
    return range(start, min(start + times, MAX_COLUMNS))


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
