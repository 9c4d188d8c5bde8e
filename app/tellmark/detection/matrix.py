"""X, and the values that pass between choosing and consulting."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]


def ints(values: object = ()) -> Ints:
    return np.array(values, dtype=np.int64)


def entries_allowed(alpha: float, pool_size: int) -> int:
    """alpha |W|, rounded down without floating-point error."""
    return math.floor(Fraction(str(alpha)) * pool_size)


@dataclass(frozen=True)
class Matrix:
    """The entries of X that are 1. Each array has one value per entry."""

    pool_size: int
    reviews: Ints
    """Row numbers, from 0."""
    watermarks: Ints
    instructed: Bools
    literal: Bools
    """The review has the watermark letter for letter, not as a variant."""
    ordinariness: Floats
    """How likely the entry is to be a person's own words; see `recycle.ordinariness`."""
    review_count: int

    def __len__(self) -> int:
        return len(self.reviews)

    def row_sums(self) -> Ints:
        return np.bincount(self.reviews, minlength=self.review_count)

    def columns(self) -> tuple[Ints, Ints]:
        """The watermarks that occur, and each entry's position among them."""
        return np.unique(self.watermarks, return_inverse=True)

    def only(self, entries: Bools) -> Self:
        return replace(
            self,
            reviews=self.reviews[entries],
            watermarks=self.watermarks[entries],
            instructed=self.instructed[entries],
            literal=self.literal[entries],
            ordinariness=self.ordinariness[entries],
        )


@dataclass(frozen=True)
class Budget:
    """Counted in entries of X, each of which costs 1/|W|."""

    total: int
    left: int


@dataclass(frozen=True)
class Limits:
    """The paper's rho and Omega: how many reviews and watermarks may be discarded."""

    rho: int | None = None
    omega: int | None = None


@dataclass(frozen=True)
class Choice:
    """What to test, fixed before any mark is consulted."""

    order: Ints
    """Positions of entries, in the order to test them."""
    allowance: int
    """The walk stops when one more entry would cost more than this."""
    loose_allowance: int
    """The same, for the entries that are not in the instructed form."""
    refunds: bool = False
    discarded: tuple[Ints, Ints] | None = None
    """I and J, where the method names them itself."""
    note: str = ""


def keeping(matrix: Matrix, reviews: Ints, watermarks: Ints, note: str = "") -> Choice:
    """The choice to test everything outside the discarded reviews and watermarks."""
    kept = ~np.isin(matrix.reviews, reviews) & ~np.isin(matrix.watermarks, watermarks)
    cost = int(kept.sum())
    discarded = np.sort(reviews), np.sort(watermarks)
    return Choice(np.flatnonzero(kept), cost, cost, discarded=discarded, note=note)
