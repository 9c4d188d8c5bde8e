"""What is left to spend, and what a person should agree to before a test. No mark is consulted."""

from collections.abc import Sequence

from tellmark.detection.consulting import foresee
from tellmark.detection.recycle import loose_allowance
from tellmark.model.ledger import Spending
from tellmark.model.statuses import Book
from tellmark.schemes.base import PoolScheme
from tellmark.steps.detect.choosing import choose
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.detect.ledger import (
    FOR_GOOD,
    Request,
    condition_warning,
    new_conditions,
    pool_budget,
    promised_alpha,
)
from tellmark.steps.planning import roughly, usable_alpha
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import count_waiting_entries, has_set_aside, read_spending
from tellmark.text import counted, odds

_NEARLY_ALL = 0.9
SINGLE_WARNING = (
    "The single method bounds the error for each review alone, not for the campaign: among many "
    "reviews, a false flag becomes likely."
)


def share_left(campaign: Campaign) -> float:
    """Of the budget of the layer that has least, from 0 to 1. A pool's is in whole entries."""
    alpha, layers = promised_alpha(campaign), len(campaign.schemes)
    shares = []
    for layer, scheme in enumerate(campaign.schemes):
        if isinstance(scheme, PoolScheme):
            budget = pool_budget(campaign, Book.GUARANTEED, layer, alpha)
            shares.append(budget.left / max(1, budget.total))
        else:
            spent = read_spending(campaign, Book.GUARANTEED, layer).alpha
            shares.append(max(0.0, 1 - spent * layers / alpha))
    return min(shares)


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
            f"{odds(alpha)}. {FOR_GOOD}"
        )
    warnings += map(condition_warning, new_conditions(campaign, request))
    pools = [n for n, scheme in enumerate(campaign.schemes) if isinstance(scheme, PoolScheme)]
    costs = (_cost_in_power(campaign, layer, request) for layer in pools)
    return warnings + list(dict.fromkeys(filter(None, costs)))


def _cost_in_power(campaign: Campaign, layer: int, request: Request) -> str | None:
    budget = pool_budget(campaign, request.book, layer, request.checked_alpha(campaign))
    instructed, loose = count_waiting_entries(campaign, layer)
    if request.method == "recycle" and not request.again:
        cost = instructed + min(loose, loose_allowance(budget))
    elif request.method == "exact":  # it takes long, and keeps as many entries as it may
        cost = len(choose(campaign, layer, Request(alpha=request.alpha, again=True)).matrix)
    else:
        chosen = choose(campaign, layer, request)
        cost = foresee(chosen.matrix, chosen.choice).cost
    if cost >= _NEARLY_ALL * budget.left > 0:
        return (
            "This test may use up the error budget. Reviews that arrive later could then be set "
            "aside untested, so import all that you expect first."
        )
    is_first_time = not has_set_aside(campaign, layer)
    if request.method == "recycle" and loose > loose_allowance(budget) and is_first_time:
        return (
            "These reviews hold more possible watermarks than the error budget can check, so some "
            "may be set aside. Those that use a watermark as the hidden line asks are tested first."
        )
    return None


def outlook(campaign: Campaign, request: Request, costs: Sequence[Spending]) -> str:
    """After a run with these costs: how long the budget will last, once half of it is gone."""
    if request.book is Book.SINGLE:
        return ""
    share, lasts = request.checked_alpha(campaign) / len(campaign.schemes), []
    for layer, (scheme, cost) in enumerate(zip(campaign.schemes, costs, strict=True)):
        before = read_spending(campaign, Book.GUARANTEED, layer)
        spent, usable = before.alpha + cost.alpha, usable_alpha(scheme, share)
        if usable is not None and spent > usable / 2:
            lasts.append(round((before.reviews + cost.reviews) * max(0, usable - spent) / spent))
    if not lasts:
        return ""
    state = (
        f"At this rate the error budget lasts for about {counted(roughly(min(lasts)), 'more review')}"
        if min(lasts)
        else "The error budget is nearly or wholly used up"
    )
    return (
        f"{state}; from then on, reviews that hold a possible watermark may be set aside. "
        "Start a new campaign for new manuscripts."
    )
