"""The names that `import tellmark` gives to scripts."""

import dataclasses
import warnings
from collections.abc import Iterable
from pathlib import Path

from tellmark.errors import TellmarkError as TellmarkError
from tellmark.inputs.assignments import read_assignment_list
from tellmark.inputs.reading import pasted_review
from tellmark.inputs.values import AssignmentList, AssignmentRow, Batch, ReviewRow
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


def _assignments(given: File | Pairs) -> AssignmentList:
    if isinstance(given, File):
        return read_assignment_list(Path(given))
    return AssignmentList(
        [AssignmentRow(manuscript, reviewer) for manuscript, reviewer in given], []
    )


def _tell(*sentences: str) -> None:
    """What the window and the command line show as notices, a script gets as warnings."""
    for sentence in sentences:
        warnings.warn(sentence, stacklevel=3)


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
    pdf: bool = False,
    replace: bool = False,
    progress: Progress = silent,
) -> list[marking.CopyResult]:
    listed = None if assignments is None else _assignments(assignments)
    intake = take_in(campaign, _paths(pdfs), listed.rows if listed else None, round_=round)
    copies = marking.mark(
        campaign,
        [dataclasses.replace(each, replaces=replace) for each in intake.manuscripts],
        Path(out),
        screen=screen,
        keep_names=keep_names,
        pdf=pdf,
        progress=progress,
    )
    _tell(*(listed.notices if listed else ()), *intake.notices, *marking.notes(copies))
    return marking.refusals(intake) + copies


def audit(campaign: Campaign, pdfs: Files, progress: Progress = silent) -> list[Audit]:
    return auditing.audit(campaign, _paths(pdfs), progress)


def screen(
    pdfs: Files, campaign: Campaign | None = None, progress: Progress = silent
) -> list[screening.Screened]:
    return screening.screen(campaign, _paths(pdfs), progress)


def draw_keys(campaign: Campaign, assignments: File | Pairs) -> None:
    listed = _assignments(assignments)
    _tell(*listed.notices, *campaign_keys.draw_keys(campaign, listed.rows).notices)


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
        pasted_review(r.manuscript, r.reviewer, r.text, r.round)._replace(permitted=r.permitted)
        for r in given
        if isinstance(r, ReviewRow)
    ]
    if files and values:
        raise TellmarkError("Give detect either files or Review values, not both at once.")
    found = detecting.detect(
        campaign, files or Batch(values), request, round_=round, progress=progress
    )
    _tell(*found.warnings)
    return found


def write_report(campaign: Campaign, file: File, progress: Progress = silent) -> None:
    export.write_report(campaign, Path(file), progress)
