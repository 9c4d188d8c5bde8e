"""openpyxl, made safe for users' text and for more rows than a sheet holds."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count, islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from tellmark.reports.characters import printable

MAX_ROWS = 1_048_576
MAX_CELL = 32_767
_MAX_TITLE = 31
_LINE, _TALLEST_ROW = 15, 409  # in points
_HEADING_FONT, _HEADING_FILL = Font("Calibri", 11, bold=True), PatternFill("solid", "E4EAF2")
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
    except BaseException:
        for sheet in workbook.worksheets:
            _discard(sheet)
        raise


def _discard(sheet: Any) -> None:
    """openpyxl keeps a sheet's rows in the system's temporary folder until it has saved them."""
    if sheet._writer:
        for stream in filter(None, (sheet._rows, sheet._writer)):
            with suppress(OSError, ValueError):
                stream.close()
        with suppress(OSError):
            sheet._writer.cleanup()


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
        model = self._cell("")
        model.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
        last = 1
        for last, row in enumerate(rows, 2):
            values = [self._value(value) for value in row]
            if wrapped:
                values = [self._styled(value, model) for value in values]
                self._sheet.row_dimensions[last].height = self._height(row)
            self._sheet.append(values)
            self._sheet.row_dimensions.clear()
        if last > 1 and self._columns > 2:
            self._sheet.auto_filter.ref = f"A1:{get_column_letter(self._columns)}{last}"

    def _height(self, row: Sequence[Any]) -> int:
        """Not every program fits a row to its text on opening."""
        lines = (
            sum(len(line) // width + 1 for line in value.split("\n"))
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

    def _styled(self, value: Any, model: Any) -> Any:
        if value is None:
            return None
        cell: Any = value if hasattr(value, "data_type") else WriteOnlyCell(self._sheet, value)
        cell._style = model._style  # setting the alignment anew would hash it for every cell
        return cell
