"""The two measures of Rao et al., from how many of each copy's sampled reviews had its mark."""

from collections.abc import Sequence
from dataclasses import dataclass

from tellmark.lab.cryptic.settings import REVIEWS

RELIABLE = 8
"""A copy counts as reliably marked from this many of its ten reviews."""


@dataclass(frozen=True)
class Measures:
    overall_success_rate: float
    high_probability_success_rate: float

    @property
    def sentence(self) -> str:
        return (
            f"{self.overall_success_rate:.0%} of the sampled reviews carry their mark, and "
            f"{self.high_probability_success_rate:.0%} of the copies have it in at least "
            f"{RELIABLE} of {REVIEWS}."
        )


def measure(marked: Sequence[int]) -> Measures:
    papers = max(1, len(marked))
    reliable = sum(count >= RELIABLE for count in marked)
    return Measures(sum(marked) / (REVIEWS * papers), reliable / papers)
