"""The default method's blind order. docs/methods.md proves the bound."""

import math

import numpy as np

from tellmark.detection.matrix import Bools, Budget, Choice, Floats, Ints, Limits, Matrix

RESERVE_SHARE = 0.1
"""Of the whole budget, kept for entries in the instructed form however many runs there are."""


def ordinariness(
    reviews: Ints, instructed: Bools, families: Ints, commonness: Floats, shared: Bools
) -> Floats:
    """Takes one value per entry of the whole campaign's X, tested or not.

    What was tested before can depend on the marks, and so can a text written under a shared mark.
    Neither may move another entry in the order, so only reviews with a mark of their own are counted.
    """
    counted = ~shared
    _, family = np.unique(families, return_inverse=True)
    other_holders = np.bincount(family, weights=counted)[family] - counted
    review_and_form = 2 * reviews + instructed
    rivals = np.bincount(review_and_form)[review_and_form]
    # The odds that an entry is a person's own words rise with each of these, so they multiply.
    return np.asarray((other_holders + 0.1) * rivals * commonness, dtype=np.float64)


def recycle(matrix: Matrix, budget: Budget, limits: Limits, rng: np.random.Generator) -> Choice:
    ties = rng.random(len(matrix))
    order = np.lexsort((ties, matrix.ordinariness, ~matrix.literal, ~matrix.instructed))
    return Choice(order, budget.left, loose_allowance(budget), refunds=True)


def loose_allowance(budget: Budget) -> int:
    """What one run may spend on entries that are not in the instructed form."""
    reserve = math.ceil(budget.total * RESERVE_SHARE)
    return max(0, min(budget.left // 2, budget.left - reserve))
