"""What the runs have spent, and the guarantee that follows from them."""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Decimal, localcontext
from itertools import pairwise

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
    read_concurrent_refunds,
    read_discarded_parts,
    read_discarded_watermarks,
    read_runs,
    read_spending,
)
from tellmark.store.marks import has_imported_marks
from tellmark.store.meta import last_method
from tellmark.store.run_records import lost_branches
from tellmark.store.witness import came_alone
from tellmark.text import odds

FOR_GOOD = "Every report will say so, and it cannot be undone."
IMPORTED_CONDITION = "It assumes that each imported mark was drawn at random from the pool."
_ALONE = (
    "This file came here without its backups folder, so only its own tests are counted: put that "
    "folder beside it. If it is an old copy of a file that is lost, the chance may be twice as high."
)
_APART = (
    " That is more than the alpha that was chosen, because copies of the campaign were tested "
    "apart, or an older one was restored."
)
_ROUNDING = 1e-9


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
    """The bound: the largest that any run used, or more if copies of the file were used apart."""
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
    bound = alpha
    if book is Book.GUARANTEED:
        lost = sum(lost_branches(campaign).values())
        bound = _bound(alpha, spent + read_concurrent_refunds(campaign), lost)
        spent = min(spent + lost, bound)  # sums of floats can pass it by a rounding error
    return Standing(
        last_method(campaign) or Request.method,
        bound,
        spent,
        len({part for _, part in read_discarded_parts(campaign, book)}),
        len(read_discarded_watermarks(campaign, book)),
        len(runs),
        _guarantee(campaign, book, bound, every_run) + (_APART if bound > alpha else ""),
        runs[-1].note if runs else "",
    )


def _bound(alpha: float, spent: float, lost: float) -> float:
    """Rounded up, to read well."""
    if not lost and spent <= alpha * (1 + _ROUNDING):
        return alpha
    with localcontext(prec=2, rounding=ROUND_CEILING):
        return min(1.0, float(+Decimal((max(alpha, spent) + lost) * (1 - _ROUNDING))))


def promised_alpha(campaign: Campaign) -> float:
    """The alpha of the budget: the largest that any test under the guarantee has used."""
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
    imported = [IMPORTED_CONDITION] if has_imported_marks(campaign) else []
    alone = [_ALONE] if came_alone(campaign) else []
    return " ".join([said, *_conditions(campaign, [run.method for run in runs]), *imported, *alone])


def _conditions(campaign: Campaign, methods: list[str]) -> list[str]:
    """What the guarantee assumes, after runs of these methods in this order."""
    conditions = []
    bounded = [name for name in methods if METHODS[name].bounds_campaign]
    unproved = [name for name in bounded if not METHODS[name].covers_shared_marks]
    if unproved and marks_were_shared(campaign):
        conditions.append(
            f"Some reviewers shared a mark, and for the {unproved[0]} method this is proved only "
            "if none of those reviewers used a model; the recycle method needs no such condition."
        )
    if any(one not in bounded and later in bounded for one, later in pairwise(methods)):
        conditions.append(
            "It assumes that what the single method showed earlier played no part in choosing how to test."
        )
    return conditions


def condition_warning(condition: str) -> str:
    return f"This adds a condition to the guarantee. {condition} {FOR_GOOD}"


def new_conditions(campaign: Campaign, request: Request) -> list[str]:
    methods = [run.method for run in read_runs(campaign)]
    before = _conditions(campaign, methods)
    return [
        each for each in _conditions(campaign, [*methods, request.method]) if each not in before
    ]
