"""Rows of xlsx, xlsm, xlsb, xls and ods workbooks."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.cells import Rows
from tellmark.inputs.formats.merges import filled_down, filled_down_if_needed
from tellmark.inputs.formats.ods_sheets import ods_sheets
from tellmark.inputs.formats.xml_sheets import column_index, xlsx_merges, xlsx_sheets
from tellmark.limits import (
    MAX_PACKING,
    MAX_SHEET_BYTES,
    MAX_WHOLE_BYTES,
    check_size,
    too_vast,
)
from tellmark.sources import Source, damaged

# Calamine is twice as fast as streaming, but it holds all text twice and every empty cell once.
STREAM_ABOVE_BYTES = 300_000_000
_STREAM_ABOVE_CELLS = 10_000_000
_SEARCHED_BYTES = 2_000_000
_STRING_COUNTS = re.compile(rb'count="(\d{1,12})" uniqueCount="(\d{1,12})"')
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_CELL = re.compile(rb""" r=["']([A-Z]{0,3})(\d{1,9})["']""")
_FAR_CELL = re.compile(rb"""r=["'](?:[A-Z]{2}|[A-Z]?\d{6})""")
_LOCKED = "EncryptedPackage".encode("utf-16-le")


def workbook_sheets(
    source: Source, *, xlsx: bool, glance: bool, from_column_a: bool = False
) -> Iterator[tuple[str, Rows]]:
    """`glance` says that only the first rows will be read.

    Without `from_column_a`, empty columns on the left may be left out.
    """
    limit = MAX_SHEET_BYTES if xlsx else MAX_WHOLE_BYTES
    with source.open(limit) as stream:
        if stream.read(2) != b"PK":
            stream.seek(0)
            if _LOCKED in stream.read():
                raise _locked(source)
            yield from _calamine_sheets(stream, source, None, from_column_a)
            return
        with zipfile.ZipFile(stream) as package:
            size = sum(info.file_size for info in package.infolist())
            check_size(source.name, size, limit, " when unpacked")
            packed = sum(info.compress_size for info in package.infolist())
            if size > max(MAX_PACKING * packed, 10 * _SEARCHED_BYTES):
                raise too_vast(source.name)
            if "content.xml" in package.namelist():
                lists = (name for name in package.namelist() if name.endswith("/manifest.xml"))
                if any(b"encryption-data" in package.read(name) for name in lists):
                    raise _locked(source)
                yield from ods_sheets(package, source.name)
                return
            large = size > (STREAM_ABOVE_BYTES // 30 if glance else STREAM_ABOVE_BYTES)
            if xlsx and (large or _is_vast(package)):
                # A glance does not wait for the merges at the end of a large sheet.
                yield from (xlsx_sheets if large and glance else _streamed)(package, source.name)
                return
            # Calamine parses a sheet twice to find its merged cells, which is slow in a long one.
            long = any(info.file_size > _SEARCHED_BYTES for info in _sheet_parts(package))
            try:
                long_xlsx = package if xlsx and long else None
                sheets = _calamine_sheets(stream, source, long_xlsx, from_column_a)
            except TellmarkError:
                if not xlsx:
                    raise
                sheets = _streamed(package, source.name)  # calamine is stricter than Excel
            yield from sheets


@contextmanager
def open_workbook(source: Source, *, xlsx: bool) -> Iterator[zipfile.ZipFile | bytes]:
    """Its parts, or all the bytes of an xls file."""
    with source.open(MAX_SHEET_BYTES if xlsx else MAX_WHOLE_BYTES) as stream:
        if stream.read(2) == b"PK":
            with zipfile.ZipFile(stream) as package:
                yield package
        else:
            stream.seek(0)
            yield stream.read()


def _streamed(package: zipfile.ZipFile, name: str) -> Iterator[tuple[str, Rows]]:
    for sheet, rows in xlsx_sheets(package, name):
        yield sheet, filled_down_if_needed(rows, partial(xlsx_merges, package, sheet))


def _sheet_parts(package: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [
        info
        for info in package.infolist()
        if re.search(r"sheet[^/]*(/[^/]+)?\.xml$", info.filename)
    ]


def _is_vast(package: zipfile.ZipFile) -> bool:
    """Small on disk but not in calamine: a stray cell far away, or long texts often repeated."""
    cells = 0
    for info in _sheet_parts(package):
        with package.open(info) as part:
            start = part.read(4096)
            last = _LAST_CELL.search(start)
            if last and info.file_size > _SEARCHED_BYTES:
                width, height = column_index(last[1].decode()) + 1, int(last[2])
            else:
                width, height = _extent(start, part)
        cells += width * height
    for info in package.infolist():
        if info.filename.endswith("sharedStrings.xml"):
            with package.open(info) as part:
                start = part.read(
                    _SEARCHED_BYTES if info.file_size <= 2 * _SEARCHED_BYTES else 4096
                )
            counts = _STRING_COUNTS.search(start)
            if counts and info.file_size * int(counts[1]) > STREAM_ABOVE_BYTES * int(counts[2]):
                return True
            if not counts and max(map(len, start.split(b"si>"))) * cells > 10 * STREAM_ABOVE_BYTES:
                return True
    return cells > _STREAM_ABOVE_CELLS


def _extent(start: bytes, rest: IO[bytes]) -> tuple[int, int]:
    """The width and height by the cells themselves, since a sheet need not say them truly."""
    columns, height = {b"A"}, 1
    while block := start + (more := rest.read(_SEARCHED_BYTES)):
        # With no far cell in it, the end of a block says enough.
        if found := _CELL.findall(block if _FAR_CELL.search(block) else block[-4096:]):
            columns.update(letters for letters, _ in found)
            height = max(height, *(int(row) for _, row in found))
        start = block[-20:] if more else b""
    return max(column_index(letters.decode()) for letters in columns) + 1, height


def _moved_right(rows: Rows, columns: int) -> Rows:
    return ((number, [*[""] * columns, *row]) for number, row in rows)


def _locked(source: Source) -> TellmarkError:
    return TellmarkError(f"{source.name} needs a password; save it without one.")


def _calamine_sheets(
    stream: IO[bytes], source: Source, long_xlsx: zipfile.ZipFile | None, from_column_a: bool
) -> Iterator[tuple[str, Rows]]:
    stream.seek(0)
    # From a stream, calamine copies the file several times; from a path, it trusts the extension,
    # and cannot take a name that is not Unicode, whose stray bytes are not printable.
    path = str(source.path)
    by_path = long_xlsx and not source.member and path.endswith(".xlsx") and path.isprintable()
    try:
        with CalamineWorkbook.from_object(path if by_path else stream) as workbook:
            sheets = [
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=long_xlsx is None)
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except PasswordError as error:
        raise _locked(source) from error
    except CalamineError as error:
        raise too_vast(source.name) if "limit" in str(error) else damaged(source) from error

    def each() -> Iterator[tuple[str, Rows]]:
        while sheets:
            sheet = sheets.pop(0)
            if sheet.start is not None:
                rows: Rows = enumerate(sheet.iter_rows(preserve_errors=True), 1)
                left = sheet.start[1]  # the rows start at the first column that has a value
                if from_column_a:
                    rows, left = _moved_right(rows, left), 0
                if long_xlsx:
                    find_spans = partial(xlsx_merges, long_xlsx, sheet.name, left)
                    rows = filled_down_if_needed(rows, find_spans)
                elif sheet.merged_cell_ranges:
                    spans = [
                        (top + 1, end + 1, at - left)
                        for (top, at), (end, _) in sheet.merged_cell_ranges
                    ]
                    rows = filled_down(rows, spans)
                yield sheet.name, rows

    return each()
