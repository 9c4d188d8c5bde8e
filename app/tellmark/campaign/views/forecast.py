"""What is left to spend, and what a person should agree to before a test. No mark is consulted."""

from tellmark.campaign.detect.choosing import choose
from tellmark.campaign.detect.first_texts import rejoin
from tellmark.campaign.detect.ledger import GUARANTEED, Request, spending
from tellmark.campaign.store import Campaign
from tellmark.detection.consulting import foresee
from tellmark.detection.matrix import entries_allowed
from tellmark.schemes.base import PoolScheme
from tellmark.text import odds

_NEARLY_ALL = 0.9
SINGLE_WARNING = (
    "The single method bounds the error for each review alone, not for the campaign: among many "
    "reviews, a false flag becomes likely."
)


def share_left(campaign: Campaign) -> float:
    """Of the error budget, from 0 to 1. A pool's is spent in whole entries, so a crumb is none."""
    alpha, layers = _promised(campaign), len(campaign.schemes)
    shares = []
    for layer, scheme in enumerate(campaign.schemes):
        spent = spending(campaign, GUARANTEED, layer)
        if isinstance(scheme, PoolScheme):
            shares.append(spent.entries / max(1, entries_allowed(alpha, scheme.size) // layers))
        else:
            shares.append(spent.alpha * layers / alpha)
    return max(0.0, 1 - sum(shares) / layers)


def _promised(campaign: Campaign) -> float:
    """The alpha that reports state."""
    (alpha,) = campaign.db.execute(
        "SELECT coalesce(max(alpha), ?) FROM runs WHERE book = ?",
        (campaign.settings.alpha, GUARANTEED),
    ).fetchone()
    return float(alpha)


def warnings_before(campaign: Campaign, request: Request) -> list[str]:
    """Empty for a routine test. It joins waiting reviews to new copies first, as the test will."""
    alpha = request.checked_alpha(campaign)
    if request.book != GUARANTEED:
        return [SINGLE_WARNING]
    rejoin(campaign)
    promised, warnings = _promised(campaign), []
    if alpha > promised:
        warnings.append(
            f"This test weakens the guarantee for the whole campaign, from {odds(promised)} to "
            f"{odds(alpha)}. Every report will say so, and it cannot be undone."
        )
    pools = [n for n, scheme in enumerate(campaign.schemes) if isinstance(scheme, PoolScheme)]
    if any(_uses_up(campaign, layer, request) for layer in pools):
        warnings.append(
            "This test may use up the error budget. Reviews that arrive later could then be set "
            "aside untested, so import all that you expect first."
        )
    return warnings


def _uses_up(campaign: Campaign, layer: int, request: Request) -> bool:
    exact = request.method == "exact"  # it takes long, and keeps as many entries as it may
    quick = Request(alpha=request.alpha, again=True) if exact else request
    chosen = choose(campaign, layer, quick)
    cost = len(chosen.matrix) if exact else foresee(chosen.matrix, chosen.choice).cost
    return cost >= _NEARLY_ALL * chosen.budget.left > 0
