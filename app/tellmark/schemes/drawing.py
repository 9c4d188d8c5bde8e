"""Exactly uniform draws from a source of bits.

Marks can be derived again from a campaign's secret, so the way that bits become a mark must never
change. `random`'s own `randrange` and `sample` make no such promise.
"""

import secrets
from collections.abc import Sequence
from typing import Protocol


class Bits(Protocol):
    """Such as a `random.Random`."""

    def getrandbits(self, k: int, /) -> int: ...


SYSTEM_BITS: Bits = secrets.SystemRandom()


def uniform_below(rng: Bits, count: int) -> int:
    """Draws again until the number is in range, since a remainder would favour the small ones."""
    while (number := rng.getrandbits(count.bit_length())) >= count:
        pass
    return number


def uniform_subset(rng: Bits, choices: Sequence[str], size: int) -> list[str]:
    """In alphabetical order."""
    left = list(choices)
    return sorted(left.pop(uniform_below(rng, len(left))) for _ in range(size))
