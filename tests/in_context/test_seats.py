"""The budget of the scored schemes, over many runs."""

import numpy as np
import pytest

from in_context.samples import REVIEW, following, scheme, score, seeded_key
from tellmark.detection.holm import MOST_REVIEWS, allowance, seated
from tellmark.inputs.values import Batch, KeyRow, ReviewRow
from tellmark.model.settings import Settings
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.keys import import_keys

KEYS = 400


def test_the_best_key_gives_exactly_the_smallest_p():
    key = seeded_key("initials")
    assert (
        score("initials", following("initials", key), key).p_value == scheme("initials").smallest_p
    )


def levels_in_runs(p_values, promises, runs, alpha):
    left, levels = alpha, np.zeros(len(p_values))
    for run in np.unique(runs):
        here = runs == run
        stepped = seated(p_values[here], promises[here], (2, 3), alpha, left, 1 / KEYS)
        left, levels[here] = left - stepped.cost, stepped.levels
    return levels


@pytest.mark.parametrize("seed", range(60))
def test_no_other_review_can_raise_a_humans_level(seed):
    rng = np.random.default_rng(seed)
    humans, alpha = rng.integers(1, 60), rng.uniform(0.01, 0.6)
    promises, runs = rng.uniform(1, 4, humans), rng.integers(0, 6, humans)
    alone = levels_in_runs(np.ones(humans), promises, runs, alpha)
    assert 0 < alone.sum() <= alpha
    for others in (1, 5, 40):
        among = levels_in_runs(
            np.concatenate([np.ones(humans), rng.integers(1, 8, others) / KEYS]),
            np.concatenate([promises, rng.uniform(1, 5, others)]),
            np.concatenate([runs, rng.integers(0, 6, others)]),
            alpha,
        )
        assert (among[:humans] <= alone).all()


def test_a_flag_frees_its_seat_and_a_miss_keeps_it():
    p_values = np.array([0.01, 0.5, 0.01, 0.01, 0.5, 0.01])
    stepped = seated(p_values, np.array([6.0, 5, 4, 3, 2, 1]), (0, 1), 0.025, 0.025, 0.01)
    assert np.flatnonzero(stepped.hits).tolist() == [0, 2, 3]
    assert np.flatnonzero(stepped.levels == 0).tolist() == [5]
    assert (stepped.cost, stepped.refunded) == pytest.approx((0.02, 0.03))


def test_misses_of_lesser_promise_leave_seats_for_the_greatest():
    drained = seated(np.ones(999), np.linspace(1, 2.9, 999), (2, 3), 0.5, 0.5, 1 / KEYS)
    left = 0.5 - drained.cost
    assert seated(np.array([1 / KEYS]), np.array([3.0]), (2, 3), 0.5, left, 1 / KEYS).hits.all()


def test_the_allowance_is_the_same_singly_as_in_a_batch_and_never_passes_alpha():
    left = 0.001
    for before in range(3_000):
        left -= allowance(0.001, left, 1, before)
    assert 0.001 - left == pytest.approx(allowance(0.001, 0.001, 3_000, 0))
    assert allowance(0.001, left, 2 * MOST_REVIEWS, 3_000) == pytest.approx(left)
    assert allowance(0.001, 0.001, 1, MOST_REVIEWS) == 0


def arriving_singly(tmp_path, name, alpha, write, count):
    keys = [seeded_key(name, seed) for seed in range(count)]
    with create_campaign(tmp_path / "c", Settings((name,), alpha=alpha)) as campaign:
        import_keys(campaign, [KeyRow(str(n), "a", key) for n, key in enumerate(keys)])
        rows = (ReviewRow(str(n), "a", write(n, key)) for n, key in enumerate(keys))
        return [detect(campaign, Batch([row])).results[0].status for row in rows]


@pytest.mark.parametrize("name", ["initials", "lexical", "acrostic"])
def test_followers_that_come_late_and_singly_are_flagged(tmp_path, name):
    def write(n, key):
        return following(name, key) if n >= 60 else REVIEW

    assert arriving_singly(tmp_path, name, 0.001, write, 64) == ["not_found"] * 60 + ["flagged"] * 4


def test_a_review_that_finds_no_seat_is_set_aside(tmp_path):
    def write(n, key):
        return following("initials", key if n == 2 else seeded_key("initials", 99))

    statuses = arriving_singly(tmp_path, "initials", 2.1 / 184_756, write, 3)
    assert statuses == ["not_found", "not_found", "set_aside"]


def test_an_acrostic_too_short_for_its_level_is_set_aside(tmp_path):
    def write(n, key):
        return " ".join(f"{letter}ome point is made here." for letter in key[: 5 + 15 * n])

    assert arriving_singly(tmp_path, "acrostic", 1e-6, write, 2) == ["set_aside", "flagged"]
