"""The default method's blind order. docs/methods.md proves the bound."""

import math

import numpy as np

from tellmark.detection.matrix import Budget, Choice, Limits, Matrix

RESERVE_SHARE = 0.1
"""Of the whole budget, kept for entries in the instructed form however many runs there are."""


def recycle(matrix: Matrix, budget: Budget, limits: Limits, rng: np.random.Generator) -> Choice:
    # A text written under a shared mark can depend on a person's mark, so it must not move
    # anyone else's place in the order: only reviews with a mark of their own are counted.
    counted = ~matrix.mark_is_shared[matrix.reviews]
    _, family = np.unique(matrix.families, return_inverse=True)
    other_holders = np.bincount(family, weights=counted)[family] - counted
    review_and_form = 2 * matrix.reviews + matrix.instructed
    rivals = np.bincount(review_and_form)[review_and_form]
    # The odds that an entry is a person's own words rise with each of these, so they multiply.
    ordinary = (other_holders + 0.1) * rivals * matrix.commonness
    order = np.lexsort((rng.random(len(matrix)), ordinary, ~matrix.literal, ~matrix.instructed))
    reserve = math.ceil(budget.total * RESERVE_SHARE)
    loose = max(0, min(budget.left // 2, budget.left - reserve))
    return Choice(order, budget.left, loose, refunds=True)
