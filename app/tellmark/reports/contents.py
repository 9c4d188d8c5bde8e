"""What a report says, whatever its format. Each part is read when it is first asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tellmark.model.ledger import Run
from tellmark.model.reviews import Result
from tellmark.model.statuses import CASE_STATUSES, Book, Status
from tellmark.progress import Progress
from tellmark.reports.passages import Passage, passage
from tellmark.schemes.base import PoolScheme
from tellmark.steps.cases.decisions import dismissed_flags, read_decisions
from tellmark.steps.cases.totals import Totals, totals
from tellmark.steps.detect.evidence import Found, read_evidence
from tellmark.steps.detect.ledger import shown_book, standing
from tellmark.steps.detect.results import Results
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import read_discarded_parts, read_discarded_watermarks, read_runs
from tellmark.store.reviews import count_parts
from tellmark.text import now

_CASES_PER_REPORT = 200


@dataclass(frozen=True, slots=True)
class Hit:
    """A flagged or held review. Only these have a watermark that a report may show."""

    result: Result
    found: tuple[Found, ...]
    passage: Passage
    hold_words: tuple[str, ...]


class Contents:
    def __init__(self, campaign: Campaign, progress: Progress) -> None:
        progress("Reading the results", 0, 0)
        self._campaign, self._progress, self._book = campaign, progress, shown_book(campaign)
        self.name, self.made_at = campaign.path.stem, now()
        self.schemes = campaign.schemes
        self.standing = standing(campaign)
        self.guaranteed = self._book is Book.GUARANTEED
        self._results = Results(campaign)
        self.counts = self._results.tally()
        self.decisions = read_decisions(campaign)

    @cached_property
    def results(self) -> list[Result]:
        return self._results.every()

    @property
    def repeats(self) -> int:
        """Further parts of reviews, which are in no count."""
        return count_parts(self._campaign) - sum(self.counts.values())

    @property
    def dismissed_flags(self) -> int:
        return dismissed_flags(self.cases_with(Status.FLAGGED), self.decisions)

    def cases_with(self, status: Status) -> list[Result]:
        judged = self._results.judged.values()
        return [each for each in judged if each.status is status and each.follows is None]

    def hits(self, results: Sequence[Result] | None = None) -> Iterator[Hit]:
        """For these reviews, or for all the flagged and then all the held."""
        if results is None:
            results = [each for status in CASE_STATUSES for each in self.cases_with(status)]
        for done, result in enumerate(results):
            if done % _CASES_PER_REPORT == 0:
                self._progress("Finding the matched passages", done, len(results))
            evidence = read_evidence(self._campaign, result)
            yield Hit(
                result, evidence.found, passage(evidence.text, evidence.spans), evidence.hold_words
            )

    @cached_property
    def totals(self) -> Totals:
        self._progress("Adding up", 0, 0)
        return totals(self._campaign, self.counts)

    @cached_property
    def runs(self) -> list[Run]:
        return read_runs(self._campaign)

    def discarded_reviews(self) -> list[tuple[Result, str]]:
        """I, each with the schemes in which it was discarded."""
        schemes: dict[int, list[str]] = {}
        for layer, review in read_discarded_parts(self._campaign, self._book):
            schemes.setdefault(review, []).append(self.schemes[layer].name)
        return [(each, ", ".join(schemes[each.id])) for each in self.results if each.id in schemes]

    def discarded_watermarks(self) -> list[tuple[str, str]]:
        """J, as (watermark, scheme). It comes from the reviews' texts, and tells of no mark."""
        return [
            (scheme.watermark(index), scheme.name)
            for layer, index in read_discarded_watermarks(self._campaign, self._book)
            if isinstance(scheme := self.schemes[layer], PoolScheme)
        ]
