"""What the window runs in its worker processes."""

from dataclasses import dataclass
from pathlib import Path

from tellmark.inputs.assignments import read_assignment_list
from tellmark.lab.cryptic import step
from tellmark.lab.cryptic.settings import Settings
from tellmark.progress import Progress
from tellmark.steps.mark.manuscripts import take_in
from tellmark.store.campaign import Campaign
from tellmark.store.marks import marks_with_cryptic_strings
from tellmark.text import counted


@dataclass(frozen=True)
class Stored:
    manuscript: str
    round: int
    reviewer: str
    string: str


def stored_strings(campaign: Campaign) -> list[Stored]:
    return [
        Stored(mark.manuscript, mark.round, mark.reviewer, mark.cryptic or "")
        for mark in marks_with_cryptic_strings(campaign)
    ]


def search_files(
    campaign: Campaign,
    pdfs: list[Path],
    assignments: Path | None,
    model: str,
    settings: Settings,
    progress: Progress,
) -> str:
    """Returns what to tell the user."""
    sheet = read_assignment_list(assignments) if assignments else None
    intake = take_in(campaign, pdfs, sheet.rows if sheet else None)
    results = step.find_strings(campaign, intake.manuscripts, model, settings, progress=progress)
    statuses = [result.status for result in results]
    measures = step.measures_of(results)
    sentences = [
        f"{counted(statuses.count('stored'), 'string')} stored.",
        f"{counted(kept, 'copy', 'copies')} had one already."
        if (kept := statuses.count("kept"))
        else "",
        measures.sentence if measures else "",
        *(sheet.notices if sheet else ()),
        *(why for _, why in intake.failures),
        *dict.fromkeys(result.reason for result in results),
        "Mark the manuscripts to make the copies." if "stored" in statuses else "",
    ]
    return " ".join(filter(None, sentences))
