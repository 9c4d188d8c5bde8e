"""openpyxl, made safe for users' text and for more rows than a sheet holds."""

import errno
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import chain, count, islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml.etree import SerialisationError
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.writer.excel import ExcelWriter

from tellmark.reports.characters import printable

MAX_ROWS = 1_048_576
MAX_CELL = 32_767
_MAX_TITLE = 31
_LONGEST_SHOWN = 3_000
_LINE, _TALLEST_ROW = 15, 409  # in points
_HEADING_FONT, _HEADING_FILL = Font("Calibri", 11, bold=True), PatternFill("solid", "E4EAF2")
_WRAPPED = Alignment(horizontal="left", vertical="top", wrap_text=True)
_PAGE_WIDTH = 165  # in characters: a wider sheet would print too small to read
_CUT = " [cut here: a cell holds no more]"
_NOT_IN_TITLES = re.compile(r"[\[\]:*?/\\'\s]+")
_READ_AS_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


@contextmanager
def open_workbook(path: Path) -> Iterator["Book"]:
    """The workbook is written to `path` if the block ends well."""
    workbook = Workbook(write_only=True)
    workbook.properties.creator = "Tellmark"
    try:
        yield Book(workbook)
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            ExcelWriter(workbook, archive).write_data()
    except BaseException as error:
        for sheet in workbook.worksheets:
            _discard(workbook, sheet)
        if isinstance(error, SerialisationError):  # lxml's word for a failed write
            raise OSError(errno.ENOSPC, str(error)) from error
        raise


def _discard(workbook: Workbook, sheet: Any) -> None:
    """openpyxl keeps a sheet's rows in the system's temporary folder until it has saved them."""
    with suppress(Exception), ZipFile(BytesIO(), "w") as nowhere:  # the first error is the news
        ExcelWriter(workbook, nowhere).write_worksheet(sheet)


def _storable(text: str) -> str:
    if not text.isprintable():
        text = printable(text)
    if "_x" in text:
        text = _READ_AS_AN_ESCAPE.sub("_x005F_", text)
    # Excel counts in UTF-16, where a character can take two places.
    if len(text) > MAX_CELL // 2 and len(units := text.encode("utf-16-le")) > 2 * MAX_CELL:
        text = units[: 2 * (MAX_CELL - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
    return text


class Book:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook

    def add(
        self,
        title: str,
        header: Sequence[str],
        rows: Iterator[Sequence[Any]],
        widths: Sequence[int],
        *,
        wrapped: bool,
    ) -> None:
        widths = widths or [max(14, len(name) + 4) for name in header]
        first = list(islice(rows, 1))
        while True:
            sheet = _Sheet(self._workbook.create_sheet(self._free_title(title)), widths)
            sheet.head(header, first[0] if first and not wrapped else ())
            sheet.fill(chain(first, islice(rows, MAX_ROWS - 2)), wrapped)
            first = list(islice(rows, 1))
            if not first:
                return

    def _free_title(self, title: str) -> str:
        title = _NOT_IN_TITLES.sub(" ", printable(title)).strip() or "Sheet"
        taken = {name.casefold() for name in self._workbook.sheetnames}
        endings = chain([""], (f" ({number})" for number in count(2)))
        titles = (title[: _MAX_TITLE - len(ending)] + ending for ending in endings)
        return next(each for each in titles if each.casefold() not in taken)


class _Sheet:
    def __init__(self, sheet: Any, widths: Sequence[int]) -> None:
        self._sheet, self._widths, self._columns = sheet, widths, 0
        for column, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.freeze_panes = "A2"
        sheet.print_title_rows = "1:1"
        sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        sheet.page_setup.orientation = "landscape"
        sheet.page_setup.fitToWidth = pages = math.ceil(sum(widths) / _PAGE_WIDTH)
        sheet.page_setup.fitToHeight = 0
        if pages > 1:
            sheet.print_title_cols = "A:B"
        sheet.page_margins = PageMargins(left=0.4, right=0.4, top=0.5, bottom=0.7, footer=0.3)
        sheet.print_options.gridLines = True
        sheet.oddFooter.left.text, sheet.oddFooter.right.text = "&A", "Page &P of &N"

    def head(self, header: Sequence[str], first_row: Sequence[Any]) -> None:
        cells = [self._cell(_storable(name)) for name in header]
        for cell in cells:
            cell.font, cell.fill = _HEADING_FONT, _HEADING_FILL
        for cell, value in zip(cells, first_row, strict=False):
            if isinstance(value, int | float):  # numbers stand on the right
                cell.alignment = Alignment(horizontal="right", indent=1)
        self._sheet.append(cells)
        self._columns = len(cells)

    def fill(self, rows: Iterator[Sequence[Any]], wrapped: bool) -> None:
        last = 1
        for last, row in enumerate(rows, 2):
            values = [self._value(value) for value in row]
            if wrapped:
                values = [self._wrapped(value) for value in values]
                self._sheet.row_dimensions[last].height = self._height(row)
            self._sheet.append(values)
            self._sheet.row_dimensions.clear()
        if last > 1 and self._columns > 2:
            self._sheet.auto_filter.ref = f"A1:{get_column_letter(self._columns)}{last}"

    def _height(self, row: Sequence[Any]) -> int:
        """Not every program fits a row to its text on opening."""
        lines = (
            sum(
                len(textwrap.wrap(line[:_LONGEST_SHOWN], width - 1)) or 1
                for line in value.split("\n")
            )
            for value, width in zip(row, self._widths, strict=False)
            if isinstance(value, str)
        )
        return min(_TALLEST_ROW, _LINE * max(lines, default=1) + 3)

    def _value(self, value: Any) -> Any:
        if isinstance(value, str):
            text = _storable(value)
            # openpyxl would store these as a formula, or as an error such as #N/A.
            return self._cell(text) if text.startswith(("=", "#")) else text or None
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    def _cell(self, text: str) -> Any:
        cell = WriteOnlyCell(self._sheet, text)
        cell.data_type = "s"
        return cell

    def _wrapped(self, value: Any) -> Any:
        if value is None:
            return None
        cell: Any = value if hasattr(value, "data_type") else WriteOnlyCell(self._sheet, value)
        cell.alignment = _WRAPPED
        return cell
