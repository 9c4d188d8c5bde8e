"""Spends the budget on p-values, for the schemes that have no matrix. See docs/in-context.md."""

import math
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from tellmark.detection.matrix import Bools, Floats

MOST_REVIEWS = 1_000_000
_HEAD_START = 3
SEAT_RESERVE = 0.25
_SEATING = ((SEAT_RESERVE, 400), (SEAT_RESERVE / 2, 30), (0.0, 20))
"""For each grade of promise: the share of seats kept from it, and it takes one in so many of the rest."""


@dataclass(frozen=True)
class Stepped:
    hits: Bools
    levels: Floats
    """What each review was tested at; 0 where the budget did not allow a test."""
    cost: float
    refunded: float


def _unplanned(offered: int) -> float:
    """The share of alpha that is kept for the reviews after the first so many."""
    planned = math.log1p(offered / _HEAD_START) / math.log1p(MOST_REVIEWS / _HEAD_START)
    return max(0.0, 1 - planned)


def allowance(alpha: float, left: float, offered: int, offered_before: int) -> float:
    """What a run may spend. The mth review brings about alpha/13m, whether alone or in a batch."""
    before, after = _unplanned(offered_before), _unplanned(offered_before + offered)
    return min(alpha, left / before) * (before - after) if before else 0.0


def holm(p_values: Floats, allowed: float) -> Stepped:
    """Tests each review at an equal level; a flag's refund raises the level for the others."""
    count = len(p_values)
    levels = allowed / np.arange(count, 0, -1)
    passes = np.sort(p_values) <= levels
    if passes.all():
        return Stepped(passes, np.full(count, allowed), 0.0, allowed if count else 0.0)
    level = float(levels[passes.argmin()])
    return Stepped(p_values <= level, np.full(count, level), allowed, 0.0)


def seated(
    p_values: Floats,
    promises: Floats,
    grades: tuple[float, float],
    alpha: float,
    left: float,
    seat: float,
) -> Stepped:
    """For a scheme with so few keys that an equal share would be below its smallest p-value.

    The budget is seats of that size, kept from run to run. The most promising reviews sit first. A
    flag frees its seats and a miss keeps them. `grades` are the promises that earn more seats.
    """
    free, total = (math.floor(each / seat + 1e-6) for each in (left, alpha))
    taken, hits = np.zeros(len(p_values)), np.zeros(len(p_values), np.bool_)
    for review in np.argsort(-promises, kind="stable").tolist():
        kept, one_in = _SEATING[bisect_right(grades, promises[review])]
        seats = math.ceil(max(0, free - int(kept * total)) / one_in)
        taken[review], hits[review] = seats, round(p_values[review] / seat) <= seats
        free -= 0 if hits[review] else seats
    levels = taken * seat
    return Stepped(hits, levels, float(levels[~hits].sum()), float(levels[hits].sum()))
