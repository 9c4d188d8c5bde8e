"""What an audit says of a file or a sentence. Imports no PDF engine."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, Self

from tellmark.documents.views import Spot
from tellmark.model.findings import UNKNOWN_PAGE
from tellmark.model.marks import Copy, Mark
from tellmark.sources import Source
from tellmark.text import counted

Provenance = Literal["copy", "lost", "unmarked", "other", "unreadable"]
"""A copy of ours; one whose mark is lost; our manuscript with no mark; or none of these."""

_MOST_NAMED = 4


@dataclass(frozen=True)
class Holder:
    """Who was given a copy."""

    manuscript: str
    round: int
    reviewer: str
    """Blank when all the manuscript's reviewers share it."""
    mark_id: int

    @classmethod
    def of(cls, mark: Mark) -> Self:
        return cls(mark.manuscript, mark.round, mark.reviewer, mark.id)

    @property
    def paper(self) -> str:
        return f"manuscript {self.manuscript}" + (f", round {self.round}" if self.round > 1 else "")

    def __str__(self) -> str:
        return f"the copy of {self.paper} for {self.reviewer or 'all its reviewers'}"


@dataclass(frozen=True)
class AuditCheck:
    title: str
    passed: bool | None
    """None when it could not be checked."""
    detail: str = ""


@dataclass(frozen=True)
class Audit:
    source: Source | None
    """None for a pasted sentence."""
    origin: Provenance
    reason: str
    candidates: tuple[Holder, ...] = ()
    """Every copy that it can be, or that was made of its manuscript."""
    certain: bool = False
    """It is the only candidate, on the evidence of its own instruction."""
    checks: tuple[AuditCheck, ...] = ()
    spots: tuple[Spot, ...] = ()
    original: Source | None = None
    pairs: dict[int, int] = field(default_factory=dict)
    """The original's page for each page; empty when they are the same."""

    @property
    def file(self) -> str | None:
        return str(self.source) if self.source else None

    @property
    def readable(self) -> bool:
        return self.origin != "unreadable"

    @property
    def ours(self) -> bool:
        return self.origin in ("copy", "lost")

    @property
    def passed(self) -> bool:
        failed = any(check.passed is False for check in self.checks)
        return self.origin == "copy" and bool(self.checks) and not failed

    @property
    def manuscript(self) -> str | None:
        names = {holder.manuscript for holder in self.candidates}
        return names.pop() if len(names) == 1 and (self.source or self.certain) else None

    @property
    def reviewer(self) -> str | None:
        """None when it cannot be told, and blank for a shared copy."""
        return self.candidates[0].reviewer if self.certain else None

    @property
    def summary(self) -> str:
        if self.origin == "copy":
            return "Ours" if self.passed or not self.source else "Ours, fails a check"
        return {
            "lost": "Ours, mark lost",
            "unmarked": "Not marked",
            "other": "Not ours",
            "unreadable": "Cannot be read",
        }[self.origin]


def holders_of(copies: Iterable[Copy]) -> tuple[Holder, ...]:
    return tuple(dict.fromkeys(Holder.of(copy.mark) for copy in copies))


def in_prose(things: Iterable[object], joint: str = "and") -> str:
    names = list(dict.fromkeys(map(str, things)))
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [counted(len(names) - _MOST_NAMED, "other")]
    return f"{', '.join(names[:-1])} {joint} {names[-1]}" if names[1:] else names[0]


def on_pages(pages: Iterable[int]) -> str:
    """Nothing, if none is known."""
    numbers = sorted(set(pages) - {UNKNOWN_PAGE})
    return f"{'page' if len(numbers) == 1 else 'pages'} {in_prose(numbers)}" if numbers else ""


def whose(holders: tuple[Holder, ...]) -> str:
    """Completes "This is ..." for copies that have one instruction."""
    if len(holders) == 1:
        return str(holders[0])
    return (
        f"one of {len(holders):,} copies that drew the same instruction, so whose it is cannot "
        f"be told: {in_prose(holders, 'or')}"
    )
