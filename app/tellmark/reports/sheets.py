"""Writes tables as csv and xlsx. Users' text stays text in both."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tellmark.files import replacing

Cell = str | int | float | None
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    widths: Sequence[int] = ()
    """In characters, for xlsx."""


def _inert(cell: Cell) -> Cell:
    if isinstance(cell, str) and (
        cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith("=")
    ):
        return f"'{cell}"
    return cell


def write_csv(path: Path, table: Table) -> None:
    # With a byte-order mark, Excel reads accents correctly.
    with replacing(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table.header)
        writer.writerows([_inert(cell) for cell in row] for row in table.rows)
