"""Exact chances over a uniformly drawn subset."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray


@cache
def hypergeometric_tail(green_used: int, used: int, green: int, size: int) -> float:
    """The chance that `green` of `size` words include at least `green_used` of `used` given ones."""
    ways = sum(
        math.comb(used, hits) * math.comb(size - used, green - hits)
        for hits in range(green_used, min(used, green) + 1)
    )
    return ways / math.comb(size, green)


@cache
def _subsets(count: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Every subset of `count` things as a row of 0 and 1, and its size."""
    members = (np.arange(2**count)[:, None] >> np.arange(count)) & 1
    return members, members.sum(axis=1)


def subset_sum_tail(values: NDArray[np.int64], chosen: NDArray[np.bool_]) -> float:
    """The share of all subsets of this size whose sum is at least that of the chosen one.

    It pairs the subsets of the two halves. The values are whole numbers, so ties are exact.
    """
    half, size, target = len(values) // 2, int(chosen.sum()), int(values[chosen].sum())
    # Adding `step` for each member sorts the sums by subset size first.
    step = 4 * int(np.abs(values).sum()) + 2
    left_members, left_sizes = _subsets(half)
    right_members, right_sizes = _subsets(len(values) - half)
    right = np.sort(right_members @ values[half:] + step * right_sizes)
    wanted = step * (size - left_sizes)
    first = np.searchsorted(right, wanted + target - left_members @ values[:half])
    end = np.searchsorted(right, wanted + step // 2)
    return int((end - first).sum()) / math.comb(len(values), size)


def z_score(green: float, total: float, share: float) -> float:
    """Liu et al.'s score, which treats words as independent."""
    return (green - share * total) / math.sqrt(share * (1 - share) * total) if total else 0.0
