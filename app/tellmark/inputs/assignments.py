"""Who reviews what, and marks that were drawn elsewhere."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

from tellmark.errors import TellmarkError
from tellmark.inputs import headers
from tellmark.inputs.absences import NOT_ASSIGNED, absence_in, gap_in_status
from tellmark.inputs.formats.cells import (
    Row,
    Struck,
    cell_id,
    cell_text,
    is_blank,
    is_error,
    is_filler,
    unprotected,
)
from tellmark.inputs.formats.kinds import kind_of
from tellmark.inputs.formats.struck_cells import StruckOut
from tellmark.inputs.headers import Aspect
from tellmark.inputs.layouts import Layout, guessed_layout
from tellmark.inputs.name_lists import is_surname_first, people_in, without_affiliation
from tellmark.inputs.people_columns import Name, Seat, seats_of, spelt
from tellmark.inputs.systems.cmt import CMT
from tellmark.inputs.systems.easychair import EASYCHAIR
from tellmark.inputs.systems.table import read_export, recognise
from tellmark.inputs.tables import Table, open_tables
from tellmark.inputs.values import AssignmentList, AssignmentRow, KeyRow
from tellmark.sources import Source
from tellmark.text import clipped, counted, id_key, squeeze

Item = TypeVar("Item")
_STRUCK_OUT = "Struck-out text was taken as cancelled"
_NOBODY = re.compile(
    r"[-–—?]+|n/a|none(?: yet)?|tb[dac]|pending|vacant|unassigned|(?:reviewer )?needed"
    r"|(?:not(?: yet)?|to be) (?:assigned|invited|found|confirmed|decided|determined|needed)",
    re.I,
)


class _WrongColumns(TellmarkError):
    """Another sheet of the same workbook may still be the right one."""


def read_assignment_list(path: Path) -> AssignmentList:
    """Each assignment once, in file order, without the declined and cancelled ones."""
    source = Source(path)
    export = read_export(source, kind_of(source))
    if export is None:
        listed, notices = _read(source, _assignments, "assignments", strikes=True)
    elif not (listed := export.all_assignments()):
        raise TellmarkError(f"{source.name} lists no assignments; export them again.")
    else:
        notices = [f"{source.name} was read as an export of {export.system}."]
    distinct: dict[tuple[object, ...], AssignmentRow] = {}
    for each in listed:
        identity = id_key(each.manuscript), each.round, *map(id_key, each.names)
        first = distinct.setdefault(identity, each)
        if each.permitted:
            distinct[identity] = replace(first, permitted=True)
    return AssignmentList(list(distinct.values()), notices)


def read_keys(path: Path) -> list[KeyRow]:
    return _read(Source(path), _keys, "marks")[0]


def _read(
    source: Source,
    items_of: Callable[[Table, list[str]], Iterator[Item]],
    noun: str,
    *,
    strikes: bool = False,
) -> tuple[list[Item], list[str]]:
    plain: tuple[list[Item], list[str]] = [], []
    doubtful: tuple[list[Item], list[str]] = [], []  # such as a sheet with "id" and "name"
    problems: list[TellmarkError] = []
    with open_tables(source, kind_of(source), strikes=strikes) as tables:
        for table in tables:
            items, notices = plain if _is_plainly_a_list(table) else doubtful
            try:
                items.extend(items_of(table, notices))
            except _WrongColumns as error:
                problems.append(error)
    items, notices = plain if plain[0] else doubtful
    if not items:
        if struck := [each for each in plain[1] + doubtful[1] if each.startswith(_STRUCK_OUT)]:
            raise StruckOut(struck[0])
        raise TellmarkError(
            str(problems[0]) if problems else f"{source.name} lists no {noun}; add a row for each."
        )
    return items, notices + [f"A sheet was left out: {problem}" for problem in problems]


def _is_plainly_a_list(table: Table) -> bool:
    has_reviewers = any(map(headers.reviewer_column, table.keys))
    return has_reviewers and not set(table.keys).isdisjoint(headers.MANUSCRIPT)


class _Place:
    """Reads the people in the columns of one seat."""

    def __init__(self, table: Table, layout: Layout, seat: Seat | None = None) -> None:
        self.layout, names = layout, layout.names
        read = (layout.manuscript, layout.round, layout.permitted, *chain(*names))
        self.columns = [at for at in read if at is not None]
        self._splits, self._several = seat is not None, bool(seat and seat.holds_several)
        cells = [cell for name in names if len(name) == 1 for cell in table.column(name[0])]
        parts = [cell.split(";") for cell in cells if ";" in cell or not self._several]
        self._surnames_first = any(is_surname_first(part) for each in parts for part in each)

    def has_declined(self, row: Row) -> bool:
        return self.layout.absence is not None and self.layout.absence(row) in NOT_ASSIGNED

    def is_struck_out(self, row: Row) -> bool:
        """Their manuscript or their name is. An address alone may only be out of date."""
        cells = [row[at] for name in self.layout.names for at in name]
        gone = [cell.was for cell in cells if isinstance(cell, Struck) and not cell]
        manuscript = row[self.layout.manuscript]
        if isinstance(manuscript, Struck) and not manuscript:
            return True
        return bool(gone) and (is_blank(cells) or any("@" not in each for each in gone))

    def people(self, row: Row, where: str) -> list[list[str]]:
        """All the names of each person."""
        lists = [names for name in self.layout.names if (names := self._listed(row, name, where))]
        paired = [names for names in lists if len(names) == len(lists[0])]
        if len(paired) < len(lists) and max(map(len, lists)) > len(lists[0]) > 1:
            raise TellmarkError(f"{where} has more addresses than names; give each reviewer a row.")
        return [list(dict.fromkeys(names)) for names in zip(*paired, strict=True)]

    def _listed(self, row: Row, name: Name, where: str) -> list[str]:
        text = spelt(row, name, whole=name is not self.layout.names[0]).strip()
        if is_error(text):
            raise TellmarkError(f"{where} has {text} in place of a reviewer; fill in the name.")
        names = [text]
        if self._splits and len(name) == 1:
            names = people_in(
                text, where, several=self._several, surnames_first=self._surnames_first
            )
            if self.layout.system == CMT:
                names = list(map(without_affiliation, names))
        ids = (cell_id(each, where) for each in names)
        return [each for each in ids if each and not _NOBODY.fullmatch(each)]


def _places(table: Table, layout: Layout) -> list[_Place]:
    # CMT's list of submissions has all of a paper's reviewers in one cell.
    if layout.system and (layout.names or layout.system != CMT):
        return [_Place(table, layout)] if layout.names else []
    seats, places = seats_of(table), []
    # A status or a permission is the whole row's, unless the reviewers have one each.
    own = {aspect for seat in seats for aspect in seat.columns} if len(seats) > 1 else set()
    for seat in seats:
        seated = replace(layout, names=tuple(seat.names))
        if Aspect.STATUS in own:
            status = seat.columns.get(Aspect.STATUS)
            seated = replace(
                seated, absence=None if status is None else absence_in(table.keys, status)
            )
        if Aspect.PERMISSION in own:
            seated = replace(seated, permitted=seat.columns.get(Aspect.PERMISSION))
        places.append(_Place(table, seated, seat))
    return places


def _assignments(table: Table, notices: list[str]) -> Iterator[AssignmentRow]:
    layout = recognise(table)
    if layout is None:
        raise _missing(table, "manuscript")
    places = _places(table, layout)
    if not places:
        raise _missing(table, "member name" if layout.system == EASYCHAIR else "reviewer")
    tally, struck = Counter[str](), []
    for number, row in table.rows:
        standing = places
        if Struck in map(type, row):
            standing = [place for place in places if not place.is_struck_out(row)]
            if any(type(row[at]) is Struck for place in places for at in place.columns):
                struck.append(number)
        if is_filler(row):
            continue
        where = f"{table.name}, row {number}"
        active = [place for place in standing if not place.has_declined(row)]
        tally["declined"] += len(standing) - len(active)
        listed = [
            (names, place.layout.permitted_in(table, row, where))
            for place in active
            for names in place.people(row, where)
        ]
        people = [each for each in listed if not _has_declined_in_brackets(each[0][0])]
        tally["declined"] += len(listed) - len(people)
        if not people and (listed or len(active) < len(places)):
            continue
        manuscript = _manuscript(layout, row, where)
        round_ = layout.round_of(table, row, where)
        title = "" if layout.title is None else squeeze(cell_text(row[layout.title]))
        tally["unnamed"] += not people
        if len(people) > len(places) and not tally["split"]:
            tally["split"] = number
            shown = "; ".join(names[0] for names, _ in people)
            notices.append(
                f"A cell may list several reviewers: {where} gives {clipped(shown, 200)}."
            )
        for (name, *others), permitted in people or [
            ([""], layout.permitted_in(table, row, where))
        ]:
            yield AssignmentRow(manuscript, name, round_, permitted, tuple(others), title)
    notices += _how_it_was_read(
        table, [place.layout for place in places], tally["declined"], tally["unnamed"]
    )
    if struck:
        notices.append(
            f"{_STRUCK_OUT} in {counted(len(struck), 'row')} of {table.name}, first row "
            f"{struck[0]}. If it means something else, remove the line and give the list again."
        )


def _has_declined_in_brackets(name: str) -> bool:
    """As in "Ann Lee (declined)"."""
    return gap_in_status(name.partition("(")[2]) in NOT_ASSIGNED


def _how_it_was_read(
    table: Table, seats: list[Layout], declined: int, unnamed: int
) -> Iterator[str]:
    layout = seats[0]
    columns = sorted(at for seat in seats for name in seat.names for at in name)
    permissions = sorted({seat.permitted for seat in seats if seat.permitted is not None})
    if layout.system:
        yield f"{table.name} was read as an export of {layout.system}."
    elif not set(table.keys) <= {"manuscript", "reviewer", "round", "permitted", ""}:
        leave = f", and permission from {table.quoted(permissions)}" if permissions else ""
        yield (
            f"{table.name} was read with the manuscript from {table.quoted([layout.manuscript])}, "
            f"the reviewers from {table.quoted(columns)}{leave}."
        )
    if unread := layout.doubtful_columns(table, of_text=False, also_read=columns + permissions):
        yield (
            f"Not read in {table.name}: {table.quoted(unread)}. Name a column “reviewer 2” "
            "if it holds reviewers, or “permitted” if it says who may use a language model."
        )
    if declined and not layout.system:
        yield f"Left out {counted(declined, 'declined or cancelled request')} of {table.name}."
    if unnamed:
        yield f"{table.name} has {counted(unnamed, 'row')} with no reviewer."


def _keys(table: Table, notices: list[str]) -> Iterator[KeyRow]:
    layout, column = guessed_layout(table), headers.find(table.keys, headers.WATERMARK)
    if layout is None or column is None:
        raise _missing(table, "watermark" if layout else "manuscript")
    places = [_Place(table, replace(layout, names=(seat.names[0],))) for seat in seats_of(table)]
    for number, row in table.rows:
        if is_filler(row):
            continue
        where = f"{table.name}, row {number}"
        people = [names[0] for place in places for names in place.people(row, where)]
        watermark = unprotected(cell_text(row[column]).strip(" \t\r\n\xa0"))
        manuscript, round_ = _manuscript(layout, row, where), layout.round_of(table, row, where)
        yield from (KeyRow(manuscript, name, watermark, round_, where) for name in people or [""])


def _manuscript(layout: Layout, row: Row, where: str) -> str:
    if manuscript := cell_id(row[layout.manuscript], where):
        return manuscript
    raise TellmarkError(f"{where} names no manuscript; fill it in, or delete the row.")


def _missing(table: Table, column: str) -> _WrongColumns:
    return _WrongColumns(
        f"{table.name} has no column “{column}” among {table.listing()}; add or rename one."
    )
