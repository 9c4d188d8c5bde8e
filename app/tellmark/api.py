"""The names that `import tellmark` gives to scripts."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from tellmark.errors import TellmarkError as TellmarkError
from tellmark.inputs.assignments import read_assignments
from tellmark.inputs.reading import pasted_review
from tellmark.inputs.values import AssignmentRow, Batch, ReviewRow
from tellmark.model.settings import Settings as Settings
from tellmark.progress import Progress, silent
from tellmark.reports import export
from tellmark.schemes.base import PoolOptions as PoolOptions
from tellmark.steps import keys as campaign_keys
from tellmark.steps.audit import auditing, screening
from tellmark.steps.audit.answers import Audit
from tellmark.steps.create import create_campaign
from tellmark.steps.detect import detecting
from tellmark.steps.detect.ledger import Request as Request
from tellmark.steps.mark import marking
from tellmark.steps.mark.manuscripts import take_in
from tellmark.store import opening
from tellmark.store.campaign import Campaign

Review = ReviewRow
File = str | Path
Files = File | Iterable[File]
Pairs = Iterable[tuple[str, str]]
"""Each is (manuscript, reviewer)."""


def _paths(files: Files) -> list[Path]:
    return [Path(files)] if isinstance(files, File) else list(map(Path, files))


def _assignments(given: File | Pairs) -> list[AssignmentRow]:
    if isinstance(given, File):
        return read_assignments(Path(given))
    return [AssignmentRow(manuscript, reviewer) for manuscript, reviewer in given]


def new_campaign(
    file: File, settings: Settings | None = None, pool: PoolOptions | None = None
) -> Campaign:
    return create_campaign(Path(file), settings, pool)


def open_campaign(file: File) -> Campaign:
    return opening.open_campaign(Path(file))


def mark(
    campaign: Campaign,
    pdfs: Files,
    out: File,
    assignments: File | Pairs | None = None,
    *,
    round: int | None = None,
    screen: bool = True,
    keep_names: bool = False,
    progress: Progress = silent,
) -> list[marking.CopyResult]:
    listed = None if assignments is None else _assignments(assignments)
    intake = take_in(campaign, _paths(pdfs), listed, round_=round)
    return marking.refusals(intake) + marking.mark(
        campaign,
        intake.manuscripts,
        Path(out),
        screen=screen,
        keep_names=keep_names,
        progress=progress,
    )


def audit(campaign: Campaign, pdfs: Files, progress: Progress = silent) -> list[Audit]:
    return auditing.audit(campaign, _paths(pdfs), progress)


def screen(
    pdfs: Files, campaign: Campaign | None = None, progress: Progress = silent
) -> list[screening.Screened]:
    return screening.screen(campaign, _paths(pdfs), progress)


def draw_keys(campaign: Campaign, assignments: File | Pairs) -> None:
    campaign_keys.draw_keys(campaign, _assignments(assignments))


def keys(campaign: Campaign) -> list[campaign_keys.Key]:
    return list(campaign_keys.list_keys(campaign))


def detect(
    campaign: Campaign,
    reviews: Files | Iterable[Review],
    request: Request | None = None,
    *,
    round: int | None = None,
    progress: Progress = silent,
) -> detecting.Detection:
    given = [reviews] if isinstance(reviews, File) else list(reviews)
    files = [Path(each) for each in given if not isinstance(each, ReviewRow)]
    values = [
        pasted_review(r.manuscript, r.reviewer, r.text, r.round)
        for r in given
        if isinstance(r, ReviewRow)
    ]
    if files and values:
        raise TellmarkError("Give detect either files or Review values, not both at once.")
    found = detecting.detect(
        campaign, files or Batch(values), request, round_=round, progress=progress
    )
    for warning in found.warnings:
        warnings.warn(warning, stacklevel=2)
    return found


def write_report(campaign: Campaign, file: File, progress: Progress = silent) -> None:
    export.write_report(campaign, Path(file), progress)
