"""What a person has struck out in a workbook. The cells' values alone do not show it."""

from collections import defaultdict
from collections.abc import Iterator

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.cells import Rows, Strike, Struck, cell_text
from tellmark.inputs.formats.decoding import open_text
from tellmark.inputs.formats.kinds import Kind
from tellmark.inputs.formats.ods_sheets import ods_strikes
from tellmark.inputs.formats.workbooks import open_workbook
from tellmark.inputs.formats.xls_sheets import xls_strikes
from tellmark.inputs.formats.xml_sheets import excel_2003_strikes, xlsx_strikes
from tellmark.limits import MAX_SHEET_BYTES
from tellmark.sources import Source

Remains = dict[int, dict[int, str]]
"""What is left of each such cell, by row and column."""


class StruckOut(TellmarkError):
    """Only what is struck out keeps a list from being read."""


def struck_cells(source: Source, kind: Kind) -> dict[str, Remains]:
    """By sheet."""
    found: dict[str, Remains] = defaultdict(dict)
    for sheet, row, column, left in _strikes(source, kind):
        found[sheet].setdefault(row, {})[column] = left
    return found


def without_struck(rows: Rows, remains: Remains) -> Rows:
    for number, row in rows:
        if left := remains.get(number):
            row = [
                Struck(left[at], was) if at in left and (was := cell_text(cell).strip()) else cell
                for at, cell in enumerate(row)
            ]
        yield number, row


def _strikes(source: Source, kind: Kind) -> Iterator[Strike]:
    if kind is Kind.EXCEL_XML:
        with open_text(source, MAX_SHEET_BYTES) as text:
            yield from excel_2003_strikes(text)
    elif kind in (Kind.XLSX, Kind.OTHER_WORKBOOK):
        with open_workbook(source, xlsx=kind is Kind.XLSX) as book:
            if isinstance(book, bytes):
                yield from xls_strikes(source, book)
            elif kind is Kind.XLSX:
                yield from xlsx_strikes(book)
            elif "content.xml" in book.namelist():
                yield from ods_strikes(book)
