import random
from collections import Counter
from itertools import product

import pytest

from tellmark.schemes.base import PoolOptions, shipped_list
from tellmark.schemes.citation import Citation
from tellmark.schemes.drawing import uniform_below, uniform_subset
from tellmark.schemes.table import SCHEMES


class Scripted:
    def __init__(self, bits):
        self.bits = iter(bits)

    def getrandbits(self, count):
        return sum(next(self.bits) << place for place in range(count))


def outcomes(draw, length):
    """How many of all the strings of bits give each result."""
    counts = Counter()
    for bits in product((0, 1), repeat=length):
        try:
            counts[draw(Scripted(bits))] += 1
        except RuntimeError:  # it needed more bits
            continue
    return counts


@pytest.mark.parametrize("count", [1, 2, 3, 5, 8, 11])
def test_every_number_is_exactly_as_likely(count):
    counts = outcomes(lambda rng: uniform_below(rng, count), 12)
    assert sorted(counts) == list(range(count))
    assert len(set(counts.values())) == 1


def test_every_subset_is_exactly_as_likely():
    counts = outcomes(lambda rng: tuple(uniform_subset(rng, "abcde", 2)), 12)
    assert len(counts) == 10
    assert len(set(counts.values())) == 1


def test_the_same_bits_always_give_the_same_draw():
    assert uniform_below(Scripted([1, 1, 1, 0, 0, 1]), 5) == 4
    assert uniform_subset(Scripted([1, 1, 0, 1, 0, 0]), "abcde", 2) == ["b", "d"]


@pytest.mark.parametrize("kind", SCHEMES.values())
def test_a_scheme_draws_from_the_given_bits_alone(kind):
    scheme = kind(kind.make_pool(PoolOptions()))
    marks = [scheme.draw(random.Random(seed)) for seed in (1, 1, 2)]
    assert marks[0] == marks[1] != marks[2]
    assert scheme.canonical(marks[0]) == marks[0]


def test_citations_have_rare_whole_surnames_unless_a_number_is_given():
    census = shipped_list("surnames.txt")
    scheme = Citation(Citation.make_pool(PoolOptions()))
    assert scheme.size >= 1_500_000
    assert not {*census[:10_000], "Moralesmartine", "Garcialopez"} & set(scheme.pool["surnames"])
    assert Citation.make_pool(PoolOptions(9_999))["surnames"] == census[:9_999]
