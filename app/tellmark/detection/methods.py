"""Every method, by name. None is given the marks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tellmark.detection.exact import exact
from tellmark.detection.greedy import greedy
from tellmark.detection.matrix import Budget, Choice, Limits, Matrix
from tellmark.detection.recycle import recycle
from tellmark.detection.thresholds import bonferroni, single


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    explanation: str
    choose: Callable[[Matrix, Budget, Limits, np.random.Generator], Choice]
    takes_limits: bool = False
    bounds_campaign: bool = True
    covers_shared_marks: bool = False


METHODS = {
    method.name: method
    for method in (
        Method(
            "recycle",
            "Recycle (recommended)",
            "Tests the likeliest marks first. A true find costs nothing, so it catches the most.",
            recycle,
            covers_shared_marks=True,
        ),
        Method(
            "greedy",
            "Greedy (Rao et al.)",
            "Discards the busiest reviews and watermarks until the rest fit the budget. "
            "It can use up the whole budget in one run.",
            greedy,
            takes_limits=True,
        ),
        Method(
            "exact",
            "Exact (Rao et al.)",
            "As greedy, with the fewest discards possible. It can take half a minute.",
            exact,
            takes_limits=True,
        ),
        Method(
            "bonferroni",
            "Bonferroni",
            "Splits the budget evenly among the reviews. With many reviews it flags nothing.",
            bonferroni,
        ),
        Method(
            "single",
            "Single review (no campaign guarantee)",
            "Bounds the error for each review alone, not for the campaign: with many reviews, "
            "false flags become likely.",
            single,
            bounds_campaign=False,
        ),
    )
}
