"""A review, the parts that it came in, and what the tests found."""

from enum import StrEnum, auto
from typing import NamedTuple

from tellmark.model.statuses import CASE_STATUSES, TEXTLESS, Gap, Hold, Mismatch, Status, Unfit


class Origin(StrEnum):
    FORM = auto()
    """A row of a sheet or a note of an export."""
    DOCUMENT = auto()
    PASTED = auto()


class Part(NamedTuple):
    """One text of a review: a form's answers, an attachment, or a later version."""

    id: int
    identity: bytes
    """A hash of its ids and text, so that importing it again adds nothing."""
    digest: bytes
    length: int
    origin: Origin
    found_in: str
    """Where a person can find it again, such as "reviews.xlsx, row 5"."""
    manuscript: str
    reviewer: str
    """This and `manuscript` are as the file spelt them."""
    given_round: int | None
    gap: Gap | None
    permitted: bool | None
    """What the file said about using a language model, if anything."""
    import_id: int
    last_mark: int
    """The newest mark when it was imported."""
    person_id: int | None = None
    submission_id: int | None = None
    round_id: int | None = None
    """None while the round is in doubt."""
    follows: int | None = None
    """The review's first part, unless this is it."""
    mismatch: Mismatch | None = None

    @property
    def review_id(self) -> int:
        """Also the number of the review's case."""
        return self.follows or self.id

    @property
    def has_text(self) -> bool:
        return self.gap not in TEXTLESS


class Candidate(NamedTuple):
    """A mark that a part could carry. Each is tested, and each test is paid for."""

    part_id: int
    mark_id: int
    doubt: Hold | None
    """What would keep a hit from being flagged."""


class Verdict(NamedTuple):
    """What one layer found in one part, tested against one mark."""

    part_id: int
    mark_id: int
    layer: int
    run_id: int
    status: Status
    hold: Hold | None = None
    unfit: Unfit | None = None
    p_value: float | None = None
    threshold: float | None = None
    paper_score: float | None = None

    @property
    def is_hit(self) -> bool:
        return self.status in CASE_STATUSES


class Review(NamedTuple):
    """All that one person wrote about one round."""

    parts: list[Part]
    """Oldest first."""
    candidates: list[Candidate]
    verdicts: list[Verdict]
    round: int | None
    permitted: bool


class Result(NamedTuple):
    """A part of a review, with the status of the whole review."""

    id: int
    manuscript: str
    reviewer: str
    round: int | None
    status: Status
    reason: str
    found_in: str
    follows: int | None
    person_id: int | None
    round_id: int | None
    verdicts: tuple[Verdict, ...]
    """The review's, with the one that decided its status first."""
    hold: Hold | None = None

    @property
    def review_id(self) -> int:
        return self.follows or self.id
