"""Where things are in one table: by a user's mapping, or guessed from the headers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from tellmark.errors import TellmarkError
from tellmark.inputs import headers
from tellmark.inputs.absences import Absence, absence_in, tells_of_absence
from tellmark.inputs.formats.cells import Row, cell_permitted, cell_round
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.people_columns import Name, seats_of
from tellmark.inputs.tables import Table
from tellmark.inputs.text_columns import has_several_reviews_a_row, has_words, text_columns
from tellmark.inputs.values import ReviewRow

_PHRASE_WORDS = 4


@dataclass(frozen=True)
class Layout:
    """Columns by position."""

    manuscript: int
    names: tuple[Name, ...]
    """Of the reviewer; the one to go by comes first."""
    texts: tuple[int, ...]
    round: int | None = None
    permitted: int | None = None
    title: int | None = None
    absence: Absence | None = None
    system: str | None = None
    fields_in: Callable[[str], Iterable[str]] | None = None
    """The answers in one cell of text, where the system writes it in a way of its own."""
    refine: Callable[[Iterator[tuple[ReviewRow, Row]]], list[ReviewRow]] | None = None
    """Makes the reviews from the rows, where one row is not simply one review."""
    caution: str = ""
    """What the system leaves out of this export."""

    @property
    def reviewer(self) -> int | None:
        return self.names[0][0] if self.names else None

    def mapping(self, table: Table) -> Mapping:
        def name(index: int | None) -> str | None:
            return None if index is None else table.header[index]

        texts = tuple(table.header[index] for index in self.texts)
        manuscript = table.header[self.manuscript]
        return Mapping(
            manuscript, name(self.reviewer), texts, name(self.round), name(self.permitted)
        )

    def round_of(self, table: Table, row: Row, where: str) -> int | None:
        if self.round is None:
            return None
        revisions = table.keys[self.round] in headers.REVISION
        return cell_round(row[self.round], where, counts_revisions=revisions)

    def permitted_in(self, table: Table, row: Row, where: str) -> bool | None:
        if self.permitted is None:
            return None
        banning = headers.is_prohibition(table.keys[self.permitted])
        return cell_permitted(row[self.permitted], where, banning=banning)

    def doubtful_columns(
        self, table: Table, *, of_text: bool, also_read: Iterable[int] = ()
    ) -> list[int]:
        """Those that are not read, though they might hold reviewers, permission or review text."""
        read = {self.manuscript, self.round, self.permitted, self.title, *self.texts, *also_read}
        read.update(*self.names)

        def is_doubtful(index: int, key: str) -> bool:
            cells = table.column(index)
            if index in read or not (cells or table.has_more_rows):
                return False
            if headers.may_hold_permission(table.header[index]):
                return True
            if self.system or "status" in key or key in ("abstract", "keywords", "authors"):
                return False
            if (headers.may_hold_reviewers(key) and not tells_of_absence(key)) or (
                not key and cells
            ):
                return True
            return of_text and (has_words(cells, _PHRASE_WORDS) or bool(key and not cells))

        return [index for index, key in enumerate(table.keys) if is_doubtful(index, key)]


def permission_column(table: Table) -> int | None:
    """One that speaks of models comes before a bare "Allowed"."""
    found = [index for index, key in enumerate(table.keys) if headers.is_permission(key)]
    found += [at for at, key in enumerate(table.keys) if headers.seat_of_permission(key) == "1"]
    named = (at for at in found if headers.names_a_model(table.header[at]))
    return next(named, headers.find(table.keys, headers.VAGUE_PERMISSION))


def guessed_layout(table: Table) -> Layout | None:
    keys = table.keys
    manuscript = headers.find(keys, headers.MANUSCRIPT + headers.VAGUE_MANUSCRIPT)
    if manuscript is None:
        return None
    seats = seats_of(table)
    names = tuple(seats[0].names) if seats else ()
    permitted, title = permission_column(table), headers.find(keys, headers.TITLE)
    taken = [at for seat in seats for at in seat.columns.values()]
    taken += [at for at in (permitted, title) if at is not None]
    several = len(seats) > 1 and any(table.column(at) for seat in seats[1:] for at in seat.names[0])
    several |= has_several_reviews_a_row(table)
    return Layout(
        manuscript,
        names,
        () if several else text_columns(table, manuscript, taken),
        headers.find(keys, headers.ROUND),
        permitted,
        title,
        absence_in(keys),
    )


def mapped_layout(table: Table, mapping: Mapping, recognised: Layout | None) -> Layout:
    """The user's columns, with what is otherwise known of the table, such as who declined."""

    def required(name: str) -> int:
        index = headers.find(table.header, [name])
        if index is None:
            index = headers.find([*map(headers.key, table.header)], [headers.key(name)])
        if index is None:
            raise TellmarkError(f"{table.name} has no column “{name}”; correct the mapping.")
        return index

    def optional(name: str | None) -> int | None:
        return required(name) if name else None

    known = recognised or Layout(0, (), (), absence=absence_in(table.keys))
    reviewer = optional(mapping.reviewer)
    if any(reviewer in name for name in known.names):
        names = tuple(sorted(known.names, key=lambda name: reviewer not in name))
    else:
        names = () if reviewer is None else ((reviewer,),)
    return replace(
        known,
        manuscript=required(mapping.manuscript),
        names=names,
        texts=tuple(map(required, mapping.texts)),
        round=optional(mapping.round),
        permitted=optional(mapping.permitted),
    )
