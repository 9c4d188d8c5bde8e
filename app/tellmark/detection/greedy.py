"""Rao et al.'s Algorithm 3, in time proportional to the entries of X."""

import heapq

import numpy as np

from tellmark.detection.matrix import Budget, Choice, Ints, Limits, Matrix, ints, keeping
from tellmark.errors import TellmarkError


class Infeasible(TellmarkError):
    def __init__(
        self,
        message: str = "The combination of rho and Omega is infeasible: too few reviews and "
        "watermarks may be discarded to keep within alpha; raise one of them.",
    ) -> None:
        super().__init__(message)


class _Lines:
    """The rows or the columns of X, with the fullest one at hand."""

    def __init__(self, own: Ints, crossing: Ints, tie_breaks: Ints) -> None:
        sums = np.bincount(own, minlength=len(tie_breaks))
        self.sums: list[int] = sums.tolist()
        self.discarded: list[int] = []
        self._starts = np.concatenate(([0], np.cumsum(sums))).tolist()
        self._crossing = crossing[np.argsort(own, kind="stable")].tolist()
        self._heap = [
            (-total, tie, line)
            for line, (total, tie) in enumerate(zip(self.sums, tie_breaks.tolist(), strict=True))
            if total
        ]
        heapq.heapify(self._heap)

    def fullest(self) -> int:
        while True:
            stale, tie, line = self._heap[0]
            if -stale == self.sums[line]:
                return line
            heapq.heapreplace(self._heap, (-self.sums[line], tie, line))

    def discard(self, line: int, others: "_Lines") -> int:
        """Returns how many entries went with it."""
        for other in self._crossing[self._starts[line] : self._starts[line + 1]]:
            if others.sums[other]:
                others.sums[other] -= 1
        removed, self.sums[line] = self.sums[line], 0
        self.discarded.append(line)
        return removed


def greedy(matrix: Matrix, budget: Budget, limits: Limits, rng: np.random.Generator) -> Choice:
    watermarks, column_of = matrix.columns()
    rows = _Lines(matrix.reviews, column_of, rng.permutation(matrix.review_count))
    columns = _Lines(column_of, matrix.reviews, rng.permutation(len(watermarks)))
    rho = matrix.review_count if limits.rho is None else limits.rho
    omega = matrix.pool_size if limits.omega is None else limits.omega
    remaining = len(matrix)
    while remaining > budget.left:
        may_drop_review, may_drop_watermark = (
            len(rows.discarded) < rho,
            len(columns.discarded) < omega,
        )
        if not (may_drop_review or may_drop_watermark):
            raise Infeasible
        row, column = rows.fullest(), columns.fullest()
        watermarks_left = matrix.pool_size - len(columns.discarded)
        reviews_left = matrix.review_count - len(rows.discarded)
        review_is_cheaper = watermarks_left * columns.sums[column] < reviews_left * rows.sums[row]
        # The paper's line 11 ends in |J| >= Omega, a slip for |I| >= rho.
        if (review_is_cheaper and may_drop_review) or not may_drop_watermark:
            remaining -= rows.discard(row, columns)
        else:
            remaining -= columns.discard(column, rows)
    return keeping(matrix, ints(rows.discarded), watermarks[ints(columns.discarded)])
