"""Rows streamed from XML: Excel 2003 files, and xlsx files too large to hold in memory twice."""

import re
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from string import ascii_uppercase
from typing import IO
from xml.etree.ElementTree import Element, iterparse, parse

from tellmark.documents.packages import linked_parts, main_part
from tellmark.inputs.formats.cells import Row, Rows, Strike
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
    for name, number, row in _excel_2003_elements(stream, set()):
        cells: list[object] = []
        for column, cell in _excel_2003_cells(row):
            _skip_to(cells, column)
            if down := whole(cell.get(_OLD + "MergeDown"), 0):
                spans.append((number, number + down, len(cells)))
            data = cell.find(_OLD + "Data")
            cells.append("" if data is None else "".join(data.itertext()))
            _skip_to(cells, len(cells) + whole(cell.get(_OLD + "MergeAcross"), 0))
        yield name, number, cells


def excel_2003_notes(stream: IO[str]) -> Iterator[tuple[str, int, str]]:
    for name, number, row in _excel_2003_elements(stream, set()):
        yield from ((name, number, "".join(each.itertext())) for each in row.iter(_OLD + "Comment"))


def excel_2003_strikes(stream: IO[str]) -> Iterator[Strike]:
    styles = set[str | None]()
    for name, number, row in _excel_2003_elements(stream, styles):
        for column, cell in _excel_2003_cells(row):
            if (data := cell.find(_OLD + "Data")) is None:
                continue
            if runs := data.findall(".//{*}S"):
                for node in (node for run in runs for node in run.iter()):
                    node.text = ""
                yield name, number, column, "".join(data.itertext())
            elif cell.get(_OLD + "StyleID", row.get(_OLD + "StyleID")) in styles:
                yield name, number, column, ""


def _excel_2003_elements(
    stream: IO[str], struck_styles: set[str | None]
) -> Iterator[tuple[str, int, Element]]:
    """Each row with its sheet and number. `struck_styles` is filled before the first."""
    name, number = "", 0
    for event, element in iterparse(_Repaired(stream), ("start", "end")):
        if event == "start":
            if element.tag == _OLD + "Worksheet":
                name, number = element.get(_OLD + "Name", ""), 0
        elif element.tag == _OLD + "Row":
            number = whole(element.get(_OLD + "Index"), number + 1)
            yield name, number, element
            element.clear()
        elif element.tag == _OLD + "Style" and element.findall(f"*[@{_OLD}StrikeThrough='1']"):
            struck_styles.add(element.get(_OLD + "ID"))


def _excel_2003_cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterfind(_OLD + "Cell"):
        column = max(column, whole(cell.get(_OLD + "Index"), 0) - 1)
        yield column, cell
        column += 1 + whole(cell.get(_OLD + "MergeAcross"), 0)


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


def xlsx_notes(package: zipfile.ZipFile) -> Iterator[tuple[str, int, str]]:
    """Each with its sheet and row."""
    for sheet, path in _sheet_paths(package):
        for link in linked_parts(package, path):
            for note in (
                _elements(package, link.path, "}comment") if link.kind == "comments" else ()
            ):
                row = whole(note.get("ref", "").lstrip(ascii_uppercase), 0)
                yield sheet, row, "".join(map(_string, note.iterfind("{*}text")))


def xlsx_strikes(package: zipfile.ZipFile) -> Iterator[Strike]:
    def tells(path: str) -> bool:
        with package.open(path) as part:
            return part_has(part, b"strike")

    parts = {link.kind: link.path for link in linked_parts(package, _book(package))}
    parts = {kind: path for kind, path in parts.items() if path in package.namelist()}
    styles = _struck_styles(package, parts["styles"]) if "styles" in parts else set()
    table = parts.get("sharedStrings")
    if not (styles or (table and tells(table)) or any(tells(p) for _, p in _sheet_paths(package))):
        return
    shared = list(map(_runs, _elements(package, table, "}si"))) if table else []
    for sheet, path in _sheet_paths(package):
        number = 0
        for row in _elements(package, path, "}row"):
            number, column = whole(row.get("r"), number + 1), -1
            for cell in row:
                column = max(column + 1, column_index(cell.get("r", "").rstrip("0123456789")))
                at = whole(cell.findtext("{*}v"), len(shared))
                runs = [run for each in cell.iterfind("{*}is") for run in _runs(each)]
                runs = shared[at] if cell.get("t") == "s" and at < len(shared) else runs
                by_style = whole(cell.get("s"), 0) in styles
                kept = [text for text, own in runs if not (by_style if own is None else own)]
                if len(kept) < len(runs) or (by_style and not runs):
                    yield sheet, number, column, "".join(kept)


def _struck_styles(package: zipfile.ZipFile, path: str) -> set[int]:
    with package.open(path) as part:
        root = parse(part)
    fonts = {at for at, font in enumerate(root.iterfind("{*}fonts/{*}font")) if _is_struck(font)}
    styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    return {at for at, style in styles if whole(style.get("fontId"), 0) in fonts}


def _runs(item: Element) -> list[tuple[str, bool | None]]:
    """The pieces of a string, and whether each is struck out. None: it has its cell's font."""
    fonts = ((run, run.find("{*}rPr")) for run in item.iterfind("{*}r"))
    runs = [(_string(run), None if font is None else _is_struck(font)) for run, font in fonts]
    return runs or [(_string(item), None)]


def _is_struck(font: Element) -> bool:
    return any(each.get("val") not in ("0", "false") for each in font.iterfind("{*}strike"))


def part_has(part: IO[bytes], word: bytes) -> bool:
    """Far quicker than parsing it."""
    end = b""
    while block := part.read(_BLOCK_BYTES):
        if word in end + block:
            return True
        end = block[-len(word) :]
    return False


def _book(package: zipfile.ZipFile) -> str:
    return main_part(package) or "xl/workbook.xml"


def _sheet_paths(package: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    book = _book(package)
    with package.open(book) as part:
        sheets = parse(part).findall(".//{*}sheet")
    paths = {link.id: link.path for link in linked_parts(package, book)}
    for sheet in sheets:
        link_id = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        if link_id:  # an old macro module is listed as a sheet, with no part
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
