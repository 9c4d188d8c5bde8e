"""The whole detect step: read the files, import, test, and list what they held."""

from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

from tellmark.campaign.detect.importing import import_reviews
from tellmark.campaign.detect.ledger import Request, Standing, standing
from tellmark.campaign.detect.results import Result, read_results
from tellmark.campaign.detect.testing import run_test
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.progress import Progress, silent
from tellmark.reviews.reading import read_reviews
from tellmark.reviews.values import Batch


@dataclass(frozen=True)
class Detection:
    standing: Standing
    results: list[Result]
    """One for each review given, in order."""
    failures: list[str]
    notices: list[str]


def detect(
    campaign: Campaign,
    reviews: list[Path] | Batch | Future[Batch],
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
    elif isinstance(reviews, Future):
        for scheme in campaign.schemes:
            scheme.prepare()
        batch = reviews.result()
    else:
        batch = read_reviews(reviews, progress=progress)
    failures, notices = batch.failures, batch.notices
    with campaign.writing():
        ids = import_reviews(campaign, batch.reviews, round_=round_, progress=progress)
        if not ids:
            raise TellmarkError(" ".join(failures) or "The files hold no reviews; check them.")
        run_test(campaign, request, progress)
    return Detection(standing(campaign), read_results(campaign, ids), failures, notices)
