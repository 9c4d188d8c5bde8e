"""Whether numbers could have been drawn uniformly and independently.

Each test gives a proven upper bound on its p-value, so honest draws are almost never refused.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence

LEVEL = 1e-9
_FEW_VALUES = 2 / 3


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _log_tail(count: int, trials: int, chance: float) -> float:
    """Chernoff's bound on `count` or more successes."""
    share = count / trials
    if share <= chance:
        return 0.0
    rest = (trials - count) * math.log((1 - chance) / (1 - share)) if count < trials else 0.0
    return count * math.log(chance / share) + rest


def repeats_too_often(draws: Sequence[Hashable], size: float) -> bool:
    """One value comes too often, or there are too few different ones, for a pool of this size."""
    counts, trials = Counter(draws), len(draws)
    most, distinct = max(counts.values(), default=1), len(counts)
    one_value = _log_choose(trials, most) - (most - 1) * math.log(size) if most > 1 else 0.0
    # With no more values than this in all, each draw had at most distinct/size to be a repeat.
    # A few repeats are let pass: a text and its paraphrase are rightly listed under one mark.
    is_few = 0 < distinct <= _FEW_VALUES * trials
    few_values = _log_tail(trials - distinct, trials, distinct / size) if is_few else 0.0
    return min(one_value, few_values) < math.log(LEVEL)


def is_lopsided(draws: Sequence[int], size: int) -> bool:
    """Too many lie towards one end of range(size)."""
    trials = len(draws)
    for side in (draws, [size - 1 - draw for draw in draws]):
        for count, draw in enumerate(sorted(side), 1):
            if _log_tail(count, trials, (draw + 1) / size) < math.log(LEVEL / trials):
                return True
    return False
