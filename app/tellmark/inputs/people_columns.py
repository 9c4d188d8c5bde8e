"""Which columns of a sheet name which reviewer. A wrong pairing would make two people one."""

from collections import defaultdict
from dataclasses import dataclass, field

from tellmark.inputs import headers
from tellmark.inputs.formats.cells import Row, cell_id, cell_text
from tellmark.inputs.headers import Aspect
from tellmark.inputs.tables import Table
from tellmark.model.names import NameKind, kind_of_name, resemble

Name = tuple[int, ...]
"""The columns that together spell one name."""

_NAMES = (Aspect.PERSON, Aspect.ID, Aspect.ADDRESS, Aspect.USER, Aspect.NAME)


@dataclass
class Seat:
    """The columns about one reviewer of a row."""

    label: str
    columns: dict[Aspect, int] = field(default_factory=dict)
    holds_several: bool = False
    """It is headed "Reviewers"."""

    @property
    def names(self) -> list[Name]:
        """The one to go by comes first."""
        names: list[Name] = [(self.columns[each],) for each in _NAMES if each in self.columns]
        given, family = self.columns.get(Aspect.GIVEN), self.columns.get(Aspect.FAMILY)
        if given is None and family is None:
            return names
        if given is None or family is None:  # the other half is under "Name" or "Reviewer"
            other = self.columns.get(Aspect.NAME, self.columns.get(Aspect.PERSON))
            if other is None:
                return [*names, tuple(at for at in (given, family) if at is not None)]
            whole = (other if given is None else given, other if family is None else family)
            return [whole if name == (other,) else name for name in names]
        return [*names, (given, family)]


def spelt(row: Row, name: Name, *, whole: bool = False) -> str:
    """Given and family name as one, unless one cell has both already.

    With `whole`, half a name is none: "Ann" alone could be another person's user name.
    """
    if len(name) == 1:
        return cell_text(row[name[0]])
    given, family = (cell_text(row[index]).strip() for index in name)
    if whole and not (given and family) and " " not in given + family:
        return ""
    if " " in family + given and given != family:
        for part, both in ((given, family), (family, given)):
            if f" {part} " in f" {both.replace(',', ' ')} ":
                return both
    return f"{given} {family}"


def seats_of(table: Table) -> list[Seat]:
    """A bare "Email" or "Name" is about whoever was named last before it, author or reviewer."""
    seats: list[Seat] = []
    leave: list[tuple[int, str, Seat | None]] = []
    unowned = Seat("")
    current: Seat | None = unowned
    for index, key in enumerate(table.keys):
        if said := headers.reviewer_column(key):
            current = _seat_for(seats, said.seat, said.aspect)
            current.columns[said.aspect] = index
            current.holds_several |= said.plural
        elif headers.names_another_person(key):
            current = None
        elif (label := headers.seat_of_permission(key)) is not None:
            leave.append((index, label, current))
        elif bare := headers.bare_column(key):
            seat = current
            if bare.seat:
                numbered = (each for each in seats if (each.label or "1") == bare.seat)
                seat = next(numbered, None) if current else None
            if seat is None or bare.aspect is Aspect.ID:
                continue
            is_status = bare.aspect is Aspect.STATUS
            if bool(seat.columns) if is_status else _fits(table, seat, index):
                seat.columns.setdefault(bare.aspect, index)
        elif (
            not key and current and current is not unowned and index - 1 in current.columns.values()
        ):
            current = _unheaded(table, seats, current, index)
    for index, label, before in leave:
        # One column that names nobody is for the whole row.
        owners = [each for each in seats if (each.label or "1") == label] if label else [before]
        if len(seats) > 1 and (label or len(leave) > 1) and owners and owners[0]:
            owners[0].columns.setdefault(Aspect.PERMISSION, index)
    named = [seat for seat in seats if seat.names]
    for seat in named:
        if (
            len(seat.names) > 1
            and (at := seat.columns.pop(Aspect.ID, None)) is not None
            and _fits(table, seat, at)
        ):
            seat.columns[Aspect.ID] = at  # and not a letter that another has on the next manuscript
    if not named and unowned.names:
        return [unowned]
    if len(named) == 1 and not any(map(headers.names_another_person, table.keys)):
        address = unowned.columns.get(Aspect.ADDRESS)
        if address is not None and _fits(table, named[0], address):
            named[0].columns.setdefault(Aspect.ADDRESS, address)
    return named


def _seat_for(seats: list[Seat], label: str, aspect: Aspect) -> Seat:
    """A header that comes twice is about a second person."""
    same = [seat for seat in seats if (seat.label or "1") == (label or "1")]
    if not label and aspect is not Aspect.PERSON:
        same = seats
    if not same or aspect in same[-1].columns:
        seats.append(Seat(label))
        return seats[-1]
    return same[-1]


def _fits(table: Table, seat: Seat, index: int) -> bool:
    """Not if one value goes with several reviewers, as an author's address would."""
    if not seat.names:
        return True
    owners: dict[str, list[str]] = defaultdict(list)
    for row in table.sample:
        value, name = cell_text(row[index]).strip(), spelt(row, seat.names[0]).strip()
        if value and name and kind_of_name(name) is not NameKind.LABEL:
            owners[value].append(name)
    is_half = headers.bare_column(table.keys[index]) in headers.HALVES_OF_A_NAME
    return is_half or all(
        name == names[0] or resemble(name, names[0]) for names in owners.values() for name in names
    )


def _unheaded(table: Table, seats: list[Seat], before: Seat, index: int) -> Seat:
    """Under a header that was merged over several columns."""

    def kinds(column: int) -> set[NameKind]:
        cells = table.column(column)
        short = all(len(cell.split()) <= 6 and len(cell) < 100 for cell in cells)
        return {kind_of_name(cell_id(cell, table.name)) for cell in cells} if short else set()

    own, previous = kinds(index), kinds(index - 1)
    if own == {NameKind.ADDRESS} and NameKind.ADDRESS not in previous:
        before.columns.setdefault(Aspect.ADDRESS, index)
        return before
    alike = own == previous and own in ({NameKind.ADDRESS}, {NameKind.FULL_NAME})
    if alike or (before.holds_several and (own or not table.column(index))):
        seats.append(Seat(f"column {index}", {Aspect.PERSON: index}, before.holds_several))
        return seats[-1]
    return before
