"""The figures for an editorial board. They name no person and no manuscript."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from tellmark.errors import TellmarkError
from tellmark.model.cases import Case, CaseState
from tellmark.model.reviews import Result
from tellmark.model.statuses import Book, Status
from tellmark.steps.cases.decisions import dismissed_flags, list_cases, read_decisions
from tellmark.steps.detect.ledger import shown_book, standing
from tellmark.steps.detect.results import read_results, tally
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.history import arrival_dates

_MOST_PERIODS = 18


@dataclass(frozen=True)
class Period:
    name: str
    statuses: dict[Status, int]
    decisions: dict[CaseState, int]

    @property
    def reviews(self) -> int:
        return sum(self.statuses.values())

    @property
    def tested(self) -> int:
        """Those that a test could have flagged, to the end."""
        return sum(self.count(s) for s in (Status.FLAGGED, Status.HELD, Status.NOT_FOUND))

    def count(self, status: Status) -> int:
        return self.statuses.get(status, 0)

    def rate(self, status: Status) -> float | None:
        """Per cent of the tested reviews."""
        return 100 * self.count(status) / self.tested if self.tested else None


@dataclass(frozen=True)
class Board:
    venue: str
    first: date
    last: date
    whole: Period
    periods: list[Period]
    """Months, or quarters or years where months would be too many."""
    manuscripts: int
    reviewers: int
    reviewers_flagged: int
    dismissed_flags: int
    guarantee: str
    guaranteed: bool
    """The guarantee is for all the flags together, as a share that is worked out from them needs."""


def read_board(campaign: Campaign, first: date | None = None, last: date | None = None) -> Board:
    """Of the reviews that were first imported on these days or between them."""
    if first and last and first > last:
        raise TellmarkError(f"The range ends on {last}, before it starts; swap the dates.")
    with campaign.snapshot():
        arrived = arrival_dates(campaign)
        results = [
            result
            for result in read_results(campaign)
            if result.follows is None
            and (first or date.min) <= arrived[result.id] <= (last or date.max)
        ]
        cases = {case.result.id: case for case in list_cases(campaign)}
        manuscripts = _count_manuscripts(campaign, results)
        dismissed = dismissed_flags(results, read_decisions(campaign))
        bound, guaranteed = standing(campaign), shown_book(campaign) is Book.GUARANTEED
    if not results:
        raise TellmarkError(
            f"{campaign.path.name} has no review that was imported in this range; "
            "widen it, or import reviews first."
        )
    days = {arrived[result.id] for result in results}
    first, last = first or min(days), last or max(days)
    # Months before the first review and after the last would only be empty.
    months = range(_month(min(days)), _month(max(days)) + 1)
    length = next((n for n in (1, 3) if len(months) <= n * _MOST_PERIODS), 12)
    by_period = defaultdict(list)
    for result in results:
        by_period[_month(arrived[result.id]) // length].append(result)
    return Board(
        campaign.settings.venue,
        first,
        last,
        _period("All", results, cases),
        [
            _period(_period_name(number * length, length), by_period[number], cases)
            for number in range(months[0] // length, months[-1] // length + 1)
        ],
        manuscripts,
        len({result.person_id for result in results} - {None}),
        len({r.person_id for r in results if r.status is Status.FLAGGED} - {None}),
        dismissed,
        bound.guarantee,
        guaranteed,
    )


def _count_manuscripts(campaign: Campaign, results: list[Result]) -> int:
    """Reviews spell one id in several ways, and a revision's in yet another."""
    names = {result.manuscript for result in results if result.status is not Status.UNMATCHED}
    catalogue = Catalogue(campaign)
    catalogue.prefetch(names)
    return len({tuple(catalogue.find(name)[0]) or name.casefold() for name in names})


def _month(day: date) -> int:
    return day.year * 12 + day.month - 1


def _period_name(month: int, length: int) -> str:
    year, month = divmod(month, 12)
    return {1: f"{year}-{month + 1:02}", 3: f"{year} Q{month // 3 + 1}"}.get(length, str(year))


def _period(name: str, results: list[Result], cases: dict[int, Case]) -> Period:
    own = (cases[result.id] for result in results if result.id in cases)
    states = Counter(case.state for case in own if case.decision or not case.lapsed)
    return Period(name, tally(results), {state: states[state] for state in CaseState})
