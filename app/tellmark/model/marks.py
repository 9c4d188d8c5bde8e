"""Marks, and the review copies that carry them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tellmark.model.settings import DEFAULT_COVER
from tellmark.sources import Source


@dataclass(frozen=True, slots=True)
class Mark:
    """The watermarks drawn for one round, and either one reviewer or all of them."""

    id: int
    round_id: int
    manuscript: str
    round: int
    person_id: int | None
    reviewer: str
    """As it was spelt when the mark was drawn. Blank when the mark is for all the reviewers."""
    number: int
    """Stands for the reviewer in file names; 0 when the mark is for all."""
    watermarks: tuple[str, ...]
    """One for each layer."""
    shared: bool
    """Several reviewers may have been given these watermarks."""
    imported: bool
    issued: bool
    """False while it waits for its copy to be made."""
    drawn_at: str
    cryptic: str | None
    cryptic_source: str | None
    """The digest of the manuscript that the cryptic string was searched for."""
    voided_at: str | None = None
    """Its copy must not go out. A review that carries it is still found."""
    presumed: bool = False
    """It was derived for a review after a loss, with no record that its copy went out."""
    turn: int = 0
    """Picks its wording. It was its id in the file where it was drawn, and a merge keeps it."""


@dataclass(frozen=True)
class Line:
    """One instruction in one carrier."""

    carrier: str
    text: str
    cover: str = DEFAULT_COVER


@dataclass(frozen=True)
class Placed:
    """Where a line went. Pages count from 1; the box is in points on the page as displayed."""

    carrier: str
    page: int
    box: tuple[float, float, float, float]
    fingerprint: str = ""
    """Of the page before it was marked."""


@dataclass(frozen=True, slots=True)
class Copy:
    mark: Mark
    file: Path
    digest: str
    source: Source
    source_digest: str
    lines: tuple[Line, ...]
    pages: str
    placed: tuple[Placed, ...]
    id: int = 0
    made_at: str = ""
    confirmed_at: str | None = None
    confirmed_by: str | None = None


class UnmarkedCopy(NamedTuple):
    """For a reviewer whose screen reader would speak the hidden line."""

    round_id: int
    person_id: int
    digest: str
    made_at: str


class IssuedMark(NamedTuple):
    """What joining may know of a mark: whose it is, and never its watermarks."""

    id: int
    person_id: int | None
    """None when it is for all the round's reviewers."""
    imported: bool
    since: int | None = None
    """It counts as no younger than this mark, because it was first drawn in another file."""
    voided: bool = False
    presumed: bool = False
    name: str | None = None
    """The reviewer's part of its label, where a namesake's mark may have taken its place."""

    def precedes(self, last_mark: int) -> bool:
        """Whether a text can carry it that was imported when `last_mark` was the newest."""
        return self.imported or (self.id if self.since is None else self.since) <= last_mark


@dataclass(slots=True)
class Distribution:
    """Who was given what in one round."""

    round_id: int
    number: int
    marks: list[IssuedMark] = field(default_factory=list)
    assigned: set[int] = field(default_factory=set)
    unmarked: set[int] = field(default_factory=set)
    """People who were given an unmarked copy."""

    @property
    def sharers(self) -> set[int]:
        """The assigned people who have no copy of their own."""
        return self.assigned - self.unmarked - {mark.person_id for mark in self.marks}
