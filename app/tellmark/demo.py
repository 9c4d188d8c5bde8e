"""The whole job on the bundled sample: the real steps, with freshly drawn marks."""

import os
import shutil
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from itertools import chain, count
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import write_failure
from tellmark.inputs.assignments import read_assignment_list
from tellmark.long_paths import plain_path, usable_path, whole_path
from tellmark.model.settings import Settings
from tellmark.model.statuses import Status
from tellmark.progress import Progress, silent
from tellmark.reports.export import write_report
from tellmark.reports.sheets import Table, write_xlsx
from tellmark.steps.audit.auditing import audit
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.results import tally
from tellmark.steps.keys import list_keys
from tellmark.steps.mark.manuscripts import Intake, take_in
from tellmark.steps.mark.marking import mark
from tellmark.store.campaign import Campaign
from tellmark.text import counted

SAMPLE = Path(str(files("tellmark_resources") / "sample"))
_CAMPAIGN, _MANUSCRIPTS, _COPIES = "Sample.tellmark", "manuscripts", "review-copies"
_ASSIGNMENTS, _REVIEWS, _REPORTS = "assignments.csv", "reviews.xlsx", ("report.xlsx", "report.pdf")
_REVISIONS, _REVISION_REVIEWERS = "revisions", ("Ada Example", "Chloé Fictive")
_SETTINGS = Settings(venue="The Sample Journal", system="email")
_NAMES = (_CAMPAIGN, _REVISIONS, _MANUSCRIPTS, _COPIES, _ASSIGNMENTS, _REVIEWS, *_REPORTS)


@dataclass(frozen=True)
class Demo:
    campaign: Path
    manuscripts: Path
    copies: Path
    reviews: Path
    reports: tuple[Path, ...]
    statuses: dict[Status, int]
    """How many reviews have each status."""
    steps: dict[str, str]
    """What happened, by step."""
    summary: str


def run_demo(folder: Path, progress: Progress = silent) -> Demo:
    """Overwrites nothing: if `folder` already holds a demo, it works in a numbered sub-folder."""
    folder = plain_path(_unpack(usable_path(whole_path(folder))))
    reports = tuple(folder / name for name in _REPORTS)
    progress("Making the campaign", 0, 0)
    with create_campaign(folder / _CAMPAIGN, _SETTINGS) as campaign:
        steps = {
            "New": "Made a campaign with the default settings: its watermarks are made-up citations.",
            "Mark": _mark(campaign, folder, progress),
            "Audit": _audit(campaign, folder, progress),
            "Review": _write_reviews(campaign, folder / _REVIEWS),
        }
        found = detect(campaign, [folder / _REVIEWS], progress=progress)
        revised = _revise(campaign, folder, progress)
        for report in reports:
            write_report(campaign, report, progress)
    statuses = tally(found.results)
    listed = ", ".join(f"{n} {status.label.lower()}" for status, n in statuses.items())
    steps["Detect"] = f"Tested the reviews: {listed}. {found.standing.guarantee}"
    steps["Revise"] = revised
    steps["Report"] = "Wrote the report as a workbook and as a PDF."
    summary = (
        "This sample is made up, but its copies were marked and its reviews tested just now. "
        f"Of {counted(len(found.results), 'review')}, Tellmark flagged {statuses.get(Status.FLAGGED, 0)} "
        f"for carrying the hidden watermark, and held {statuses.get(Status.HELD, 0)} for a person to read. "
        "Open Audit to see what was hidden, or Manuscripts to find what an author hid."
    )
    places = folder / _CAMPAIGN, folder / _MANUSCRIPTS, folder / _COPIES, folder / _REVIEWS
    return Demo(*places, reports, statuses, steps, summary)


def _unpack(parent: Path) -> Path:
    """Copies the sample's inputs to a folder that has none of the demo's names, and returns it."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        folders = chain([parent], (parent / f"demo-{number}" for number in count(2)))
        folder = next(each for each in folders if _claim(each, must_be_new=each != parent))
        for source in (SAMPLE / _ASSIGNMENTS, *SAMPLE.glob("*/SJ-*")):
            (folder / source.relative_to(SAMPLE)).parent.mkdir(exist_ok=True)
            shutil.copyfile(source, folder / source.relative_to(SAMPLE))
    except OSError as error:
        raise write_failure(parent, error) from error
    return folder


def _claim(folder: Path, *, must_be_new: bool) -> bool:
    if any(os.path.lexists(folder / name) for name in _NAMES):
        return False
    try:
        folder.mkdir(exist_ok=not must_be_new)
        (folder / _MANUSCRIPTS).mkdir()  # of two demos started at once, only one can make it
    except FileExistsError:
        return False
    return True


def _mark(campaign: Campaign, folder: Path, progress: Progress) -> str:
    intake = take_in(
        campaign, [folder / _MANUSCRIPTS], read_assignment_list(folder / _ASSIGNMENTS).rows
    )
    return _make_copies(campaign, intake, folder, progress)


def _revise(campaign: Campaign, folder: Path, progress: Progress) -> str:
    intake = take_in(campaign, [folder / _REVISIONS], reviewers=_REVISION_REVIEWERS)
    return f"A revision came in. {_make_copies(campaign, intake, folder, progress)}"


def _make_copies(campaign: Campaign, intake: Intake, folder: Path, progress: Progress) -> str:
    copies = mark(campaign, intake.manuscripts, folder / _COPIES, progress=progress)
    for copy in copies:
        if not copy.file:
            raise TellmarkError(copy.reason)
    alarming = {copy.source for copy in copies if copy.alarms}
    return (
        f"Screened {counted(len(intake.manuscripts), 'made-up manuscript')} for text that authors "
        f"had hidden ({counted(len(alarming), 'alarm')}), and made "
        f"{counted(len(copies), 'review copy', 'review copies')}, each with its own watermark."
    )


def _audit(campaign: Campaign, folder: Path, progress: Progress) -> str:
    answers = audit(campaign, [folder / _COPIES], progress)
    for answer in answers:
        if not answer.passed:
            raise TellmarkError(answer.reason)
    return f"Read all {len(answers)} copies back: the instruction is there, and cannot be seen."


def _write_reviews(campaign: Campaign, path: Path) -> str:
    marks = {(key.manuscript, key.reviewer): key.watermark for key in list_keys(campaign)}
    rows = [
        (
            *(each["manuscript"], each["reviewer"]),
            each["text"].format(mark=marks.get((each["manuscript"], each["reviewer"]))),
            f"Made up for the sample, to stand for {each['plays']}.",
        )
        for each in tomllib.loads((SAMPLE / "reviews.toml").read_text("utf-8"))["reviews"]
    ]
    header = ("manuscript", "reviewer", "review", "made up")
    write_xlsx(path, [Table("Made-up reviews", header, rows, (14, 20, 110, 36), wrapped=True)])
    return (
        f"Filled a spreadsheet with {counted(len(rows), 'made-up review')}. No language model was "
        "asked: the watermarks were put where a model puts them."
    )
