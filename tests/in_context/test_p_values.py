"""Each p-value is valid over the random key, for a text held fixed."""

from itertools import combinations, product

import numpy as np
import pytest

from in_context.constructed import OPENERS
from in_context.samples import REVIEW, SCORED, following, scheme, score, seeded_key, writer
from tellmark.detection.holm import allowance
from tellmark.schemes.in_context.alignment import _edit_distances, likelihood_ratios
from tellmark.schemes.in_context.lexical import Lexical
from tellmark.schemes.in_context.tails import subset_sum_tail

LEVELS = np.array([0.5, 0.1, 0.03, 0.01, 0.001])
AWKWARD = {
    "one word": "The " + "delineate " * 300,
    "one initial": "The same start again. " * 80,
    "alphabet": " ".join(f"{word} the study chiefly holds." for word in OPENERS.values()) * 4,
    "half the vocabulary": "The " + " and the ".join(scheme("lexical").pool["words"][::2]),
}


@pytest.mark.parametrize("seed", range(20))
def test_subset_sums_are_counted_exactly_with_ties(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(2, 12))
    values = rng.integers(-3, 4, count) * rng.choice([0, 1, 10**6], count)
    chosen = rng.permutation(count) < rng.integers(1, count)
    sums = [sum(subset) for subset in combinations(values.tolist(), chosen.sum())]
    assert subset_sum_tail(values, chosen) == np.mean(np.array(sums) >= values[chosen].sum())


def test_the_lexical_p_value_is_exact_over_every_key():
    words = [line.split()[0] for line in scheme("lexical").pool["words"][:12]]
    small = Lexical({"words": words, "green": ["4"]})
    text = "the and of " * 20 + " ".join(words[:5] + words[:1] * 30)
    keys = [", ".join(key) for key in combinations(words, 4)]
    p_values = np.array([result.p_value for result in small.score([text] * len(keys), keys)])
    assert len(set(p_values)) == 5
    for p in set(p_values):
        assert np.mean(p_values <= p) == pytest.approx(p)


@pytest.mark.parametrize("text", [b"", b"A", b"AAAAAAAAAAAA", b"ABCABCABCABC", b"ABQCB", b"CABBAC"])
def test_the_acrostic_ratio_averages_at_most_one_over_every_key(text):
    keys = np.array(list(product(b"ABC", repeat=8)), dtype=np.uint8)
    ratios = likelihood_ratios([text] * len(keys), keys, 3)
    assert ratios.mean() <= 1 + 1e-12
    if len(text) > 8:
        assert ratios.mean() > 0.9
    for level in LEVELS:
        assert np.mean(1 / ratios <= level) <= level


@pytest.mark.parametrize("name", SCORED)
@pytest.mark.parametrize("kind", [*AWKWARD, "another key"])
def test_random_keys_rarely_fit_an_awkward_text(name, kind):
    text = AWKWARD.get(kind) or following(name, seeded_key(name, -1))
    keys = [seeded_key(name, seed) for seed in range(2, 502)]
    results = scheme(name).score([text] * len(keys), keys)
    p_values = np.array([result.p_value for result in results])
    counts = (p_values[:, None] <= LEVELS).sum(axis=0)
    assert (counts <= len(keys) * LEVELS + 4 * np.sqrt(len(keys) * LEVELS)).all()
    # What is decided before the test may not depend on the key.
    assert len({(result.unfit, result.promise) for result in results}) == 1


@pytest.mark.parametrize("name", SCORED)
def test_a_score_does_not_depend_on_its_neighbours(name):
    keys = [seeded_key(name, seed) for seed in range(300)]
    kinds = [following(name, keys[0]), "", "Abcd", REVIEW, "é\x00\ud800", *AWKWARD.values()][:8]
    texts = [kinds[number % len(kinds)] for number in range(len(keys))]
    together = scheme(name).score(texts, keys)
    for number in (*range(9), 255, 256, 299):
        assert together[number] == score(name, texts[number], keys[number])
    assert scheme(name).score([], []) == []


@pytest.mark.parametrize("name", SCORED)
def test_a_faithful_text_scores_high_and_no_lower_than_the_floor(name):
    key = seeded_key(name)
    result = score(name, following(name, key), key)
    assert scheme(name).smallest_p <= result.p_value < 1e-5
    assert result.paper_score > 5


def test_an_acrostic_with_two_skips_and_two_extras_passes_among_a_thousand():
    keys = [seeded_key("acrostic", seed) for seed in range(200)]
    constructed = writer()
    texts = [constructed.acrostic_with_slips(REVIEW, key) for key in keys]
    worst = max(result.p_value for result in scheme("acrostic").score(texts, keys))
    assert worst < allowance(0.001 / 2, 0.001 / 2, 1_000, 0) / 1_000


def test_an_acrostic_survives_a_new_opening_and_moved_paragraphs():
    key = seeded_key("acrostic")
    kept = following("acrostic", key).split(". ")
    text = REVIEW + " " + ". ".join(kept[10:] + kept[2:10])
    assert score("acrostic", text, key).p_value < 1e-9


def test_edit_distances():
    first, second = (np.frombuffer(word, np.uint8)[:, None] for word in (b"ABCDEF", b"ACDEFX"))
    assert _edit_distances(first, second)[:, 0].tolist() == [0, 0, 1, 2, 2, 2, 2]
