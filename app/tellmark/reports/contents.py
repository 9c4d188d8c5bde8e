"""What a report says, whatever its format. Each part is read when it is first asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tellmark.campaign.detect.evidence import Found, read_evidence
from tellmark.campaign.detect.ledger import GUARANTEED, shown_book, standing
from tellmark.campaign.detect.results import Result, read_results, tally
from tellmark.campaign.office.cases import CASE_STATUSES, read_decisions
from tellmark.campaign.office.totals import Totals, totals
from tellmark.campaign.store import Campaign
from tellmark.progress import Progress
from tellmark.reports.passages import Passage, passage
from tellmark.schemes.base import PoolScheme
from tellmark.text import now

_CASES_PER_REPORT = 200


@dataclass(frozen=True, slots=True)
class Hit:
    """A flagged or held review. Only these have a watermark that a report may show."""

    result: Result
    found: tuple[Found, ...]
    passage: Passage


class Run(NamedTuple):
    number: int
    made_at: str
    method: str
    alpha: float
    rho: int | None
    omega: int | None
    reviews: int
    spent: float
    guaranteed: bool
    note: str


class Contents:
    def __init__(self, campaign: Campaign, progress: Progress) -> None:
        progress("Reading the results", 0, 0)
        self._campaign, self._progress, self._book = campaign, progress, shown_book(campaign)
        self.name, self.made_at = campaign.path.stem, now()
        self.schemes = campaign.schemes
        self.standing = standing(campaign)
        self.guaranteed = self._book == GUARANTEED
        self.results = read_results(campaign)
        self.counts = tally(self.results)
        self.decisions = read_decisions(campaign)

    @property
    def repeats(self) -> int:
        """Rows that repeat or change another review, and so are in no count."""
        return len(self.results) - sum(self.counts.values())

    def with_status(self, status: str) -> list[Result]:
        return [each for each in self.results if each.status == status and each.follows is None]

    def hits(self, results: Sequence[Result] | None = None) -> Iterator[Hit]:
        """For these reviews, or for all the flagged and then all the held."""
        if results is None:
            results = [each for status in CASE_STATUSES for each in self.with_status(status)]
        for done, result in enumerate(results):
            if done % _CASES_PER_REPORT == 0:
                self._progress("Finding the matched passages", done, len(results))
            evidence = read_evidence(self._campaign, result)
            yield Hit(result, evidence.found, passage(evidence.text, evidence.spans))

    @cached_property
    def totals(self) -> Totals:
        self._progress("Adding up", 0, 0)
        return totals(self._campaign, self.counts)

    @cached_property
    def runs(self) -> list[Run]:
        rows = self._campaign.db.execute(
            "SELECT id, made_at, method, alpha, rho, omega, max(reviews), total(spent), book = ?,"
            " note FROM runs JOIN ledger ON run_id = id GROUP BY id ORDER BY id",
            (GUARANTEED,),
        )
        return list(map(Run._make, rows))

    def discarded_reviews(self) -> list[tuple[Result, str]]:
        """I, each with the schemes in which it was discarded."""
        schemes: dict[int, list[str]] = {}
        for review, layer in self._campaign.db.execute(
            "SELECT review_id, layer FROM verdicts WHERE book = ? AND discarded", (self._book,)
        ):
            schemes.setdefault(review, []).append(self.schemes[layer].name)
        return [(each, ", ".join(schemes[each.id])) for each in self.results if each.id in schemes]

    def discarded_watermarks(self) -> list[tuple[str, str]]:
        """J, as (watermark, scheme). It comes from the reviews' texts, and tells of no mark."""
        return [
            (scheme.watermark(index), scheme.name)
            for layer, scheme in enumerate(self.schemes)
            if isinstance(scheme, PoolScheme)
            for (index,) in self._campaign.db.execute(
                "SELECT watermark FROM discarded_watermarks WHERE book = ? AND layer = ?",
                (self._book, layer),
            )
        ]
