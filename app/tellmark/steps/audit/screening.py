"""The screen step: hidden text in any manuscripts, with the office's own line told from the authors'."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tellmark.batches import in_batches
from tellmark.documents.legibility import as_read
from tellmark.documents.table import document_type
from tellmark.errors import TellmarkError
from tellmark.model.submissions import SubmissionFile
from tellmark.progress import Progress, silent
from tellmark.sources import Source
from tellmark.steps.audit.answers import Holder
from tellmark.steps.audit.auditing import find_pdfs
from tellmark.steps.audit.issued import issued
from tellmark.steps.audit.own_lines import Labelled, label_own
from tellmark.steps.mark.originals import kept_original, screened_files
from tellmark.store.campaign import Campaign
from tellmark.store.copies import current_copies
from tellmark.store.opening import open_campaign
from tellmark.text import counted
from tellmark.workers import TIME_LIMIT_SECONDS, run_each

_FILES_PER_PART = 200


@dataclass(frozen=True)
class Screened:
    file: Source
    findings: tuple[Labelled, ...] = ()
    """Alarms first."""
    failure: str = ""
    """Why the file could not be screened at all."""
    kept: Source | None = None
    """The campaign's own copy, if the file is gone."""
    paper: str = ""
    """The manuscript's id, and a later round's number, if it was screened while it was marked."""

    @property
    def title(self) -> str:
        """Many a file is called only "Manuscript.docx"."""
        name = self.file.name
        return name if name.startswith(self.paper) else f"{self.paper}: {name}"

    def count(self, label: str) -> int:
        return sum(finding.label == label for finding in self.findings)

    @property
    def status(self) -> str:
        if self.failure:
            return "failed"
        if self.count("Alarm"):
            return "alarm"
        return "incomplete" if self.count("Not examined") else "clean"

    @property
    def urgency(self) -> tuple[int, str]:
        """Sorts first what most needs a look."""
        return ("alarm", "incomplete", "failed", "clean").index(self.status), self.file.name

    @property
    def summary(self) -> str:
        if self.failure:
            return "Not screened"
        skipped = {
            page
            for each in self.findings
            if each.label == "Not examined"
            for page in each.pages or (each.page,)
        }
        alarms, notes = self.count("Alarm"), self.count("Note")
        parts = [
            counted(alarms, "alarm") if alarms else "" if skipped else "No alarm",
            f"{counted(len(skipped), 'page') if all(skipped) else 'a part'} not examined"
            if skipped
            else "",
            "our line" if self.count("Ours") else "",
            counted(notes, "note") if notes else "",
        ]
        summary = ", ".join(filter(None, parts))
        return summary[:1].upper() + summary[1:]


def screen_each(
    campaign: Campaign | None,
    paths: list[Path],
    progress: Progress = silent,
    time_limit: float = TIME_LIMIT_SECONDS,
) -> Iterator[Screened]:
    """Each file as it finishes. One that hangs or crashes fails alone after `time_limit`."""
    files, failures = find_pdfs(paths)
    yield from (Screened(file, failure=why) for file, why in failures)
    for file, outcome in run_each(
        partial(_screen_file, campaign.path if campaign else None),
        files,
        len(files),
        name=lambda file: file.name,
        label="Screening",
        progress=progress,
        time_limit=time_limit,
    ):
        if isinstance(outcome, TellmarkError):
            yield Screened(file, failure=str(outcome))
        else:
            yield Screened(file, tuple(outcome))


def screen(
    campaign: Campaign | None, paths: list[Path], progress: Progress = silent
) -> list[Screened]:
    return sorted(screen_each(campaign, paths, progress), key=lambda each: str(each.file))


def _screen_file(campaign_file: Path | None, file: Source) -> list[Labelled]:

    data = file.read()
    document = document_type(data, file.name)
    findings = document.screen(data, file.name)
    own: set[str] = set()
    if pages := {
        each.page - 1 for each in findings if (each.box or not document.paged) and campaign_file
    }:
        assert campaign_file is not None
        with open_campaign(campaign_file, check=False) as campaign:
            known = issued(campaign)
            own = known.lines_in(as_read(" ".join(document.model_texts(data, pages))))
            if not document.paged:  # on other paper, the cover line can slip off the page
                own = known.with_covers(campaign, own)
    return label_own(findings, own)


def _if_gone(campaign: Campaign, file: SubmissionFile) -> Source | None:
    gone = not file.source.path.exists()
    return kept_original(campaign, file.source, file.digest) if gone else None


def stored_screenings(campaign: Campaign) -> Iterator[list[Screened]]:
    """What marking found in the manuscripts and their supplements, in parts."""
    sources = {copy.mark.round_id: copy for copy in current_copies(campaign)}
    screened = [
        Screened(
            file.source,
            tuple(label_own(findings, ())),
            kept=_if_gone(campaign, file),
            paper=Holder.of(copy.mark).paper.removeprefix("manuscript "),
        )
        for copy in sources.values()
        for file, findings in screened_files(campaign, copy)
    ]
    return in_batches(screened, _FILES_PER_PART)
