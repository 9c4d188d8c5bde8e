"""What the runs have spent, and the guarantee that follows from them."""

from dataclasses import dataclass, field

from tellmark.detection.matrix import Budget, Limits, entries_allowed
from tellmark.detection.methods import METHODS
from tellmark.errors import TellmarkError
from tellmark.model.ledger import Run
from tellmark.model.statuses import Book
from tellmark.progress import Progress
from tellmark.schemes.base import PoolScheme
from tellmark.steps.create import check_alpha, check_names
from tellmark.steps.planning import check_can_flag
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import (
    marks_were_shared,
    read_discarded_parts,
    read_discarded_watermarks,
    read_runs,
    read_spending,
)
from tellmark.store.marks import has_imported_marks
from tellmark.store.meta import last_method
from tellmark.text import odds


@dataclass(frozen=True)
class Request:
    """How to test."""

    method: str = "recycle"
    alpha: float | None = None
    """None: the campaign's."""
    rho: int | None = None
    omega: int | None = None
    again: bool = False
    """Spend more on the reviews that these same settings have already set aside."""

    @property
    def book(self) -> Book:
        return Book.GUARANTEED if METHODS[self.method].bounds_campaign else Book.SINGLE

    @property
    def limits(self) -> Limits:
        return Limits(self.rho, self.omega)

    def checked_alpha(self, campaign: Campaign) -> float:
        check_names("method", (self.method,), METHODS)
        alpha = campaign.settings.alpha if self.alpha is None else self.alpha
        check_alpha(alpha)
        check_can_flag(campaign.schemes, alpha)
        limits = [limit for limit in (self.rho, self.omega) if limit is not None]
        if any(limit < 0 for limit in limits):
            raise TellmarkError("Rho and Omega count discards, so they cannot be negative.")
        if limits and not METHODS[self.method].takes_limits:
            raise TellmarkError("Rho and Omega apply only to the greedy and exact methods.")
        return alpha


@dataclass
class OpenRun:
    """A run in progress."""

    campaign: Campaign
    request: Request
    alpha: float
    number: int
    progress: Progress
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Standing:
    """The campaign's error budget, as a report states it."""

    method: str
    alpha: float
    """The largest that any run used."""
    spent: float
    discarded_reviews: int
    discarded_watermarks: int
    runs: int
    guarantee: str
    note: str
    """What the last run had to say."""

    @property
    def left(self) -> float:
        return max(0.0, self.alpha - self.spent)


def shown_book(campaign: Campaign) -> Book:
    """Results are those of the method that was last asked for."""
    return Request(last_method(campaign) or Request.method).book


def standing(campaign: Campaign) -> Standing:
    book, every_run = shown_book(campaign), read_runs(campaign)
    runs = [run for run in every_run if run.book is book]
    alpha = max((run.alpha for run in runs), default=campaign.settings.alpha)
    spent = float(sum(run.spent for run in runs))
    if book is Book.GUARANTEED:
        spent = min(spent, alpha)  # sums of floats can pass it by a rounding error
    return Standing(
        last_method(campaign) or Request.method,
        alpha,
        spent,
        len({part for _, part in read_discarded_parts(campaign, book)}),
        len(read_discarded_watermarks(campaign, book)),
        len(runs),
        _guarantee(campaign, book, alpha, every_run),
        runs[-1].note if runs else "",
    )


def promised_alpha(campaign: Campaign) -> float:
    """The alpha that reports state: the largest that any test under the guarantee has used."""
    used = (run.alpha for run in read_runs(campaign) if run.book is Book.GUARANTEED)
    return max(used, default=campaign.settings.alpha)


def pool_budget(campaign: Campaign, book: Book, layer: int, alpha: float) -> Budget:
    """How many entries a pool layer may test in all, and how many of them are left."""
    scheme = campaign.schemes[layer]
    assert isinstance(scheme, PoolScheme)
    total = entries_allowed(alpha, scheme.size) // len(campaign.schemes)
    return Budget(total, max(0, total - read_spending(campaign, book, layer).entries))


def _guarantee(campaign: Campaign, book: Book, alpha: float, runs: list[Run]) -> str:
    if book is Book.SINGLE:
        return (
            f"Each human-written review, taken alone, has a chance of at most {odds(alpha)} of being "
            "flagged. The single method gives no guarantee for the campaign as a whole: the more "
            "reviews it tests, the likelier a false flag becomes."
        )
    said = (
        "The chance that even one human-written review in this whole campaign is flagged is at "
        f"most {odds(alpha)} (alpha = {alpha:g}), whatever people write, provided that they had "
        "not seen their watermark."
    )
    own = [run for run in runs if run.book is book]
    unproved = sorted(run.method for run in own if not METHODS[run.method].covers_shared_marks)
    if unproved and marks_were_shared(campaign):
        said += (
            f" Some reviewers shared a mark, and for the {unproved[0]} method this is proved only "
            "if none of those reviewers used a model; the recycle method needs no such condition."
        )
    if has_imported_marks(campaign):
        said += " It assumes that each imported mark was drawn at random from the pool."
    if own and any(run.book is Book.SINGLE and run.number < own[-1].number for run in runs):
        said += " It assumes that what the single method showed earlier played no part in choosing how to test."
    return said
