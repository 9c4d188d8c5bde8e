"""The notes on a workbook's cells that are long enough to be a review."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator

from tellmark.inputs.formats.decoding import open_text
from tellmark.inputs.formats.kinds import Kind
from tellmark.inputs.formats.ods_sheets import ods_notes
from tellmark.inputs.formats.workbooks import open_workbook
from tellmark.inputs.formats.xls_sheets import xls_notes
from tellmark.inputs.formats.xml_sheets import excel_2003_notes, part_has, xlsx_notes
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_SHEET_BYTES, check_size
from tellmark.sources import Source

_SHORTEST_NOTE = 150
_THREAD_NOTICE = re.compile(r"\A.{0,500}linkid=870924", re.S)
"""What Excel writes, in the user's language, above the copy of a comment that it keeps as a note."""
_XLS_NOTE = b"\x15\0\x12\0\x19\0"
"""How the record of a note begins."""


def long_notes(source: Source, kind: Kind) -> dict[str, dict[int, str]]:
    """By sheet and row."""
    notes: dict[str, dict[int, str]] = defaultdict(dict)
    for sheet, row, note in _notes(source, kind):
        if len(text := _THREAD_NOTICE.sub("", note)) >= _SHORTEST_NOTE:
            notes[sheet][row] = f"{notes[sheet].get(row, '')}\n{text}".strip()
    return notes


def _notes(source: Source, kind: Kind) -> Iterator[tuple[str, int, str]]:
    if kind is Kind.EXCEL_XML:
        with source.open(MAX_SHEET_BYTES) as stream:
            has_some = part_has(stream, b"Comment>")
        if has_some:
            with open_text(source, MAX_SHEET_BYTES) as text:
                yield from excel_2003_notes(text)
    elif kind in (Kind.XLSX, Kind.OTHER_WORKBOOK):
        with open_workbook(source, xlsx=kind is Kind.XLSX) as book:
            if not isinstance(book, bytes):
                yield from _packed_notes(source, kind, book)
            elif _XLS_NOTE in book:
                yield from xls_notes(source, book)


def _packed_notes(
    source: Source, kind: Kind, package: zipfile.ZipFile
) -> Iterator[tuple[str, int, str]]:
    if kind is Kind.XLSX:
        size = sum(info.file_size for info in package.infolist() if "comments" in info.filename)
        check_size(f"The text of the notes in {source.name}", size, MAX_DOCUMENT_BYTES)
        yield from xlsx_notes(package) if size else ()
    elif "content.xml" in package.namelist():
        with package.open("content.xml") as part:
            has_some = part_has(part, b":annotation")
        yield from ods_notes(package) if has_some else ()
