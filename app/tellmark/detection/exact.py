"""Rao et al.'s problem (1), solved as one mixed-integer program.

With K = |R| - |I| kept reviews, the objective is |I| + K |J| / |W|. Writing |J| in binary makes
the product linear: each bit times K is one bounded variable.
"""

import numpy as np

from tellmark.detection.greedy import Infeasible, greedy
from tellmark.detection.matrix import Budget, Choice, Limits, Matrix, keeping

TIME_LIMIT_SECONDS = 30.0
_OPTIMAL, _INFEASIBLE = 0, 2


def reviews_lost(matrix: Matrix, choice: Choice) -> float:
    """The objective (1a): how many reviews the discards are expected to cost."""
    assert choice.discarded is not None
    reviews, watermarks = map(len, choice.discarded)
    return reviews + watermarks * (matrix.review_count - reviews) / matrix.pool_size


def exact(matrix: Matrix, budget: Budget, limits: Limits, rng: np.random.Generator) -> Choice:
    try:
        candidates = [greedy(matrix, budget, limits, rng)]
    except Infeasible:
        candidates = []
    if len(matrix) <= budget.left:
        return candidates[0]
    status, solved, bound = _solve(matrix, budget.left, limits)
    if status == _INFEASIBLE:
        raise Infeasible
    if solved is not None and len(solved.order) <= budget.left:
        candidates.append(solved)
    if not candidates:
        raise Infeasible("No choice within rho and Omega was found in time; raise one of them.")
    best = min(candidates, key=lambda choice: reviews_lost(matrix, choice))
    assert best.discarded is not None
    if status == _OPTIMAL:
        return keeping(matrix, *best.discarded, "The discards are optimal (gap 0%).")
    gap = max(0.0, 1 - bound / reviews_lost(matrix, best))
    note = (
        f"The search stopped after {TIME_LIMIT_SECONDS:g} seconds, with a gap of {gap:.1%} "
        "to the best possible discards. The guarantee is not affected."
    )
    return keeping(matrix, *best.discarded, note)


def _solve(matrix: Matrix, left: int, limits: Limits) -> tuple[int, Choice | None, float]:
    """The solver's status, its best choice, and its lower bound on (1a)."""
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    reviews, row_of = np.unique(matrix.reviews, return_inverse=True)
    watermarks, column_of = matrix.columns()
    total, bits = matrix.review_count, len(watermarks).bit_length()
    # Past this size a pool orders all choices alike, and a larger weight only costs precision.
    pool = min(matrix.pool_size, total * len(watermarks) + 1)
    sizes = [len(reviews), len(watermarks), bits, bits, len(matrix)]
    drop_row, drop_column, bit, bit_times_kept, kept = np.split(
        np.arange(sum(sizes)), np.cumsum(sizes)[:-1]
    )
    powers = 2.0 ** np.arange(bits)

    totals = np.zeros((4 + bits, sum(sizes)))
    totals[0, kept] = totals[1, drop_row] = totals[2, drop_column] = totals[3, drop_column] = 1
    totals[3, bit] = -powers
    for number, row in enumerate(totals[4:]):  # bit_times_kept >= K when the bit is set
        row[drop_row] = row[bit_times_kept[number]] = -1
        row[bit[number]] = total
    caps = [left, *(np.inf if cap is None else cap for cap in (limits.rho, limits.omega))]
    variables = np.column_stack([kept, drop_row[row_of], drop_column[column_of]]).ravel()
    kept_or_dropped = sparse.csr_array(
        (np.ones(len(variables)), variables, np.arange(0, len(variables) + 1, 3)),
        shape=(len(matrix), sum(sizes)),
    )

    cost, integral, upper = np.zeros(sum(sizes)), np.ones(sum(sizes), int), np.ones(sum(sizes))
    cost[drop_row], cost[bit_times_kept] = pool, powers
    integral[bit_times_kept] = integral[kept] = 0
    upper[bit_times_kept] = total
    result = milp(
        cost,
        integrality=integral,
        bounds=Bounds(0, upper),
        constraints=[
            LinearConstraint(totals, ub=[*caps, *[0] * (1 + bits)]),
            LinearConstraint(kept_or_dropped, lb=1),
        ],
        options={"time_limit": TIME_LIMIT_SECONDS, "mip_rel_gap": 0},
    )
    bound = (result.mip_dual_bound or 0) / matrix.pool_size
    if result.x is None:
        return result.status, None, bound
    dropped = result.x > 0.5
    solved = keeping(matrix, reviews[dropped[drop_row]], watermarks[dropped[drop_column]])
    return result.status, solved, bound
