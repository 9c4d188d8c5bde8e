"""The sentences that the workbook and the PDF share."""

from decimal import ROUND_FLOOR, Decimal, localcontext

from tellmark import __version__
from tellmark.detection.methods import METHODS
from tellmark.model.statuses import Book, Status
from tellmark.reports.contents import Contents
from tellmark.schemes.base import PoolScheme, Scheme
from tellmark.text import counted

MEANING_OF_A_FLAG = (
    "Each review copy held a hidden request that a language model include a watermark drawn at "
    "random for that copy. A flag is evidence that a model read the copy and wrote some of "
    "the review. It does not say how much, or who used the model, and it cannot rule out a person "
    "who saw the request and followed it. Read the review and hear the reviewer before you decide."
)
CONFIDENTIAL = (
    "This report names reviewers and shows watermarks. Share it only with those who decide the "
    "cases."
)


def headline(contents: Contents) -> str:
    counts = contents.counts
    reviews, flagged, held = (
        sum(counts.values()),
        counts.get(Status.FLAGGED, 0),
        counts.get(Status.HELD, 0),
    )
    if not reviews:
        return "No reviews have been imported yet."
    tested = flagged + held + counts.get(Status.NOT_FOUND, 0)
    said = (
        f"Of {counted(reviews, 'review')}, {_how_many(flagged)} flagged and "
        f"{_how_many(held)} held for a person to read."
    )
    if tested < reviews:
        rest = reviews - tested
        said += f" {counted(rest, 'review has', 'reviews have')} not been fully tested."
    if contents.repeats:
        said += (
            f" Not counted again: {counted(contents.repeats, 'row')} with a repeat or another part "
            "of a review."
        )
    if not contents.guaranteed:
        return said
    return f"{said} {least_share(flagged, reviews, contents.dismissed_flags)}"


def least_share(flagged: int, reviews: int, dismissed: int = 0) -> str:
    """It is wrong only if some flag is, so the campaign's guarantee covers it too."""
    no_upper = (
        "No upper limit can be given, because a model can ignore the hidden line and a reviewer "
        "can remove the watermark."
    )
    left_out = (
        f"{counted(dismissed, 'flag was', 'flags were')} dismissed, which leaves "
        f"{f'{flagged - dismissed:,}' if flagged > dismissed else 'none'}. "
        if dismissed
        else ""
    )
    if flagged == dismissed:
        return f"{left_out}That does not show that no review came from a model. {no_upper}"
    with localcontext(prec=2, rounding=ROUND_FLOOR):
        percent = Decimal(100 * (flagged - dismissed)) / reviews
    return (
        f"{left_out}So at least {percent:f}% of the reviews were written with a language model, as "
        f"surely as no flag is false; held reviews are not counted. {no_upper}"
    )


def _how_many(number: int) -> str:
    return f"{number:,} are" if number > 1 else "1 is" if number else "none is"


def made_by(contents: Contents) -> str:
    return f"{contents.made_at}, with Tellmark {__version__}"


def method_facts(contents: Contents) -> list[tuple[str, str]]:
    standing = contents.standing
    method = METHODS[standing.method]
    facts = [
        *(("Watermark", _describe(scheme)) for scheme in contents.schemes),
        ("Method", f"{method.title}. {method.explanation}"),
        ("Alpha", f"{standing.alpha:g}. {_explain_alpha(contents)}"),
    ]
    if contents.guaranteed:
        facts += [
            ("Budget spent", _share(standing.spent, standing.alpha)),
            ("Budget left", _share(standing.left, standing.alpha)),
        ]
    else:
        facts.append(("Budget", "This method has none: each review is tested by itself."))
    facts += [
        (
            "Discarded reviews (I)",
            f"{counted(standing.discarded_reviews, 'review')} left out of the test to stay within "
            "the budget, without a look at their marks.",
        ),
        (
            "Discarded watermarks (J)",
            f"{counted(standing.discarded_watermarks, 'possible watermark')} seen in reviews and "
            "left out for the same reason.",
        ),
    ]
    return facts + ([("Note on the last run", standing.note)] if standing.note else [])


def _describe(scheme: Scheme) -> str:
    said = f"{scheme.title} (the {scheme.name} scheme)"
    return f"{said}, one of {scheme.size:,}." if isinstance(scheme, PoolScheme) else f"{said}."


def _explain_alpha(contents: Contents) -> str:
    used = {
        run.alpha for run in contents.runs if (run.book is Book.GUARANTEED) == contents.guaranteed
    }
    said = "It bounds the chance of a false flag."
    if contents.guaranteed:
        said += " Each test that a person's review could have failed by luck spends a little of it."
    return f"{said} This is the largest that any run used." if len(used) > 1 else said


def decimal(number: float) -> str:
    """0.00001, where Python would write 1e-05."""
    return f"{Decimal(f'{number:.3g}'):f}"


def _share(part: float, alpha: float) -> str:
    return f"{part / alpha:.1%} of alpha ({decimal(part)})"
