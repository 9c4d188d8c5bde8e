"""What authors send: a submission, its rounds, and each round's files."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto

from tellmark.errors import TellmarkError
from tellmark.sources import Source

MAX_ROUND = 1_000
_REVISION = re.compile(
    r"(?P<id>.*\d)(?:[._ -]?(?:R|rev\.? ?|revision ?)(?P<number>\d\d?)|(?<=\d{4})R)", re.I
)
_YEAR_AND_SERIAL = re.compile(r"20\d\d-R\d\d", re.I)  # 2026-R01 is the first paper of its year


class Role(StrEnum):
    MAIN = auto()
    FIGURE = auto()
    SUPPLEMENT = auto()
    NOT_FOR_REVIEWERS = auto()
    JOINED = auto()
    """The one PDF that Tellmark made of a round's files."""
    CLEANED = auto()
    """The main text without the lines of an earlier round's copy, in which it was revised."""
    REPLACED = auto()
    """A later file of the same round took its place."""

    @property
    def label(self) -> str:
        return "main text" if self is Role.MAIN else self.replace("_", " ")

    @property
    def enclosed(self) -> bool:
        """It goes to reviewers beside the main text."""
        return self in (Role.FIGURE, Role.SUPPLEMENT)


GIVEN_ROLES = (Role.MAIN, Role.FIGURE, Role.SUPPLEMENT, Role.NOT_FOR_REVIEWERS)
"""Those that a user chooses among."""


@dataclass(frozen=True, slots=True)
class Enclosure:
    """A file of a submission other than its main text."""

    file: Source
    role: Role


@dataclass(frozen=True, slots=True)
class SubmissionFile:
    source: Source
    digest: str
    role: Role


@dataclass(frozen=True, slots=True)
class Round:
    id: int
    number: int
    files: tuple[SubmissionFile, ...]
    """Oldest first, with those that a later file replaced."""


@dataclass(frozen=True, slots=True)
class Submission:
    id: int
    name: str
    """The id that the office uses for the manuscript."""
    aliases: tuple[str, ...]
    """Other ids that reviews may give, in lower case: the system's, or a file's stem."""
    title: str
    rounds: tuple[Round, ...]


def check_round(number: int | None) -> None:
    if number is not None and not 1 <= number <= MAX_ROUND:
        raise TellmarkError(f"A round is a number from 1 to {MAX_ROUND:,}, and {number} is not.")


def split_revision(name: str) -> tuple[str, int | None]:
    """An id and the round that it names: "JXX-0123.R1" and "JXX-0123R" are round 2 of JXX-0123."""
    match = None if _YEAR_AND_SERIAL.fullmatch(name) else _REVISION.fullmatch(name)
    return (match["id"], int(match["number"] or 1) + 1) if match else (name, None)
