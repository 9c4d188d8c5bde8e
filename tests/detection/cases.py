"""Small matrices, and runs over them."""

import numpy as np

from tellmark.detection.consulting import consult
from tellmark.detection.matrix import Budget, Limits, Matrix, ints
from tellmark.detection.methods import METHODS
from tellmark.detection.recycle import ordinariness


def matrix_of(rows, pool_size, shared=False):
    """Each row maps its watermarks to whether they are in the instructed form."""
    entries = [(i, j, form) for i, row in enumerate(rows) for j, form in sorted(row.items())]
    reviews, watermarks, instructed = ints(entries).reshape(-1, 3).T
    forms = instructed > 0
    # A distinct commonness for each watermark leaves no tie within a review.
    ordinary = ordinariness(
        reviews, forms, watermarks, 1 + watermarks / 100, np.full(len(entries), shared)
    )
    return Matrix(pool_size, reviews, watermarks, forms, forms, ordinary, len(rows))


def random_rows(rng, reviews, pool_size, density, instructed=0.3):
    weights = rng.random(pool_size) ** 2 * 3 * density
    return [
        {
            int(j): bool(rng.random() < instructed)
            for j in np.flatnonzero(rng.random(pool_size) < weights)
        }
        for _ in range(reviews)
    ]


def run(method, matrix, marks, left, total=None, seed=0):
    budget = Budget(left if total is None else total, left)
    choice = METHODS[method].choose(matrix, budget, Limits(), np.random.default_rng(seed))
    return consult(matrix, choice, ints(marks))
