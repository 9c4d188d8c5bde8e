"""The whole detect step: read the files, import, test, and list what they held."""

from dataclasses import dataclass, replace
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.inputs.reading_ahead import Reading
from tellmark.inputs.values import Batch
from tellmark.model.reviews import Result
from tellmark.progress import Progress, silent
from tellmark.steps.detect.collecting import collect_reviews
from tellmark.steps.detect.forecast import warnings_before
from tellmark.steps.detect.importing import import_reviews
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


def detect(
    campaign: Campaign,
    reviews: list[Path] | Batch | Reading,
    request: Request | None = None,
    *,
    round_: int | None = None,
    progress: Progress = silent,
) -> Detection:
    """Imports and tests as one change: if either fails, the campaign is as it was."""
    request = request or Request()
    request.checked_alpha(campaign)
    if isinstance(reviews, Batch):
        batch = replace(reviews, reviews=[*reviews.reviews])
    else:
        for scheme in campaign.schemes:
            scheme.prepare()  # while a reading that is under way goes on
        batch = collect_reviews(campaign, reviews, progress=progress)
    failures, notices = batch.failures, batch.notices
    with campaign.writing():
        if not batch.reviews:
            raise TellmarkError(" ".join(failures) or "The files hold no reviews; check them.")
        stored = import_reviews(campaign, batch.reviews, round_=round_, progress=progress)
        warnings = warnings_before(campaign, request)
        run_test(campaign, request, progress)
    results = read_results(campaign, stored.parts)
    return Detection(standing(campaign), results, failures, notices + stored.notices, warnings)
