"""Where things are in one table: by a user's mapping, or guessed from the headers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from tellmark.errors import TellmarkError
from tellmark.inputs import headers
from tellmark.inputs.formats.cells import Row, cell_permitted, cell_round, cell_text, is_yes
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.tables import Table
from tellmark.model.statuses import Gap

_STATUSES = {
    **dict.fromkeys(
        ("declined", "reviewerdeclined", "declinedtoreview", "unavailable"), Gap.DECLINED
    ),
    **dict.fromkeys(
        ("cancelled", "canceled", "uninvited", "unassigned", "terminated"), Gap.CANCELLED
    ),
    **dict.fromkeys(("draft", "incomplete", "unfinished", "notsubmitted"), Gap.UNFINISHED),
}
_PROSE_LENGTH = 150
_ANYBODYS = {"comment", "comments", "remarks"}


@dataclass(frozen=True)
class Layout:
    """Columns by position."""

    manuscript: int
    reviewer: int | None
    texts: tuple[int, ...]
    round: int | None = None
    permitted: int | None = None
    system: str | None = None
    aliases: tuple[tuple[int, ...], ...] = ()
    """Other names of the reviewer, each in one column or spread over several."""
    absence: Callable[[Row], Gap | None] | None = None
    """Why a row holds no finished review, if it does not."""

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

    def permitted_in(self, row: Row, where: str) -> bool | None:
        return None if self.permitted is None else cell_permitted(row[self.permitted], where)


def guessed_layout(table: Table) -> Layout | None:
    keys = table.keys
    manuscript = headers.find(keys, headers.MANUSCRIPT + headers.VAGUE_MANUSCRIPT)
    if manuscript is None:
        return None
    reviewer = headers.find(keys, headers.REVIEWER + headers.VAGUE_REVIEWER)
    others = [index for index in range(len(keys)) if index not in (manuscript, reviewer)]
    return Layout(
        manuscript,
        reviewer,
        _text_columns(table, others),
        headers.find(keys, headers.ROUND),
        headers.find(keys, headers.PERMITTED),
        aliases=tuple((index,) for index in others if keys[index] in headers.REVIEWER),
        absence=_absence(keys),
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

    known = recognised or Layout(0, None, (), absence=_absence(table.keys))
    reviewer = optional(mapping.reviewer)
    return replace(
        known,
        manuscript=required(mapping.manuscript),
        reviewer=reviewer,
        texts=tuple(map(required, mapping.texts)),
        round=optional(mapping.round),
        permitted=optional(mapping.permitted),
        aliases=known.aliases if reviewer == known.reviewer else (),
    )


def numbered(table: Table, noun: str) -> list[int]:
    """The columns of a sheet that has one row a manuscript: "Reviewer 1", "Reviewer 2"."""
    return [index for index, key in enumerate(table.keys) if re.fullmatch(noun + r"#?\d+", key)]


def _text_columns(table: Table, candidates: list[int]) -> tuple[int, ...]:
    if len(numbered(table, "(?:review|reviewer|referee|report)")) > 1:
        return ()  # several people's reviews in one row must not be joined
    candidates = [index for index in candidates if not headers.is_someone_elses(table.keys[index])]
    # Beside a column that is plainly the review, other prose may be the office's own notes.
    if {"review", "reviewtext"}.isdisjoint(table.keys):
        prose = {index for index in candidates if _is_prose(table.column(index))}
    else:
        prose = set()
        candidates = [index for index in candidates if table.keys[index] not in _ANYBODYS]
    return tuple(at for at in candidates if at in prose or headers.is_review_text(table.keys[at]))


def _is_prose(cells: list[str]) -> bool:
    return sum(map(len, cells)) > _PROSE_LENGTH * len(cells)


def _absence(keys: tuple[str, ...]) -> Callable[[Row], Gap | None] | None:
    status = headers.find(keys, headers.STATUS)
    ticks = [(index, _STATUSES[key]) for index, key in enumerate(keys) if key in _STATUSES]

    def absence(row: Row) -> Gap | None:
        for index, reason in ticks:
            if is_yes(row[index]):
                return reason
        return None if status is None else _STATUSES.get(headers.key(cell_text(row[status])))

    return absence if ticks or status is not None else None
