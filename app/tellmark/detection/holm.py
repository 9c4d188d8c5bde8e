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
    reached: Bools
    """False for a review that the budget did not allow testing."""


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
    everyone = np.ones(count, dtype=np.bool_)
    if passes.all():
        return Stepped(everyone, allowed, 0.0, everyone)
    threshold = float(levels[passes.argmin()])
    return Stepped(p_values <= threshold, threshold, allowed, everyone)


def seated_holm(p_values: Floats, promises: Floats, allowed: float, smallest_p: float) -> Stepped:
    """Holm's method on the reviews that show promise.

    Where an equal level would be too small for any review to pass, the allowance buys seats at
    `smallest_p` each. The most promising reviews sit first, and each flag frees its seat.
    """
    queue = np.argsort(-promises, kind="stable")[: np.count_nonzero(promises)]
    hits, reached = np.zeros(len(p_values), np.bool_), np.ones(len(p_values), np.bool_)
    if smallest_p <= allowed < smallest_p * len(queue):
        passes = p_values[queue] <= smallest_p
        # Just past the review that keeps the last seat.
        end = int(np.searchsorted(np.cumsum(~passes), int(allowed / smallest_p))) + 1
        hits[queue[:end]] = passes[:end]
        if end <= len(queue):
            reached[queue[end:]] = False
            return Stepped(hits, smallest_p, allowed, reached)
        queue = queue[~passes]
    rest = holm(p_values[queue], allowed)
    hits[queue] = rest.hits
    return Stepped(hits, rest.threshold, rest.cost, reached)
