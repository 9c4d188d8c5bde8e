"""Totals by review, by reviewer and by manuscript."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from tellmark.campaign.detect.results import STATUSES, read_results, tally
from tellmark.campaign.office.cases import Case, list_cases
from tellmark.campaign.office.history import STATES
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.text import counted

DEFAULT_REQUIRED = 2
MAX_REQUIRED = 20


@dataclass(frozen=True, slots=True)
class Counts:
    reviews: int
    """Those with text. A repeated or changed review counts once."""
    flagged: int
    held: int
    confirmed: int
    dismissed: int
    unsettled: int
    """Cases that are undecided or waiting for a reply."""


@dataclass(frozen=True, slots=True)
class ReviewerTotal(Counts):
    reviewer: str
    """Blank for all the reviews that name nobody."""
    permitted: bool
    unmarked_copies: int


@dataclass(frozen=True, slots=True)
class ManuscriptTotal(Counts):
    manuscript: str
    round: int
    usable: int
    """Its reviews, less those whose case is confirmed."""
    short_by: int
    """How many more it needs to have the required number."""


@dataclass(frozen=True)
class Totals:
    statuses: dict[str, int]
    """How many reviews have each status."""
    decisions: dict[str, int]
    """How many cases are "undecided", and how many have each of STATES."""
    reviewers: list[ReviewerTotal]
    """Those with the most cases first."""
    manuscripts: list[ManuscriptTotal]
    """A row for each round. Those that a confirmed case left short come first."""
    required: int

    @property
    def short(self) -> list[ManuscriptTotal]:
        return [each for each in self.manuscripts if each.short_by]

    @property
    def sentences(self) -> list[str]:
        """The totals by review and by case, and how many manuscripts need another review."""
        statuses = ", ".join(f"{n:,} {STATUSES[s][0].lower()}" for s, n in self.statuses.items())
        states = ", ".join(
            f"{n:,} {STATES.get(s, s).lower()}" for s, n in self.decisions.items() if n
        )
        short = self.short
        return [
            f"Reviews: {statuses or 'none'}.",
            f"Cases: {states or 'none'}.",
            f"Manuscripts with fewer than {counted(self.required, 'usable review')}: {len(short):,}, "
            f"of which {sum(bool(each.confirmed) for each in short):,} lost one to a confirmed case.",
        ]


def required_reviews(campaign: Campaign) -> int:
    return int(campaign.recall("required reviews", DEFAULT_REQUIRED))


def set_required_reviews(campaign: Campaign, number: int) -> None:
    if not 1 <= number <= MAX_REQUIRED:
        raise TellmarkError(f"A manuscript can require 1 to {MAX_REQUIRED} reviews, not {number}.")
    with campaign.writing():
        campaign.remember("required reviews", number)


def totals(campaign: Campaign, statuses: dict[str, int] | None = None) -> Totals:
    """`statuses` is the tally of all results, if the caller has it already."""
    cases = {case.result.id: case for case in list_cases(campaign)}
    states = Counter(case.state for case in cases.values() if case.decision or not case.lapsed)
    return Totals(
        tally(read_results(campaign)) if statuses is None else statuses,
        {state: states[state] for state in ("undecided", *STATES)},
        _by_reviewer(campaign, cases),
        _by_manuscript(campaign, cases),
        required_reviews(campaign),
    )


def _count(reviews: Iterable[int], cases: dict[int, Case]) -> tuple[int, int, int, int, int, int]:
    reviews = list(reviews)
    own = [cases[review] for review in reviews if review in cases]
    if not own:
        return len(reviews), 0, 0, 0, 0, 0
    seen = Counter(word for case in own for word in (case.result.status, case.state))
    unsettled = sum(case.unsettled for case in own)
    return (
        len(reviews),
        seen["flagged"],
        seen["held"],
        seen["confirmed"],
        seen["dismissed"],
        unsettled,
    )


def _by_reviewer(campaign: Campaign, cases: dict[int, Case]) -> list[ReviewerTotal]:
    db = campaign.db
    permitted = dict(db.execute("SELECT reviewer_key, reviewer FROM permitted"))
    names = permitted | dict(db.execute("SELECT reviewer_key, reviewer FROM assignments"))
    unmarked = Counter(key for (key,) in db.execute("SELECT reviewer_key FROM unmarked_copies"))
    written: dict[str, dict[object, int]] = defaultdict(dict)
    for review, key, name, mark, manuscript, round_, untestable in db.execute(
        "SELECT id, reviewer_key, reviewer, mark_id, manuscript, round, untestable FROM reviews"
        " WHERE follows IS NULL"
    ):
        names.setdefault(key, name)
        if not untestable:
            # Without a mark, nothing else ties a changed text to its first.
            slot = review if mark or not key else (manuscript.casefold(), round_)
            written[key].setdefault(slot, review)
    rows = [
        ReviewerTotal(*_count(written[key].values(), cases), name, key in permitted, unmarked[key])
        for key, name in sorted(names.items())
    ]
    return sorted(rows, key=lambda row: (-row.confirmed, -row.flagged, -row.held))


def _by_manuscript(campaign: Campaign, cases: dict[int, Case]) -> list[ManuscriptTotal]:
    db, required = campaign.db, required_reviews(campaign)
    received: dict[int, dict[object, int]] = defaultdict(dict)
    for manuscript, review, key in db.execute(
        "SELECT manuscript_id, reviews.id, reviews.reviewer_key FROM reviews"
        " JOIN marks ON marks.id = mark_id WHERE follows IS NULL AND untestable = ''"
    ):
        # A late reviewer's own mark and a shared one can both hold a review by the same person.
        if review in cases or (key or review) not in received[manuscript]:
            received[manuscript][key or review] = review
    for manuscript, review, key in _written_from_unmarked_copies(campaign):
        received[manuscript].setdefault(key, review)
    rows = []
    for manuscript, name, round_ in db.execute(
        "SELECT id, name, round FROM manuscripts ORDER BY id"
    ):
        counts = _count(received[manuscript].values(), cases)
        usable = counts[0] - counts[3]
        rows.append(ManuscriptTotal(*counts, name, round_, usable, max(0, required - usable)))
    return sorted(rows, key=lambda row: (not (row.short_by and row.confirmed), not row.unsettled))


def _written_from_unmarked_copies(campaign: Campaign) -> Iterable[tuple[int, int, str]]:
    """They have no mark to be joined to, but their manuscript has them all the same."""
    for manuscript, review, key, written, *known in campaign.db.execute(
        "SELECT m.id, r.id, r.reviewer_key, r.manuscript, name_key, alias_key FROM reviews AS r"
        " JOIN unmarked_copies USING (reviewer_key) JOIN manuscripts AS m ON m.id = manuscript_id"
        " WHERE mark_id IS NULL AND untestable = '' AND coalesce(r.round, m.round) = m.round"
    ):
        if written.casefold() in known:
            yield manuscript, review, key
