from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from detection.cases import matrix_of, random_rows, run
from tellmark.detection.exact import exact, reviews_lost
from tellmark.detection.greedy import Infeasible, greedy
from tellmark.detection.matrix import Budget, Limits, entries_allowed


def algorithm_3(x, budget, rho, omega, row_tie, column_tie):
    """The paper's lines 3 to 15 on a dense matrix, with line 11 corrected."""
    reviews, watermarks = set(range(x.shape[0])), set(range(x.shape[1]))
    dropped_reviews, dropped_watermarks = set(), set()
    while x[np.ix_(sorted(reviews), sorted(watermarks))].sum() > budget:
        row = {i: int(x[i, sorted(watermarks)].sum()) for i in reviews}
        column = {j: int(x[sorted(reviews), j].sum()) for j in watermarks}
        i = max(reviews, key=lambda i: (row[i], -row_tie[i]))
        j = max(watermarks, key=lambda j: (column[j], -column_tie.get(j, 0)))
        if len(dropped_reviews) >= rho and len(dropped_watermarks) >= omega:
            return None
        cheaper = Fraction(len(watermarks), row[i]) < Fraction(len(reviews), column[j])
        if (cheaper and len(dropped_reviews) < rho) or len(dropped_watermarks) >= omega:
            reviews.remove(i)
            dropped_reviews.add(i)
        elif (not cheaper and len(dropped_watermarks) < omega) or len(dropped_reviews) >= rho:
            watermarks.remove(j)
            dropped_watermarks.add(j)
    return dropped_reviews, dropped_watermarks


def dense(matrix):
    x = np.zeros((matrix.review_count, matrix.pool_size), int)
    x[matrix.reviews, matrix.watermarks] = 1
    return x


@pytest.mark.parametrize("seed", range(60))
def test_greedy_is_the_papers_algorithm_3(seed):
    rng = np.random.default_rng(seed)
    reviews, pool = rng.integers(3, 25, 2).tolist()
    matrix = matrix_of(random_rows(rng, reviews, pool, 0.25), pool)
    budget = int(rng.integers(0, 8))
    rho, omega = (reviews, pool) if seed % 2 else rng.integers(0, 10, 2).tolist()
    ties, used = np.random.default_rng(seed), matrix.columns()[0].tolist()
    row_tie = ties.permutation(reviews)
    column_tie = dict(zip(used, ties.permutation(len(used)), strict=True))
    expected = algorithm_3(dense(matrix), budget, rho, omega, row_tie, column_tie)
    arguments = matrix, Budget(budget, budget), Limits(rho, omega), np.random.default_rng(seed)
    if expected is None:
        with pytest.raises(Infeasible, match="infeasible"):
            greedy(*arguments)
    else:
        assert tuple(set(part.tolist()) for part in greedy(*arguments).discarded) == expected


@pytest.mark.parametrize("seed", range(30))
def test_exact_matches_brute_force(seed):
    rng = np.random.default_rng(seed)
    reviews, used, pool = 6, 5, int(rng.choice([5, 8, 40, 10**10]))
    rows = random_rows(rng, reviews, used, 0.45)
    matrix, x = matrix_of(rows, pool), dense(matrix_of(rows, used))
    budget = int(rng.integers(0, 5))
    rho, omega = (reviews, used) if seed % 2 else rng.integers(0, 4, 2).tolist()
    feasible = [
        Fraction(len(i)) + Fraction(len(j) * (reviews - len(i)), pool)
        for i in (i for size in range(rho + 1) for i in combinations(range(reviews), size))
        for j in (j for size in range(omega + 1) for j in combinations(range(used), size))
        if np.delete(np.delete(x, i, 0), j, 1).sum() <= budget
    ]
    arguments = matrix, Budget(budget, budget), Limits(rho, omega), rng
    if not feasible:
        with pytest.raises(Infeasible):
            exact(*arguments)
        return
    choice = exact(*arguments)
    assert len(choice.order) <= budget
    assert reviews_lost(matrix, choice) == pytest.approx(float(min(feasible)), rel=1e-12, abs=0)


def test_single_flags_only_reviews_with_at_most_k_entries():
    rows = [{0: True}, {1: True, 2: False}, {3: True, 4: False, 5: False}]
    assert run("single", matrix_of(rows, 100), [0, 1, 3], left=2).hits.tolist() == [0, 1]


def test_bonferroni_divides_k_among_the_reviews():
    matrix = matrix_of([{0: True}, {1: True, 2: False}, {}], 100)
    assert run("bonferroni", matrix, [0, 1, 3], left=5).hits.tolist() == [0]
    assert run("bonferroni", matrix, [0, 1, 3], left=2).hits.tolist() == []


def test_the_budget_is_rounded_down_exactly():
    assert entries_allowed(0.29, 100) == 29  # 0.29 * 100 is 28.999... in floating point
    assert entries_allowed(0.001, 109_989) == 109
