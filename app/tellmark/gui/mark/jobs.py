"""What the Mark tab runs in a worker process."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tellmark.batches import in_batches
from tellmark.progress import Progress
from tellmark.steps.mark.manuscripts import Manuscript
from tellmark.steps.mark.marking import mark, notes
from tellmark.store.campaign import Campaign
from tellmark.store.copies import current_copies
from tellmark.store.submissions import read_findings
from tellmark.text import counted


class CopyRow(NamedTuple):
    mark: int
    manuscript: str
    round: int
    reviewer: str
    state: str
    """One of missing, confirmed and verified."""
    file: str
    source: str
    screening: str
    alarmed: bool


def list_copies(campaign: Campaign) -> Iterator[list[CopyRow]]:
    rows = []
    copies = current_copies(campaign)
    for copy in sorted(copies, key=lambda copy: (-copy.mark.round_id, copy.mark.number)):
        its = copy.mark
        findings = read_findings(campaign, its.round_id, copy.source_digest)
        alarms = sum(finding.severity == "alarm" for finding in findings or ())
        screening = (
            counted(alarms, "alarm")
            if alarms
            else "Not screened"
            if findings is None
            else "No alarm"
        )
        state = (
            "missing"
            if not copy.file.exists()
            else "confirmed"
            if copy.confirmed_at
            else "verified"
        )
        names = (its.id, its.manuscript, its.round, its.reviewer)
        rows.append(CopyRow(*names, state, str(copy.file), str(copy.source), screening, alarms > 0))
    return in_batches(rows)


class Outcome(NamedTuple):
    made: int
    alarmed: int
    problems: dict[str, str]
    """By source."""
    notes: list[str]


def make_copies(
    campaign: Campaign,
    manuscripts: list[Manuscript],
    folder: Path,
    screen: bool,
    keep_names: bool,
    progress: Progress,
) -> Outcome:
    copies = mark(
        campaign, manuscripts, folder, screen=screen, keep_names=keep_names, progress=progress
    )
    return Outcome(
        sum(copy.file is not None for copy in copies),
        len({copy.source for copy in copies if copy.alarms}),
        {copy.source: copy.reason for copy in copies if not copy.file},
        notes(copies),
    )
