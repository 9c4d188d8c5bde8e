"""What the readers return. Ids have been through `text.clean_id`; a blank one is unknown."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Review(NamedTuple):
    manuscript: str
    reviewer: str
    text: str
    """Plain text. Separate form fields are joined by `text.FIELD_BREAK`."""
    round: int | None = None
    where: str = ""
    """Where the user can find it again, such as "reviews.xlsx, row 5"."""
    untestable: str = ""
    """Why there is nothing to test, such as "The reviewer declined."; blank otherwise."""
    permitted: bool = False
    """The file says that this reviewer was allowed to use a language model."""
    other_ids: tuple[tuple[str, str], ...] = ()
    """Other (manuscript, reviewer) pairs that the file gives for this same review, such as the
    reviewer's name beside their email. Exact, not guessed: join on them if the first pair fails."""


@dataclass(frozen=True)
class Batch:
    reviews: list[Review]
    failures: list[str] = field(default_factory=list)
    """One sentence for each file that could not be read."""
    notices: list[str] = field(default_factory=list)
    """What the user should know of how the files were read: the system, a guessed column."""


@dataclass(frozen=True, slots=True)
class Assignment:
    manuscript: str
    reviewer: str
    round: int | None = None
    permitted: bool = False


@dataclass(frozen=True, slots=True)
class KeyRow:
    """A mark that was drawn elsewhere. A blank reviewer means that all reviewers share it."""

    manuscript: str
    reviewer: str
    watermark: str
    round: int | None = None
    where: str = ""


@dataclass(frozen=True)
class ManuscriptFile:
    path: Path
    """The PDF, or the zip archive that holds it."""
    member: str | None
    """Its name inside that archive."""
    relative: str
    """Its folders and name below what the user chose, with forward slashes; safe to write to."""
    stem: str
    found_id: str | None = None
    """The id in a submission system's file name: "12" in conf2027-paper12.pdf."""
    found_round: int | None = None
