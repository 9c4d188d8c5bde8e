"""What is left to spend, and what a person should agree to before a test. No mark is consulted."""

from tellmark.detection.consulting import foresee
from tellmark.model.statuses import Book
from tellmark.schemes.base import PoolScheme
from tellmark.steps.detect.choosing import choose
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.detect.ledger import Request, pool_budget, promised_alpha
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import count_instructed_entries, read_spending
from tellmark.text import odds

_NEARLY_ALL = 0.9
SINGLE_WARNING = (
    "The single method bounds the error for each review alone, not for the campaign: among many "
    "reviews, a false flag becomes likely."
)


def share_left(campaign: Campaign) -> float:
    """Of the error budget, from 0 to 1. A pool's is counted in whole entries."""
    alpha, layers = promised_alpha(campaign), len(campaign.schemes)
    shares = []
    for layer, scheme in enumerate(campaign.schemes):
        if isinstance(scheme, PoolScheme):
            budget = pool_budget(campaign, Book.GUARANTEED, layer, alpha)
            shares.append(budget.left / max(1, budget.total))
        else:
            spent = read_spending(campaign, Book.GUARANTEED, layer).alpha
            shares.append(max(0.0, 1 - spent * layers / alpha))
    return sum(shares) / layers


def warnings_before(campaign: Campaign, request: Request) -> list[str]:
    """Empty for a routine test. It joins waiting reviews to new copies first, as the test will."""
    alpha = request.checked_alpha(campaign)
    if request.book is Book.SINGLE:
        return [SINGLE_WARNING]
    rejoin(campaign)
    promised, warnings = promised_alpha(campaign), []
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
    if request.method == "recycle" and not request.again and _is_ample(campaign, layer, request):
        return False
    exact = request.method == "exact"  # it takes long, and keeps as many entries as it may
    quick = Request(alpha=request.alpha, again=True) if exact else request
    chosen = choose(campaign, layer, quick)
    cost = len(chosen.matrix) if exact else foresee(chosen.matrix, chosen.choice).cost
    return cost >= _NEARLY_ALL * chosen.budget.left > 0


def _is_ample(campaign: Campaign, layer: int, request: Request) -> bool:
    """Recycle spends at most half of what is left on entries that are not in the instructed form."""
    left = pool_budget(campaign, request.book, layer, request.checked_alpha(campaign)).left
    return count_instructed_entries(campaign, layer) + left / 2 < _NEARLY_ALL * left
