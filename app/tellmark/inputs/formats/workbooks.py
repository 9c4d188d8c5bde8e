"""Rows of xlsx, xlsm, xlsb, xls and ods workbooks."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.cells import Rows
from tellmark.inputs.formats.xml_sheets import column_index, xlsx_sheets
from tellmark.limits import MAX_SHEET_BYTES, MAX_WHOLE_BYTES, check_size
from tellmark.sources import Source, damaged

# Calamine is twice as fast as streaming, but it holds all text twice and every empty cell once.
STREAM_ABOVE_BYTES = 300_000_000
_STREAM_ABOVE_CELLS = 10_000_000
_STRING_COUNTS = re.compile(rb'count="(\d{1,12})" uniqueCount="(\d{1,12})"')
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def workbook_sheets(source: Source, *, xlsx: bool, glance: bool) -> Iterator[tuple[str, Rows]]:
    """`glance` says that only the first rows will be read."""
    limit = MAX_SHEET_BYTES if xlsx else MAX_WHOLE_BYTES
    with source.open(limit) as stream:
        if stream.read(2) == b"PK":
            with zipfile.ZipFile(stream) as package:
                size = sum(info.file_size for info in package.infolist())
                check_size(source.name, size, limit, " when unpacked")
                large = size > (STREAM_ABOVE_BYTES // 30 if glance else STREAM_ABOVE_BYTES)
                if xlsx and (large or _is_vast(package)):
                    yield from xlsx_sheets(package)
                    return
        stream.seek(0)
        yield from _calamine_sheets(stream, source)


def _is_vast(package: zipfile.ZipFile) -> bool:
    """Small on disk but not in calamine: a stray cell far away, or long texts often repeated."""
    for name in package.namelist():
        if name == "xl/sharedStrings.xml":
            with package.open(name) as part:
                counts = _STRING_COUNTS.search(part.read(4096))
            size = package.getinfo(name).file_size
            if counts and size * int(counts[1]) > STREAM_ABOVE_BYTES * int(counts[2]):
                return True
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with package.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            if last and (column_index(last[1].decode()) + 1) * int(last[2]) > _STREAM_ABOVE_CELLS:
                return True
    return False


def _calamine_sheets(stream: IO[bytes], source: Source) -> Iterator[tuple[str, Rows]]:
    try:
        with CalamineWorkbook.from_filelike(stream) as workbook:
            sheets = [
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except PasswordError as error:
        raise TellmarkError(f"{source.name} needs a password; save it without one.") from error
    except CalamineError as error:
        if "limit" in str(error):
            raise TellmarkError(
                f"{source.name} has too many rows and columns; save it as xlsx or csv."
            ) from error
        raise damaged(source) from error
    while sheets:
        sheet = sheets.pop(0)
        if sheet.start is not None:
            yield sheet.name, enumerate(sheet.iter_rows(), 1)
