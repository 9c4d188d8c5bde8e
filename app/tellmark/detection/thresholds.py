"""Rao et al.'s Algorithm 1, alone and with Bonferroni's correction."""

import numpy as np

from tellmark.detection.matrix import Budget, Choice, Limits, Matrix, ints, keeping


def _at_most(matrix: Matrix, k: int, note: str = "") -> Choice:
    return keeping(matrix, np.flatnonzero(matrix.row_sums() > k), ints(), note)


def single(matrix: Matrix, budget: Budget, limits: Limits, rng: np.random.Generator) -> Choice:
    return _at_most(matrix, budget.total)


def bonferroni(matrix: Matrix, budget: Budget, limits: Limits, rng: np.random.Generator) -> Choice:
    k = budget.left // max(1, matrix.review_count)
    note = "" if k else "With this many reviews, Bonferroni's correction can flag none of them."
    return _at_most(matrix, k, note)
