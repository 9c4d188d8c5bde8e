"""The whole detect step: read the files, import, test, and list what they held."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tellmark.errors import TellmarkError
from tellmark.inputs.reading_ahead import Reading
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.reviews import Result
from tellmark.progress import Progress, silent
from tellmark.steps.detect.collecting import collect_reviews
from tellmark.steps.detect.forecast import warnings_before
from tellmark.steps.detect.importing import Stored, import_reviews
from tellmark.steps.detect.ledger import Request, Standing, standing
from tellmark.steps.detect.results import read_results
from tellmark.steps.detect.testing import run_test
from tellmark.store.campaign import Campaign


@dataclass(frozen=True)
class Detection:
    standing: Standing
    results: list[Result]
    """One for each review given, in order."""
    failures: list[str]
    notices: list[str]
    warnings: list[str]
    """What this test did that cannot be undone. The window asks about the same before it tests."""


class Tested(NamedTuple):
    stored: Stored
    warnings: list[str]
    held_back: bool = False
    """The warnings are of a test that was left for a person to agree to."""


def import_and_test(
    campaign: Campaign,
    rows: list[ReviewRow],
    request: Request,
    *,
    round_: int | None = None,
    wanted: Callable[[Stored], bool] = lambda _: True,
    careful: bool = False,
    progress: Progress = silent,
) -> Tested:
    """As one change: if either fails, the campaign is as it was.

    `wanted` says whether to test after this import. With `careful`, any warning stops the test.
    """
    with campaign.writing():
        stored = import_reviews(campaign, rows, round_=round_, progress=progress)
        if not wanted(stored):
            return Tested(stored, [])
        warnings = warnings_before(campaign, request)
        if careful and warnings:
            return Tested(stored, warnings, held_back=True)
        run_test(campaign, request, progress)
    return Tested(stored, warnings)


def detect(
    campaign: Campaign,
    reviews: list[Path] | Batch | Reading,
    request: Request | None = None,
    *,
    round_: int | None = None,
    progress: Progress = silent,
) -> Detection:
    request = request or Request()
    request.checked_alpha(campaign)
    if isinstance(reviews, Batch):
        batch = replace(reviews, reviews=[*reviews.reviews])
    else:
        for scheme in campaign.schemes:
            scheme.prepare()  # while a reading that is under way goes on
        batch = collect_reviews(campaign, reviews, progress=progress)
    failures, notices = batch.failures, batch.notices
    if not batch.reviews:
        raise TellmarkError(" ".join(failures) or "The files hold no reviews; check them.")
    stored, warnings, _ = import_and_test(
        campaign, batch.reviews, request, round_=round_, progress=progress
    )
    results = read_results(campaign, stored.parts)
    return Detection(standing(campaign), results, failures, notices + stored.notices, warnings)
