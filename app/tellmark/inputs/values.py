"""What the readers return. Ids have been through `text.clean_id`; a blank one is unknown."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tellmark.documents.content import Content
from tellmark.model.reviews import Origin
from tellmark.model.statuses import Gap
from tellmark.sources import Source
from tellmark.text import clean_id


class ReviewRow(NamedTuple):
    """One text as a file gives it. It becomes a part of a review. Scripts know it as `Review`."""

    manuscript: str
    reviewer: str
    text: str
    """Plain text. Separate form fields are joined by `text.FIELD_BREAK`."""
    round: int | None = None
    where: str = ""
    """Where the user can find it again, such as "reviews.xlsx, row 5"."""
    gap: Gap | None = None
    permitted: bool | None = None
    """Whether the reviewer was allowed to use a language model. None: the file does not say."""
    other_ids: tuple[tuple[str, str], ...] = ()
    """Other (manuscript, reviewer) pairs that the file gives for this same review, such as the
    reviewer's name beside their address. The names beside one manuscript id are one person's."""
    origin: Origin = Origin.FORM
    title: str = ""


class Envelope(NamedTuple):
    """What a mail has besides its texts."""

    labels: tuple[str, ...]
    """Its subject and the names of its attachments, which may give the manuscript."""
    unread: tuple[str, ...]
    """One sentence for each attachment that could not be read."""
    has_small_picture: bool


class Document(NamedTuple):
    """A file that is one review."""

    source: Source
    contents: tuple[Content, ...]
    """A mail has several: its body, and then each attachment."""
    envelope: Envelope | None = None


@dataclass(frozen=True)
class Batch:
    reviews: list[ReviewRow]
    failures: list[str] = field(default_factory=list)
    """One sentence for each file that could not be read."""
    notices: list[str] = field(default_factory=list)
    """What the user should know of how the files were read: the system, a guessed column."""
    documents: dict[int, Document] = field(default_factory=dict)
    """What stands in each document, by the index of its review. The step that knows the campaign
    reads these again, without our lines and our manuscripts."""
    is_whole: bool = True
    """False for a preview that left rows unread."""

    @classmethod
    def joined(cls, batches: Iterable["Batch"]) -> "Batch":
        whole, is_whole = cls([]), True
        for batch in batches:
            start = len(whole.reviews)
            whole.documents.update({start + at: each for at, each in batch.documents.items()})
            whole.reviews.extend(batch.reviews)
            whole.failures.extend(batch.failures)
            whole.notices.extend(batch.notices)
            is_whole &= batch.is_whole
        whole.notices[:] = dict.fromkeys(whole.notices)
        return replace(whole, is_whole=is_whole)


@dataclass(frozen=True, slots=True)
class AssignmentRow:
    manuscript: str
    reviewer: str
    round: int | None = None
    permitted: bool | None = None
    """None: the sheet does not say."""
    other_names: tuple[str, ...] = ()
    """Of the same person, such as their address."""
    title: str = ""

    @property
    def names(self) -> list[str]:
        return list(filter(None, map(clean_id, (self.reviewer, *self.other_names))))


@dataclass(frozen=True)
class AssignmentList:
    rows: list[AssignmentRow]
    notices: list[str]
    """Which columns were read and which were not, and what was left out."""


@dataclass(frozen=True, slots=True)
class KeyRow:
    """A mark that was drawn elsewhere. A blank reviewer means that all reviewers share it."""

    manuscript: str
    reviewer: str
    watermark: str
    round: int | None = None
    where: str = ""
