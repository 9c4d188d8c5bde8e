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
        while True:
            sheet = _Sheet(self._workbook.create_sheet(self._free_title(title)), header, widths)
            sheet.fill(islice(rows, MAX_ROWS - 1), wrapped)
            following = next(rows, None)
            if following is None:
                return
            rows = chain([following], rows)

    def _free_title(self, title: str) -> str:
        title = _NOT_IN_TITLES.sub(" ", printable(title)).strip() or "Sheet"
        taken = {name.casefold() for name in self._workbook.sheetnames}
        endings = chain([""], (f" ({number})" for number in count(2)))
        titles = (title[: _MAX_TITLE - len(ending)] + ending for ending in endings)
        return next(each for each in titles if each.casefold() not in taken)


class _Sheet:
    def __init__(self, sheet: Any, header: Sequence[str], widths: Sequence[int]) -> None:
        self._sheet, self._columns = sheet, len(header)
        for column, width in enumerate(widths or [max(14, len(name) + 4) for name in header], 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.freeze_panes = "A2"
        cells = [self._cell(_storable(name)) for name in header]
        for cell in cells:
            cell.font, cell.fill = Font(bold=True), PatternFill("solid", fgColor="E4EAF2")
        sheet.append(cells)

    def fill(self, rows: Iterator[Sequence[Any]], wrapped: bool) -> None:
        model = self._cell("")
        model.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
        last = 1
        for row in rows:
            values = [self._value(value) for value in row]
            self._sheet.append(
                [self._styled(each, model) for each in values] if wrapped else values
            )
            last += 1
        if last > 1 and self._columns > 2:
            self._sheet.auto_filter.ref = f"A1:{get_column_letter(self._columns)}{last}"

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
        cell = value if hasattr(value, "data_type") else WriteOnlyCell(self._sheet, value)
        cell._style = model._style  # setting the alignment anew would hash it for every cell
        return cell
