"""Rows streamed from XML: Excel 2003 files, and xlsx files too large to hold in memory twice."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from string import ascii_uppercase
from typing import IO
from xml.etree.ElementTree import Element, iterparse, parse

from tellmark.documents.packages import linked_parts, main_part
from tellmark.inputs.formats.cells import Row, Rows
from tellmark.inputs.formats.merges import Span, filled_down
from tellmark.limits import MAX_COLUMNS, MAX_SHEET_BYTES, too_vast

_BLOCK_BYTES = 1_000_000
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,9}):[A-Z]+(\d{1,9})["']""")
_OLD = "{urn:schemas-microsoft-com:office:spreadsheet}"
_FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?:x0?[0-8BCEF]|x1[0-9A-F]|[0-8]|1[124-9]|2\d|3[01]);",
    re.I,
)
_SHORTEST_NOTE = 150
_THREAD_NOTICE = re.compile(r"\A.{0,500}linkid=870924", re.S)
"""What Excel writes, in the user's language, above the copy of a comment that it keeps as a note."""
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


def excel_2003_sheets(stream: IO[str]) -> Iterator[tuple[str, Rows]]:
    spans: list[Span] = []
    for name, rows in groupby(_excel_2003_rows(stream, spans), key=lambda row: row[0]):
        yield name, filled_down(((number, cells) for _, number, cells in rows), spans)


class _Repaired:
    """Exports pass on the control characters that reviewers paste, though XML forbids them."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream

    def read(self, size: int = -1) -> str:
        text = self._stream.read(size)
        while "&" in text[-6:] and len(text) < 2 * size and (more := self._stream.read(6)):
            text += more
        return _FORBIDDEN.sub(" ", text)


def _excel_2003_rows(stream: IO[str], spans: list[Span]) -> Iterator[tuple[str, int, Row]]:
    name, number = "", 0
    for event, element in iterparse(_Repaired(stream), ("start", "end")):
        if event == "start" and element.tag == _OLD + "Worksheet":
            name, number = element.get(_OLD + "Name", ""), 0
        elif event == "end" and element.tag == _OLD + "Row":
            number = whole(element.get(_OLD + "Index"), number + 1)
            cells: list[object] = []
            for cell in element.iterfind(_OLD + "Cell"):
                _skip_to(cells, whole(cell.get(_OLD + "Index"), 0) - 1)
                if down := whole(cell.get(_OLD + "MergeDown"), 0):
                    spans.append((number, number + down, len(cells)))
                data = cell.find(_OLD + "Data")
                cells.append("" if data is None else "".join(data.itertext()))
                _skip_to(cells, len(cells) + whole(cell.get(_OLD + "MergeAcross"), 0))
            element.clear()
            yield name, number, cells


def xlsx_sheets(package: zipfile.ZipFile, name: str) -> Iterator[tuple[str, Rows]]:
    links = linked_parts(package, _book(package))
    tables = (link.path for link in links if link.kind == "sharedStrings")
    strings = _SharedStrings(package, next(tables, "xl/sharedStrings.xml"), name)
    for sheet, path in _sheet_paths(package):
        yield sheet, _xlsx_rows(package, path, strings)


def xlsx_merges(package: zipfile.ZipFile, sheet: str, left: int = 0) -> list[Span]:
    """Columns count from `left`. Merges stand after all the cells, which need not be parsed."""
    found, end = set[tuple[bytes, ...]](), b""
    with package.open(dict(_sheet_paths(package))[sheet]) as part:
        while block := part.read(_BLOCK_BYTES):
            block = end + block
            if b"mergeCell" in block:
                found.update(_MERGE.findall(block))
            end = block[-200:]
    return [
        (int(top), int(last), column_index(letters.decode()) - left)
        for letters, top, last in found
        if int(top) < int(last)
    ]


def xlsx_notes(package: zipfile.ZipFile) -> dict[str, dict[int, str]]:
    """By sheet and row, those that are long enough to be a review."""
    notes: dict[str, dict[int, str]] = defaultdict(dict)
    for sheet, path in _sheet_paths(package):
        for link in linked_parts(package, path):
            for note in (
                _elements(package, link.path, "}comment") if link.kind == "comments" else ()
            ):
                text = _THREAD_NOTICE.sub("", "".join(map(_string, note.iterfind("{*}text"))))
                row = whole(note.get("ref", "").lstrip(ascii_uppercase), 0)
                if len(text) >= _SHORTEST_NOTE:
                    notes[sheet][row] = f"{notes[sheet].get(row, '')}\n{text}".strip()
    return notes


def _book(package: zipfile.ZipFile) -> str:
    return main_part(package) or "xl/workbook.xml"


def _sheet_paths(package: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    book = _book(package)
    with package.open(book) as part:
        sheets = parse(part).findall(".//{*}sheet")
    paths = {link.id: link.path for link in linked_parts(package, book)}
    for sheet in sheets:
        link_id = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        yield sheet.get("name", ""), paths[link_id]


class _SharedStrings:
    """Parsed only as far as the rows ask, so the first rows come at once."""

    def __init__(self, package: zipfile.ZipFile, path: str, name: str) -> None:
        self._name, self._given = name, 0
        self._known: list[str] = []
        self._rest = map(_string, _elements(package, path, "}si"))

    def __getitem__(self, index: int) -> str:
        while index >= len(self._known):
            text = next(self._rest, None)
            if text is None:
                raise KeyError(index)
            self._known.append(text)
        self._given += len(self._known[index])
        if self._given > MAX_SHEET_BYTES:
            raise too_vast(self._name)
        return self._known[index]


def _xlsx_rows(package: zipfile.ZipFile, path: str, strings: _SharedStrings) -> Rows:
    number = 0
    for row in _elements(package, path, "}row"):
        number = whole(row.get("r"), number + 1)
        namespace = row.tag.removesuffix("row")
        cells: list[object] = []
        for cell in row:
            if len(cell):
                _skip_to(cells, column_index(cell.get("r", "").rstrip("0123456789")))
                value, kind = cell.findtext(namespace + "v", ""), cell.get("t")
                if kind == "s":
                    cells.append(strings[whole(value, 0)])
                elif kind == "inlineStr":
                    cells.append("".join(map(_string, cell.iterfind(namespace + "is"))))
                else:
                    cells.append(value)
            elif "r" not in cell.attrib:
                cells.append("")
        yield number, cells


def _elements(package: zipfile.ZipFile, path: str, tag: str) -> Iterator[Element]:
    with package.open(path) as part:
        for _, element in iterparse(part):
            if element.tag.endswith(tag):
                yield element
                element.clear()


def _string(item: Element) -> str:
    """A plain or rich string, without its phonetic guides."""
    runs = (run for run in item if not run.tag.endswith("}rPh"))
    text = "".join(
        node.text or "" for run in runs for node in run.iter() if node.tag.endswith("}t")
    )
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_" in text else text


@cache
def column_index(letters: str) -> int:
    """0 for A, 26 for AA, and -1 for none."""
    return sum((ord(char) - 64) * 26**power for power, char in enumerate(letters[:3][::-1])) - 1


def _skip_to(cells: list[object], index: int) -> None:
    cells.extend([""] * (min(index, MAX_COLUMNS) - len(cells)))


def whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 12 else default
