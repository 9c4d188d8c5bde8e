"""The one place where entries of X meet the marks."""

from dataclasses import dataclass

import numpy as np

from tellmark.detection.matrix import Bools, Choice, Ints, Matrix, ints

NO_MARK = -1


@dataclass(frozen=True)
class Outcome:
    tested: Bools
    """One value per entry."""
    hits: Ints
    """The reviews found to hold their own mark."""
    cost: int
    """Entries paid for, after refunds."""
    refunded: int
    discarded_reviews: Ints
    discarded_watermarks: Ints


def consult(matrix: Matrix, choice: Choice, marks: Ints) -> Outcome:
    """Walks the chosen entries. `marks` holds each review's own watermark."""
    order = choice.order
    reviews = matrix.reviews[order]
    steps = zip(
        order.tolist(),
        reviews.tolist(),
        (~matrix.instructed[order]).tolist(),
        (matrix.watermarks[order] == marks[reviews]).tolist(),
        strict=True,
    )
    tested = np.zeros(len(matrix), dtype=np.bool_)
    hits: set[int] = set()
    paid: dict[int, tuple[int, int]] = {}
    cost = loose_cost = 0
    for entry, review, loose, is_own in steps:
        if choice.refunds and review in hits:
            continue
        # Stopping, and never skipping ahead, keeps the tested entries a prefix of the order.
        if cost >= choice.allowance or loose_cost + loose > choice.loose_allowance:
            break
        tested[entry] = True
        review_cost, review_loose_cost = paid.get(review, (0, 0))
        if is_own:
            hits.add(review)
        if is_own and choice.refunds:
            cost, loose_cost = cost - review_cost, loose_cost - review_loose_cost
        else:
            paid[review] = review_cost + 1, review_loose_cost + loose
            cost, loose_cost = cost + 1, loose_cost + loose
    discarded = choice.discarded or (
        np.setdiff1d(matrix.reviews, matrix.reviews[tested]),
        np.setdiff1d(matrix.watermarks, matrix.watermarks[tested]),
    )
    return Outcome(tested, ints(sorted(hits)), cost, int(tested.sum()) - cost, *discarded)


def foresee(matrix: Matrix, choice: Choice) -> Outcome:
    """What would be tested if no review held its mark. It is free: no mark is consulted."""
    return consult(matrix, choice, np.full(matrix.review_count, NO_MARK))
