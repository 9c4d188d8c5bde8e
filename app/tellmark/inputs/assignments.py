"""Who reviews what, and marks that were drawn elsewhere."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from tellmark.errors import TellmarkError
from tellmark.inputs import headers
from tellmark.inputs.formats.cells import Row, cell_id, cell_text, unprotected
from tellmark.inputs.formats.kinds import Kind, kind_of
from tellmark.inputs.layouts import Layout, guessed_layout, numbered
from tellmark.inputs.systems.easychair import EASYCHAIR
from tellmark.inputs.systems.openreview import read_notes
from tellmark.inputs.systems.table import recognise
from tellmark.inputs.tables import Table, open_tables
from tellmark.inputs.values import AssignmentRow, KeyRow
from tellmark.model.statuses import Gap
from tellmark.sources import Source
from tellmark.text import id_key

Item = TypeVar("Item")
_REVIEWER = "(?:reviewer|referee)"


class _WrongColumns(TellmarkError):
    """Another sheet of the same workbook may still be the right one."""


def read_assignments(path: Path) -> list[AssignmentRow]:
    """Each assignment once, in file order, without the declined and cancelled ones."""
    source = Source(path)
    if kind_of(source) is Kind.JSON:
        listed = [
            AssignmentRow(each.manuscript, each.reviewer) for each in read_notes(source).reviews
        ]
    else:
        listed = _read(source, _assignments, "assignments")
    distinct: dict[tuple[str, str, int | None], AssignmentRow] = {}
    for each in listed:
        identity = id_key(each.manuscript), id_key(each.reviewer), each.round
        first = distinct.setdefault(identity, each)
        if each.permitted:
            distinct[identity] = replace(first, permitted=True)
    return list(distinct.values())


def read_keys(path: Path) -> list[KeyRow]:
    return _read(Source(path), _keys, "marks")


def _read(source: Source, items_of: Callable[[Table], Iterator[Item]], noun: str) -> list[Item]:
    items: list[Item] = []
    doubtful: list[Item] = []  # such as a sheet of people, with the columns "id" and "name"
    problems: list[TellmarkError] = []
    with open_tables(source, kind_of(source)) as tables:
        for table in tables:
            try:
                (items if _is_plainly_a_list(table) else doubtful).extend(items_of(table))
            except _WrongColumns as error:
                problems.append(error)
    if not items and not doubtful:
        raise TellmarkError(
            str(problems[0]) if problems else f"{source.name} lists no {noun}; add a row for each."
        )
    return items or doubtful


def _is_plainly_a_list(table: Table) -> bool:
    has_reviewers = set(table.keys) & set(headers.REVIEWER) or numbered(table, _REVIEWER)
    return bool(has_reviewers and set(table.keys) & set(headers.MANUSCRIPT))


def _assignments(table: Table) -> Iterator[AssignmentRow]:
    layout = recognise(table)
    if layout is None:
        raise _missing(table, "manuscript")
    columns = numbered(table, _REVIEWER) if layout.reviewer is None else [layout.reviewer]
    if not columns:
        raise _missing(table, "member name" if layout.system == EASYCHAIR else "reviewer")
    for number, row in table.rows:
        if layout.absence and layout.absence(row) in (Gap.DECLINED, Gap.CANCELLED):
            continue
        where = f"{table.name}, row {number}"
        cells = [cell_text(row[index]) for index in columns]
        if table.keys[columns[0]] in ("reviewers", "referees"):
            cells = cells[0].replace(";", "\n").splitlines()
        reviewers = [name for cell in cells if (name := cell_id(cell, where))] or [""]
        manuscript = _manuscript(layout, row, where)
        round, permitted = layout.round_of(table, row, where), layout.permitted_in(row, where)
        yield from (AssignmentRow(manuscript, name, round, permitted) for name in reviewers)


def _keys(table: Table) -> Iterator[KeyRow]:
    layout, column = guessed_layout(table), headers.find(table.keys, headers.WATERMARK)
    if layout is None or column is None:
        raise _missing(table, "watermark" if layout else "manuscript")
    for number, row in table.rows:
        where = f"{table.name}, row {number}"
        yield KeyRow(
            _manuscript(layout, row, where),
            "" if layout.reviewer is None else cell_id(row[layout.reviewer], where),
            unprotected(cell_text(row[column]).strip(" \t\r\n\xa0")),
            layout.round_of(table, row, where),
            where,
        )


def _manuscript(layout: Layout, row: Row, where: str) -> str:
    if manuscript := cell_id(row[layout.manuscript], where):
        return manuscript
    raise TellmarkError(f"{where} names no manuscript; fill it in, or delete the row.")


def _missing(table: Table, column: str) -> _WrongColumns:
    return _WrongColumns(
        f"{table.name} has no column “{column}” among {table.listing()}; add or rename one."
    )
