"""Totals by review, by reviewer and by manuscript."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tellmark.errors import TellmarkError
from tellmark.model.cases import Case, CaseState
from tellmark.model.statuses import Status
from tellmark.steps.cases.decisions import list_cases
from tellmark.steps.detect.results import count_statuses
from tellmark.store.accounts import Written, written_reviews
from tellmark.store.campaign import Campaign
from tellmark.store.copies import unmarked_copies
from tellmark.store.meta import save_required_reviews, stored_required_reviews
from tellmark.store.people import people_with_permission, read_assigned, read_people
from tellmark.store.reviews import parts_without_submission
from tellmark.store.submissions import round_names
from tellmark.text import counted

DEFAULT_REQUIRED = 2
MAX_REQUIRED = 20


@dataclass(frozen=True, slots=True)
class Counts:
    reviews: int
    """Those with text. A review of several parts counts once."""
    flagged: int
    held: int
    confirmed: int
    dismissed: int
    unsettled: int
    """Cases that are undecided, waiting for a reply or under appeal."""


@dataclass(frozen=True, slots=True)
class ReviewerTotal(Counts):
    reviewer: str
    """Blank for all the reviews that name nobody."""
    permitted: bool
    unmarked_copies: int
    number: int = 0
    """The person's in the campaign."""
    names: tuple[str, ...] = ()
    permitted_for: tuple[str, ...] = ()
    """The manuscripts for which they have a permission of its own."""

    @property
    def other_names(self) -> str:
        return "; ".join(name for name in self.names if name != self.reviewer)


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
    statuses: dict[Status, int]
    """How many reviews have each status."""
    decisions: dict[CaseState, int]
    """How many cases are in each state."""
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
        statuses = ", ".join(f"{n:,} {s.label.lower()}" for s, n in self.statuses.items())
        states = ", ".join(f"{n:,} {s.label.lower()}" for s, n in self.decisions.items() if n)
        short = self.short
        return [
            f"Reviews: {statuses or 'none'}.",
            f"Cases: {states or 'none'}.",
            f"Manuscripts with fewer than {counted(self.required, 'usable review')}: {len(short):,}, "
            f"of which {sum(bool(each.confirmed) for each in short):,} lost one to a confirmed case.",
        ]


def required_reviews(campaign: Campaign) -> int:
    return stored_required_reviews(campaign) or DEFAULT_REQUIRED


def set_required_reviews(campaign: Campaign, number: int) -> None:
    if not 1 <= number <= MAX_REQUIRED:
        raise TellmarkError(f"A manuscript can require 1 to {MAX_REQUIRED} reviews, not {number}.")
    with campaign.writing():
        save_required_reviews(campaign, number)


def totals(campaign: Campaign, statuses: dict[Status, int] | None = None) -> Totals:
    """`statuses` is the tally of all results, if the caller has it already."""
    cases = {case.result.id: case for case in list_cases(campaign)}
    states = Counter(case.state for case in cases.values() if case.decision or not case.lapsed)
    written = written_reviews(campaign)
    return Totals(
        count_statuses(campaign) if statuses is None else statuses,
        {state: states[state] for state in CaseState},
        _by_reviewer(campaign, written, cases),
        _by_manuscript(campaign, written, cases),
        required_reviews(campaign),
    )


def _count(reviews: Sequence[int], cases: dict[int, Case]) -> tuple[int, int, int, int, int, int]:
    own = [cases[review] for review in reviews if review in cases]
    if not own:
        return len(reviews), 0, 0, 0, 0, 0
    statuses, states = (
        Counter(case.result.status for case in own),
        Counter(case.state for case in own),
    )
    return (
        len(reviews),
        statuses[Status.FLAGGED],
        statuses[Status.HELD],
        states[CaseState.CONFIRMED],
        states[CaseState.DISMISSED],
        sum(case.unsettled for case in own),
    )


def _changed_strays(campaign: Campaign) -> Iterator[int]:
    """Without a submission, nothing else ties a changed text to its first."""
    seen = set()
    for part in parts_without_submission(campaign):
        if part.person_id and part.has_text and part.follows is None:
            slot = part.person_id, part.manuscript.casefold(), part.given_round
            if slot in seen:
                yield part.id
            seen.add(slot)


def _by_reviewer(
    campaign: Campaign, written: list[Written], cases: dict[int, Case]
) -> list[ReviewerTotal]:
    unmarked = Counter(copy.person_id for copy in unmarked_copies(campaign))
    reviews: dict[int | None, list[int]] = defaultdict(list)
    changed = set(_changed_strays(campaign))
    for review, person, _ in written:
        if review not in changed:
            reviews[person].append(review)
    rounds, permitted_for = round_names(campaign), defaultdict[int, set[str]](set)
    for each in read_assigned(campaign, people_with_permission(campaign)):
        if each.permitted:
            permitted_for[each.person_id].add(rounds[each.round_id][0])
    rows = [
        ReviewerTotal(
            *_count(reviews[p.id], cases),
            *(p.name, p.permitted, unmarked[p.id], p.id, p.names),
            tuple(sorted(permitted_for.get(p.id, ()))),
        )
        for p in sorted(read_people(campaign).values(), key=lambda person: person.name.casefold())
    ]
    if None in reviews:
        rows.insert(0, ReviewerTotal(*_count(reviews[None], cases), "", False, 0))
    return sorted(rows, key=lambda row: (-row.confirmed, -row.flagged, -row.held))


def _by_manuscript(
    campaign: Campaign, written: list[Written], cases: dict[int, Case]
) -> list[ManuscriptTotal]:
    required = required_reviews(campaign)
    received: dict[int | None, list[int]] = defaultdict(list)
    for review, _, round_id in written:
        received[cases[review].result.round_id if review in cases else round_id].append(review)
    rows = []
    for round_id, (name, number) in round_names(campaign).items():
        counts = _count(received[round_id], cases)
        usable = counts[0] - counts[3]
        rows.append(ManuscriptTotal(*counts, name, number, usable, max(0, required - usable)))
    return sorted(rows, key=lambda row: (not (row.short_by and row.confirmed), not row.unsettled))
