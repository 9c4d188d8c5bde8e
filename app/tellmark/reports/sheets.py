"""Writes tables as csv and xlsx. Users' text stays text in both."""

import csv
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from pathlib import Path

from tellmark.files import replacing
from tellmark.progress import Progress, silent
from tellmark.reports.paths import check_output_path

Cell = str | int | float | None
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_ROWS_PER_REPORT = 1_000
_MOST_WRAPPED = 1_000  # nobody reads a longer list through, and wrapping doubles its cost


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    widths: Sequence[int] = ()
    """In characters, for xlsx."""
    wrapped: bool = False
    """Long text wraps inside its cell, for xlsx, unless the list is long."""

    def watched_rows(self, progress: Progress) -> Iterator[Sequence[Cell]]:
        total = len(self.rows) if isinstance(self.rows, Sized) else 0
        for done, row in enumerate(self.rows):
            if done % _ROWS_PER_REPORT == 0:
                progress(f"Writing “{self.title}”", done, total)
            yield row


def _inert(row: Sequence[Cell]) -> list[Cell]:
    """Most cells start with a letter or a digit, which is quick to see."""
    return [
        _disarmed(cell) if isinstance(cell, str) and not cell[:1].isalnum() else cell
        for cell in row
    ]


def _disarmed(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA_STARTS) or text.lstrip().startswith("=") else text


def write_csv(path: Path, table: Table, progress: Progress = silent) -> None:
    # With a byte-order mark, Excel reads accents correctly.
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(_inert(table.header))
        writer.writerows(map(_inert, table.watched_rows(progress)))


def write_xlsx(path: Path, tables: list[Table], progress: Progress = silent) -> None:
    """A sheet for each table. Rows that Excel has no room for go on in further sheets."""
    from tellmark.reports.workbook import open_workbook  # openpyxl is slow to import

    with replacing(path) as partial, open_workbook(partial) as book:
        for table in tables:
            rows = table.watched_rows(progress)
            short = isinstance(table.rows, Sized) and len(table.rows) <= _MOST_WRAPPED
            book.add(table.title, table.header, rows, table.widths, wrapped=table.wrapped and short)
        progress("Saving the workbook", 0, 0)


def write_tables(path: Path, tables: list[Table], progress: Progress = silent) -> None:
    """As xlsx or csv, by the suffix. A csv file has room for one table: it gets the first."""
    check_output_path(path, (".xlsx", ".csv"), ())
    if path.suffix.lower() == ".xlsx":
        write_xlsx(path, tables, progress)
    else:
        write_csv(path, tables[0], progress)
