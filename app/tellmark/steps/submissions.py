"""Finds the submission and round that an id means, however a file or a sheet spells it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from tellmark.errors import TellmarkError
from tellmark.inputs.values import AssignmentRow, KeyRow
from tellmark.model.submissions import MAX_ROUND, check_round, split_revision
from tellmark.store import submissions
from tellmark.store.campaign import Campaign
from tellmark.text import clean_id, id_key

Row = TypeVar("Row", AssignmentRow, KeyRow)

_WIDEST_PADDING = 8
_SEPARATOR = re.compile(r"[\s_/\u2010-\u2015\u2212\uff0d-]+")


def with_first_rounds(rows: Sequence[Row]) -> list[Row]:
    """Where a list also has a revision of an id, the bare id means round 1 and not the latest."""
    splits = (split_revision(name) for name in {row.manuscript for row in rows})
    revised = {id_key(name) for name, revision in splits if revision}
    return [
        replace(row, round=1)
        if revised and not row.round and id_key(row.manuscript) in revised
        else row
        for row in rows
    ]


def _loose_key(name: str) -> str:
    return _SEPARATOR.sub("-", name.casefold())


class Catalogue:
    """It keeps what it has looked up, so use one for one transaction."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._going_by: dict[str, list[int]] = {}

    def prefetch(self, names: Iterable[str]) -> None:
        """One query for many ids, in place of one for each."""
        keys = {key for key in map(str.casefold, names) if key not in self._going_by}
        named = submissions.submissions_named(self._campaign, keys) if keys else {}
        others = keys - named.keys()
        aliased = submissions.submissions_aliased(self._campaign, others) if others else {}
        for key in keys:
            self._going_by[key] = [named[key]] if key in named else aliased.get(key, [])

    def find(self, name: str) -> tuple[list[int], int | None]:
        """The submissions that go by this id, and the round if the id names a revision."""
        if name.isdecimal():
            return self._with_any_zeros(name), None
        base, number = split_revision(name)
        found = self._with_any_zeros(base)
        # A campaign of format 1 may have a revision as a submission of its own.
        if number and (exact := self._exactly(name)) and exact != found:
            return exact, None
        return found, number

    def respelt(self, name: str) -> str:
        """The one known id that differs from an unknown one only in its dashes, spaces or "#".

        Any other is returned as it is.
        """
        if name.startswith("#") and not self.find(name)[0]:
            bare = self.respelt(name.lstrip("# "))
            return bare if self.find(bare)[0] else name
        if not _SEPARATOR.search(name) or self.find(name)[0]:
            return name
        base = split_revision(name)[0]
        known = self._loosely.get(_loose_key(base), [])
        return known[0] + name[len(base) :] if len(known) == 1 else name

    @cached_property
    def _loosely(self) -> dict[str, list[str]]:
        by_key: dict[str, list[str]] = {}
        for name in submissions.known_ids(self._campaign):
            by_key.setdefault(_loose_key(name), []).append(name)
        return by_key

    @cached_property
    def _offsets(self) -> dict[str, int]:
        return submissions.round_offsets(self._campaign)

    def round_meant(self, name: str, given: int | None, revision: int | None) -> int | None:
        """By a review that has this id and round. None if it does not say, or says two things."""
        if given and revision and given != revision:
            return None
        number = given or revision
        return self._since_merging(name, number) if number else None

    def _since_merging(self, name: str, number: int) -> int | None:
        """What this round of an id is now. None if a merge has left no room for it."""
        moved = self._offsets.get(id_key(split_revision(name)[0]), 0) if self._offsets else 0
        return number + moved if 1 <= number + moved <= MAX_ROUND else None

    def ensure(self, name: str, number: int | None, alias: str | None = None) -> tuple[int, int]:
        """The submission and the round, added if new. Without a number, its latest round."""
        check_round(number)
        if not (name := clean_id(name)):
            raise TellmarkError("A manuscript's id cannot be blank; give it one.")
        found, revision = self.find(name)
        if len(found) != 1:
            name = split_revision(name)[0]
            found = self._going_by[id_key(name)] = [
                submissions.add_submission(self._campaign, name)
            ]
        if alias:
            submissions.add_alias(self._campaign, found[0], alias)
            self._going_by.pop(id_key(alias), None)
        meant = max(number or 0, revision or 0)
        number = self._since_merging(name, meant) if meant else None
        if meant and number is None:
            raise TellmarkError(
                f"{name} was merged into another manuscript, which has no place for its round "
                f"{meant}; use that manuscript's id and round."
            )
        return found[0], submissions.ensure_round(self._campaign, found[0], number)

    def _exactly(self, name: str) -> list[int]:
        if (key := name.casefold()) not in self._going_by:
            self.prefetch([key])
        return self._going_by[key]

    def _with_any_zeros(self, name: str) -> list[int]:
        """A spreadsheet drops leading zeros, and a file name adds them."""
        if (found := self._exactly(name)) or not name.isdecimal():
            return found
        digits = name.lstrip("0") or "0"
        paddings = [digits.zfill(width) for width in range(len(digits), _WIDEST_PADDING + 1)]
        self.prefetch(paddings)
        return sorted({each for padded in paddings for each in self._going_by[padded]})
