"""The step that lets `initials` flag among more reviews than it has keys to spare."""

import numpy as np
import pytest

from in_context.samples import following, scheme, score, seeded_key
from tellmark.detection.holm import seated_holm


def test_the_best_key_gives_exactly_the_smallest_p():
    key = seeded_key("initials")
    assert (
        score("initials", following("initials", key), key).p_value == scheme("initials").smallest_p
    )


@pytest.mark.parametrize("seed", range(60))
def test_humans_are_tested_at_no_more_than_the_allowance_in_all(seed):
    """Finds each human's level by trying its every p-value, against the worst other reviews."""
    rng, keys = np.random.default_rng(seed), 40
    humans, models = rng.integers(1, 9), rng.integers(0, 12)
    allowed = rng.uniform(0.01, 0.3)
    own_promises = rng.integers(0, 4, humans)
    levels = np.zeros(humans)
    for trial in range(3):
        promises = np.concatenate([own_promises, rng.integers(0, 5, models)]).astype(float)
        others = rng.integers(1, 1 + 4**trial, models) / keys
        for human in range(humans):
            for rank in range(1, int(allowed * keys) + 2):
                p_values = np.concatenate([np.ones(humans), others])
                p_values[human] = rank / keys
                if seated_holm(p_values, promises, allowed, 1 / keys).hits[human]:
                    levels[human] = max(levels[human], rank / keys)
    assert levels.sum() <= allowed
    assert not levels[own_promises == 0].any()


def test_a_flag_frees_its_seat_and_a_miss_keeps_it():
    p_values = np.array([0.01, 0.5, 0.01, 0.01, 0.5, 0.01, 1.0])
    stepped = seated_holm(p_values, np.array([6.0, 5, 4, 3, 2, 1, 0]), 0.025, 0.01)
    assert np.flatnonzero(stepped.hits).tolist() == [0, 2, 3]
    assert np.flatnonzero(~stepped.reached).tolist() == [5]
    assert stepped.cost == 0.025
