"""The bound, by counting every possible draw of the marks and by simulation."""

from itertools import product

import numpy as np
import pytest

from detection.cases import matrix_of, random_rows, run
from tellmark.detection.holm import holm

BOUNDED = ["recycle", "greedy", "bonferroni"]


@pytest.mark.parametrize("method", BOUNDED)
@pytest.mark.parametrize("seed", range(4))
def test_every_draw_of_three_humans_marks_among_model_reviews(method, seed):
    rng = np.random.default_rng(seed)
    pool, budget = 7, 3
    model_marks = rng.integers(pool, size=4).tolist()
    models = [
        row | {mark: True}
        for row, mark in zip(random_rows(rng, 4, pool, 0.15), model_marks, strict=True)
    ]
    matrix = matrix_of(random_rows(rng, 3, pool, 0.4) + models, pool)
    draws = list(product(range(pool), repeat=3))
    wrong = sum(
        (run(method, matrix, [*draw, *model_marks], budget).hits < 3).any() for draw in draws
    )
    assert wrong / len(draws) <= budget / pool
    path = run(method, matrix, [-1, -1, -1, *model_marks], budget).tested
    counts = np.bincount(matrix.reviews[path], minlength=3)[:3]
    assert wrong / len(draws) == pytest.approx(1 - np.prod(1 - counts / pool))


@pytest.mark.parametrize("seed", range(40))
def test_under_shared_marks_models_only_shorten_the_humans_path(seed):
    """Over several runs, whatever co-reviewers' models write. This is what the proof needs."""
    rng = np.random.default_rng(seed)
    pool, total = 30, 14
    # One human a run leaves no tie between humans to break.
    weeks = [random_rows(rng, 1, pool, 0.12) for _ in range(5)]

    def tested_human_entries(models_per_week):
        left, tested = total, set()
        for week, humans in enumerate(weeks):
            marks = rng.integers(pool, size=models_per_week).tolist()
            models = random_rows(rng, models_per_week, pool, 0.08)
            models = [
                row | ({mark: bool(rng.integers(2))} if rng.integers(3) else {})
                for row, mark in zip(models, marks, strict=True)
            ]
            matrix = matrix_of(humans + models, pool, shared=True)
            outcome = run("recycle", matrix, [-1, *marks], left, total)
            left -= outcome.cost
            tested |= {(week, j) for j in matrix.watermarks[outcome.tested & (matrix.reviews == 0)]}
        return tested

    alone = tested_human_entries(0)
    assert len(alone) <= total
    assert all(tested_human_entries(3) <= alone for _ in range(5))


@pytest.mark.parametrize("method", BOUNDED)
def test_simulated_rate_with_humans_who_list_many_entries(method):
    rng = np.random.default_rng(1)
    pool, budget, trials = 200, 20, 600
    humans = [*random_rows(rng, 15, pool, 0.01), dict.fromkeys(range(pool), True)]
    matrix = matrix_of(humans, pool)
    wrong = sum(
        len(run(method, matrix, rng.integers(pool, size=16), budget).hits) > 0
        for _ in range(trials)
    )
    assert wrong / trials <= 0.1 + 3 * (0.1 * 0.9 / trials) ** 0.5


def test_true_hits_cost_nothing_under_recycle_but_use_up_greedy():
    matrix = matrix_of([{mark: True} for mark in range(500)], 1000)
    outcome = run("recycle", matrix, range(500), left=1)
    assert (len(outcome.hits), outcome.cost) == (500, 0)
    assert len(run("greedy", matrix, range(500), left=1).hits) == 1


def test_loose_entries_take_at_most_half_and_never_the_reserve():
    matrix = matrix_of([{mark: False} for mark in range(500)], 1000)
    assert run("recycle", matrix, [-1] * 500, left=100).cost == 50
    assert run("recycle", matrix, [-1] * 500, left=12, total=100).cost == 2


def test_holm_steps_down_and_refunds_flags():
    stepped = holm(np.array([0.5, 0.0024, 0.0033, 0.0051]), 0.01)
    assert stepped.hits.tolist() == [False, True, True, False]
    assert (stepped.levels[0], stepped.cost) == (0.005, 0.01)
    assert holm(np.array([1e-9]), 0.01).cost == 0
