"""What the runs have spent, and the guarantee that follows from them."""

from dataclasses import dataclass, field

from tellmark.campaign.planning import check_can_flag
from tellmark.campaign.settings import check_alpha, check_names
from tellmark.campaign.store import Campaign
from tellmark.detection.matrix import Limits
from tellmark.detection.methods import METHODS
from tellmark.errors import TellmarkError
from tellmark.progress import Progress
from tellmark.text import odds

GUARANTEED, SINGLE = 1, 2
"""The books. `single` has its own, so that trying it does not drain the guarantee."""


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
    def book(self) -> int:
        return GUARANTEED if METHODS[self.method].bounds_campaign else SINGLE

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
class Run:
    """A run in progress."""

    campaign: Campaign
    request: Request
    alpha: float
    number: int
    progress: Progress
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Spending:
    reviews: int
    entries: int
    alpha: float


def spending(campaign: Campaign, book: int, layer: int) -> Spending:
    row = campaign.db.execute(
        "SELECT coalesce(sum(reviews), 0), coalesce(sum(entries), 0), total(spent)"
        " FROM ledger JOIN runs ON runs.id = run_id WHERE book = ? AND layer = ?",
        (book, layer),
    ).fetchone()
    return Spending(*row)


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


def shown_book(campaign: Campaign) -> int:
    """Results are those of the method that was last asked for."""
    return Request(campaign.recall("method", Request.method)).book


def standing(campaign: Campaign) -> Standing:
    db, book = campaign.db, shown_book(campaign)
    runs = db.execute(
        "SELECT method, alpha, note FROM runs WHERE book = ? ORDER BY id", (book,)
    ).fetchall()
    alpha = max((run[1] for run in runs), default=campaign.settings.alpha)
    spent = sum(
        spending(campaign, book, layer).alpha for layer in range(len(campaign.settings.schemes))
    )
    (reviews,) = db.execute(
        "SELECT count(DISTINCT review_id) FROM verdicts WHERE book = ? AND discarded", (book,)
    ).fetchone()
    (watermarks,) = db.execute(
        "SELECT count(*) FROM discarded_watermarks WHERE book = ?", (book,)
    ).fetchone()
    if book == GUARANTEED:
        spent = min(spent, alpha)  # sums of floats can pass it by a rounding error
    guarantee = _guarantee(campaign, book, alpha, {run[0] for run in runs})
    method = campaign.recall("method", Request.method)
    note = runs[-1][2] if runs else ""
    return Standing(method, alpha, spent, reviews, watermarks, len(runs), guarantee, note)


def _guarantee(campaign: Campaign, book: int, alpha: float, methods: set[str]) -> str:
    if book == SINGLE:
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
    unproved = sorted(name for name in methods if not METHODS[name].covers_shared_marks)
    if unproved and _marks_were_shared(campaign):
        said += (
            f" Some reviewers shared a mark, and for the {unproved[0]} method this is proved only "
            "if none of those reviewers used a model; the recycle method needs no such condition."
        )
    if campaign.db.execute("SELECT 1 FROM marks WHERE imported").fetchone():
        said += " It assumes that each imported mark was drawn at random from the pool."
    if campaign.db.execute(
        "SELECT 1 FROM runs AS later JOIN runs AS single ON single.id < later.id"
        " WHERE later.book = ? AND single.book = ?",
        (GUARANTEED, SINGLE),
    ).fetchone():
        said += " It assumes that what the single method showed earlier played no part in choosing how to test."
    return said


def _marks_were_shared(campaign: Campaign) -> bool:
    query = (
        "SELECT 1 FROM reviews JOIN marks ON marks.id = mark_id WHERE shared AND follows IS NULL"
        " AND untestable = '' GROUP BY manuscript_id HAVING count(*) > 1"
    )
    return bool(campaign.recall("shared reviews erased") or campaign.db.execute(query).fetchone())
