"""What a scheme and an alpha can detect, before any review is in."""

from pathlib import Path

from tellmark.detection.holm import allowance
from tellmark.detection.matrix import entries_allowed
from tellmark.errors import TellmarkError
from tellmark.schemes.base import PoolOptions, PoolScheme, Scheme, ScoredScheme
from tellmark.text import counted, odds

_TIGHT_BUDGET = 100


def check_can_flag(schemes: list[Scheme], alpha: float) -> None:
    for scheme in schemes:
        if isinstance(scheme, PoolScheme):
            needed, cure = len(schemes) / scheme.size, " or use a larger pool"
            able = entries_allowed(alpha, scheme.size) >= len(schemes)
        else:
            assert isinstance(scheme, ScoredScheme)
            needed, cure = scheme.smallest_p / allowance(1 / len(schemes), 1, 0), ""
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


def _describe_pool(scheme: PoolScheme, budget: int) -> str:
    said = (
        f"The {scheme.name} scheme draws from {counted(scheme.size, 'watermark')}. It can flag any "
        "number of reviews. People sometimes write a watermark that is not theirs by chance; it can "
        f"check {counted(budget, 'such look-alike')}, and then sets reviews with one aside untested."
    )
    if budget < _TIGHT_BUDGET:
        said += " That is few: a larger pool or a larger alpha would catch more."
    return said


def _describe_scored(scheme: ScoredScheme, alpha: float) -> str:
    said = (
        f"The {scheme.name} scheme flags a long enough review that follows its key closely. "
        "It spends its error budget quickly at first, and then ever more slowly."
    )
    most = alpha / 2 / scheme.smallest_p if scheme.smallest_p else float("inf")
    if most < 10**6:
        said += (
            " It can flag any number of those, until it has tested about "
            f"{counted(int(most), 'review')} that seem to follow some key but not their own."
        )
    return said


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
