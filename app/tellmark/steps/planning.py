"""What a scheme and an alpha can detect, before any review is in."""

import math
from pathlib import Path

from tellmark.detection.holm import SEAT_RESERVE, allowance
from tellmark.detection.matrix import entries_allowed
from tellmark.detection.recycle import RESERVE_SHARE
from tellmark.errors import TellmarkError
from tellmark.schemes.base import PoolOptions, PoolScheme, Scheme, ScoredScheme
from tellmark.text import counted, odds

_FEW_REVIEWS = 500
_ENDLESS = 1_000_000
_SEATS_A_REVIEW = 0.03  # as measured on human reviews


def check_can_flag(schemes: list[Scheme], alpha: float) -> None:
    for scheme in schemes:
        if isinstance(scheme, PoolScheme):
            needed, cure = len(schemes) / scheme.size, " or use a larger pool"
            able = entries_allowed(alpha, scheme.size) >= len(schemes)
        else:
            assert isinstance(scheme, ScoredScheme)
            first = 1 if scheme.grades else allowance(1, 1, 1, 0)
            needed, cure = scheme.smallest_p * len(schemes) / first, ""
            able = alpha >= needed
        if not able:
            raise TellmarkError(
                f"With alpha {alpha:g} the {scheme.name} scheme could never flag a review; "
                f"raise alpha to at least {needed * 1.05:.2g}{cure}."
            )


def describe_plan(schemes: list[Scheme], alpha: float) -> str:
    sentences = [
        f"The chance of flagging even one human-written review is at most {odds(alpha)} "
        "for the whole campaign."
    ]
    if len(schemes) > 1:
        sentences.append("Each of the two schemes has half of that.")
    for scheme in schemes:
        if isinstance(scheme, PoolScheme):
            sentences.append(
                _describe_pool(scheme, entries_allowed(alpha, scheme.size) // len(schemes))
            )
        else:
            assert isinstance(scheme, ScoredScheme)
            sentences.append(_describe_scored(scheme, alpha / len(schemes)))
    return " ".join(sentences)


def usable_alpha(scheme: Scheme, alpha: float) -> float | None:
    """What can be spent before ordinary reviews are set aside. None if it is spread over all."""
    if isinstance(scheme, PoolScheme):
        return math.floor(entries_allowed(alpha, scheme.size) * (1 - RESERVE_SHARE)) / scheme.size
    assert isinstance(scheme, ScoredScheme)
    return alpha * (1 - SEAT_RESERVE) if scheme.grades else None


def roughly(number: float) -> int:
    """Two figures."""
    return int(float(f"{number:.2g}"))


def _describe_pool(scheme: PoolScheme, budget: int) -> str:
    said = (
        f"The {scheme.name} scheme draws from {counted(scheme.size, 'watermark')}. Reviews sometimes "
        f"hold one that is not theirs by chance; it can check {counted(budget, 'such look-alike')}, "
        "and then sets reviews with one aside untested."
    )
    if scheme.look_alikes is None:
        return f"{said} How soon that is depends on how often your reviewers write these terms."
    every, instructed = scheme.look_alikes
    checks_all = budget * (1 - RESERVE_SHARE) / every if every else _ENDLESS
    flags = budget / instructed if instructed else _ENDLESS
    if flags < _FEW_REVIEWS:
        return (
            f"{said} Real reviews use that up at once, so with this alpha it can flag almost "
            "nothing: choose the citation scheme, or a larger alpha."
        )
    if checks_all >= _ENDLESS:
        return f"{said} Real reviews almost never hold one."
    said += f" With real reviews, expect that after about {counted(roughly(checks_all), 'review')}"
    if checks_all < _FEW_REVIEWS:
        said += f", and then for about {1 - math.exp(-every):.0%} of them"
    if flags < _ENDLESS:
        return (
            f"{said}. It stops flagging after about {counted(roughly(flags), 'review')}, or about "
            f"{roughly(budget / scheme.near_misses):,} written by models, whichever comes first."
        )
    return f"{said}. Even then, it flags those that follow the hidden line."


def _describe_scored(scheme: ScoredScheme, alpha: float) -> str:
    said = f"The {scheme.name} scheme flags a long enough review that follows its key closely"
    if usable := usable_alpha(scheme, alpha):
        lasts = counted(roughly(usable / scheme.smallest_p / _SEATS_A_REVIEW), "review")
        return f"{said}. After about {lasts}, it starts to set a few aside untested."
    return f"{said}, whether reviews come singly or together."


def pool_options(
    schemes: tuple[str, ...],
    surnames: int | None = None,
    years: tuple[int, int] = PoolOptions.years,
    terms_file: Path | None = None,
) -> PoolOptions:
    if terms_file is None:
        return PoolOptions(surnames, years)
    if "term" not in schemes:
        raise TellmarkError(f"{terms_file.name} is a pool for the term scheme; choose that scheme.")
    from tellmark.inputs.terms import read_terms

    found = read_terms(terms_file)
    return PoolOptions(surnames, years, tuple(found.terms), found.from_keywords)
