"""Spends the budget on p-values, for the schemes that have no matrix."""

from dataclasses import dataclass

import numpy as np

from tellmark.detection.matrix import Bools, Floats

_LATER_REVIEWS = 10


@dataclass(frozen=True)
class Stepped:
    hits: Bools
    threshold: float
    """The level that the last review was tested at."""
    cost: float


def allowance(left: float, offered: int, offered_before: int) -> float:
    """A run's share of what is left: at most half, and less for a small run late in a campaign.

    What is left then falls like 1/reviews, where halving would exhaust it in a few weeks.
    """
    return left * offered / (offered + max(offered, offered_before + _LATER_REVIEWS))


def holm(p_values: Floats, allowed: float) -> Stepped:
    """Tests each review at an equal level; a flag's refund raises the level for the others."""
    count = len(p_values)
    levels = allowed / np.arange(count, 0, -1)
    passes = np.sort(p_values) <= levels
    if passes.all():
        return Stepped(np.ones(count, dtype=np.bool_), allowed, 0.0)
    threshold = float(levels[passes.argmin()])
    return Stepped(p_values <= threshold, threshold, allowed)
