"""Every manuscript in one line, and what needs attention today."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from tellmark.batches import in_batches
from tellmark.model.cases import CaseState
from tellmark.model.statuses import Status
from tellmark.steps.cases.decisions import list_cases
from tellmark.steps.detect.ledger import shown_book
from tellmark.steps.detect.results import read_results
from tellmark.store.campaign import Campaign
from tellmark.store.desk import Tally, count_unplaced_reviews, read_tallies, untested_parts
from tellmark.store.reviews import read_parts
from tellmark.store.syncing import stored_connection

_LINES_A_BATCH = 500


class Need(StrEnum):
    """What a manuscript waits for the office to do, the most pressing first."""

    DECISION = auto()
    AUTHORS = auto()
    ALARM = auto()
    MARKING = auto()
    SENDING = auto()
    TEST = auto()

    @property
    def label(self) -> str:
        return _NEEDS[self]


_MOST_PRESSING_FIRST = list(Need)
_NEEDS = {
    Need.DECISION: "Decide a case",
    Need.AUTHORS: "Clear its authors",
    Need.ALARM: "See the alarm",
    Need.MARKING: "Mark it again",
    Need.SENDING: "Send the copy",
    Need.TEST: "Test its reviews",
}


class Line(NamedTuple):
    tally: Tally
    cases: int
    """Of all its rounds, settled or not."""
    needs: tuple[Need, ...]
    review: int | None
    """One that waits for a decision, or else for a test."""


class Today(NamedTuple):
    needs: dict[Need, int]
    """How many manuscripts have each."""
    unmatched: int
    """Reviews that belong to no manuscript."""
    connected: bool
    """To its submission system, which then takes the copies by itself."""


def list_manuscripts(campaign: Campaign) -> Iterator[Today | list[Line]]:
    """The counts, and then the lines in batches, the newest first."""
    with campaign.snapshot():
        cases = list_cases(campaign)
        untested = read_results(campaign, untested_parts(campaign, shown_book(campaign)))
        waiting = [result.id for result in untested if result.status is Status.WAITING]
        wanted = [*waiting, *(case.result.id for case in cases)]
        submission_of = {part.id: part.submission_id for part in read_parts(campaign, wanted)}
        tallies, unmatched = read_tallies(campaign), count_unplaced_reviews(campaign)
    of_reviews: dict[int | None, set[Need]] = defaultdict(set)
    pressing = {submission_of[part]: part for part in waiting}
    for submission in pressing:
        of_reviews[submission].add(Need.TEST)
    for case in cases:
        undecided = case.is_overdue if case.state is CaseState.WAITING else case.unsettled
        for need, applies in ((Need.DECISION, undecided), (Need.AUTHORS, case.authors_to_clear)):
            if applies:
                of_reviews[submission_of[case.result.id]].add(need)
                pressing[submission_of[case.result.id]] = case.result.id
    case_counts = Counter(submission_of[case.result.id] for case in cases)
    lines = [
        Line(
            each,
            case_counts.get(each.id, 0),
            _needs(each, of_reviews.get(each.id, ())),
            pressing.get(each.id),
        )
        for each in tallies
    ]
    needs = Counter(need for line in lines for need in line.needs)
    yield Today(dict(needs), unmatched, bool(stored_connection(campaign)))
    yield from in_batches(lines, _LINES_A_BATCH)


def _needs(tally: Tally, of_reviews: Collection[Need]) -> tuple[Need, ...]:
    """An alarm matters until a copy has gone out: by then the office has seen it."""
    needs = [*of_reviews]
    if tally.alarms and not tally.sent:
        needs.append(Need.ALARM)
    if tally.unmade:
        needs.append(Need.MARKING)
    if tally.sent < tally.copies:
        needs.append(Need.SENDING)
    return tuple(sorted(needs, key=_MOST_PRESSING_FIRST.index)) if needs else ()
