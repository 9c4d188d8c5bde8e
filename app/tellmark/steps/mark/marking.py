"""The mark step: commit the marks, make the copies, record each, and only then write it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tellmark.batches import in_batches
from tellmark.errors import TellmarkError
from tellmark.files import digest, replacing
from tellmark.model.findings import Finding
from tellmark.model.marks import Copy, Line, Mark
from tellmark.model.submissions import Role, SubmissionFile
from tellmark.progress import Progress, silent
from tellmark.steps.assigning import Assigner
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.instructions import lines_for
from tellmark.steps.mark.destinations import Destinations
from tellmark.steps.mark.document_jobs import DocumentJob, Made, MarkJob, ScreenJob, run_job
from tellmark.steps.mark.manuscripts import Intake, Manuscript, marks_for
from tellmark.store.campaign import Campaign
from tellmark.store.copies import read_copies, record_copy
from tellmark.store.submissions import read_findings, record_file, record_findings
from tellmark.workers import run_each

_COPIES_PER_JOB = 8
_BYTES_PER_JOB = 100_000_000
_REPLACED = (
    "{} replaces an earlier file of round {} and keeps its marks; if it is a revision, "
    "mark it as a new round."
)
_LIKE_A_SCAN = (
    "{} seems to be a scan, so a model may read it as pictures and miss the instruction; "
    "the small French print reaches such a model."
)
ALREADY_MADE = "Already made."


@dataclass(frozen=True, slots=True)
class CopyResult:
    manuscript: str
    reviewer: str
    round: int | None
    source: str
    file: Path | None = None
    """None when it failed."""
    reason: str = ""
    """Why it failed, or what is worth knowing of a copy that did not."""
    alarms: tuple[Finding, ...] = ()
    """Hidden text that was already in the manuscript."""

    @property
    def status(self) -> str:
        return "marked" if self.file else "failed"


def refusals(intake: Intake) -> list[CopyResult]:
    """A failed result for each path that gave no manuscript."""
    return [CopyResult(path.stem, "", None, str(path), reason=why) for path, why in intake.failures]


def notes(copies: list[CopyResult]) -> list[str]:
    """What is worth knowing of the copies that were made, each thing once."""
    reasons = (copy.reason for copy in copies if copy.file and copy.reason != ALREADY_MADE)
    return list(dict.fromkeys(filter(None, reasons)))


def mark(
    campaign: Campaign,
    manuscripts: list[Manuscript],
    folder: Path,
    *,
    screen: bool = True,
    keep_names: bool = False,
    progress: Progress = silent,
) -> list[CopyResult]:
    """Makes what is missing or out of date, so running it again resumes. Failures stop nothing."""
    batch = _Batch(campaign, folder, keep_names, screen)
    # The output folder may lie inside the folder of manuscripts.
    originals = [each for each in manuscripts if not batch.destinations.holds_copy(each.file.path)]
    manuscripts = originals or manuscripts
    with campaign.writing():
        for done, manuscript in enumerate(manuscripts):
            progress("Reading manuscripts", done, len(manuscripts))
            batch.add(manuscript)
    jobs = batch.jobs
    label = "Marking and screening" if screen else "Marking"
    if jobs:
        for job, outcome in run_each(
            run_job, jobs, len(jobs), name=lambda job: job.name, label=label, progress=progress
        ):
            batch.finish(job, outcome)
    rejoin(campaign)
    return batch.results()


class _Batch:
    def __init__(self, campaign: Campaign, folder: Path, keep_names: bool, screen: bool) -> None:
        self._campaign, self._settings, self._screen = campaign, campaign.settings, screen
        earlier = read_copies(campaign)
        self._latest = {copy.mark.id: copy for copy in earlier}
        self.destinations = Destinations(folder, keep_names, earlier)
        self.assigner = Assigner(campaign)
        self._results: list[CopyResult] = []
        self._waiting: dict[int, tuple[Mark, Path]] = {}
        self._sources: dict[int, str] = {}
        self._rows: dict[int, range] = {}
        self._findings: dict[int, list[Finding]] = {}
        self.jobs: list[DocumentJob] = []

    def add(self, manuscript: Manuscript) -> None:
        file = manuscript.file
        source = manuscript.source
        try:
            if manuscript.problem:
                raise TellmarkError(manuscript.problem)
            data = file.read()
            submission, number = self.assigner.catalogue.ensure(
                manuscript.id, manuscript.round, manuscript.alias
            )
            if number in self._sources:
                raise TellmarkError(
                    f"{source} has the same id, {manuscript.id}, as {self._sources[number]}; "
                    "rename one of them."
                )
        except TellmarkError as error:
            self._results += [
                CopyResult(manuscript.id, reviewer, manuscript.round, source, reason=str(error))
                for reviewer in manuscript.reviewers or [""]
            ]
            return
        self._sources[number] = source
        first_row = len(self._results)
        original = DocumentJob(file, digest(data))
        record_file(self._campaign, number, SubmissionFile(file, original.source_digest, Role.MAIN))
        marks = marks_for(self._campaign, self.assigner, manuscript, submission, number)
        self._add_copies(marks, original, source, len(data))
        self._rows[number] = range(first_row, len(self._results))
        findings = read_findings(self._campaign, number, original.source_digest)
        if findings is not None:
            self._findings[number] = findings
        elif self._screen:
            self.jobs.append(ScreenJob(file, original.source_digest, number))

    def _add_copies(self, marks: list[Mark], original: DocumentJob, source: str, size: int) -> None:
        groups: dict[str, list[tuple[int, tuple[Line, ...]]]] = defaultdict(list)
        for each in marks:
            result = CopyResult(each.manuscript, each.reviewer, each.round, source)
            try:
                lines = lines_for(
                    self._campaign.schemes, self._settings, each, original.source_digest
                )
                path = self.destinations.claim(each, original.file)
                there = self.destinations.occupant(each, path)
            except TellmarkError as error:
                self._results.append(replace(result, reason=str(error)))
                continue
            # A cryptic string works only as the last text of the file.
            cryptic = lines[-1].carrier == "cryptic"
            pages = "last" if cryptic else self._settings.pages
            last = self._latest.get(each.id)
            if last and last.source_digest != original.source_digest:
                result = replace(result, reason=_REPLACED.format(source, each.round))
            wanted = (there, original.source_digest, lines, pages)
            if last and (last.digest, last.source_digest, last.lines, last.pages) == wanted:
                result = replace(result, file=path, reason=ALREADY_MADE)
            else:
                self._waiting[len(self._results)] = each, path
                groups["cryptic" if cryptic else pages].append((len(self._results), lines))
            self._results.append(result)
        step = max(1, min(_COPIES_PER_JOB, _BYTES_PER_JOB // size))
        for kind, group in groups.items():
            for some in in_batches(group, step):
                rows, copies = zip(*some, strict=True)
                pages = "last" if kind == "cryptic" else kind
                self.jobs.append(
                    MarkJob(original.file, original.source_digest, copies, pages, rows)
                )

    def finish(self, job: DocumentJob, outcome: Any) -> None:
        if isinstance(job, MarkJob):
            self._issue(job, outcome)
        elif isinstance(job, ScreenJob) and isinstance(outcome, TellmarkError):
            self._findings[job.round_id] = [Finding(1, "unexamined", str(outcome), "alarm", None)]
        elif isinstance(job, ScreenJob):
            record_findings(self._campaign, job.round_id, job.source_digest, outcome)
            self._findings[job.round_id] = outcome

    def _issue(self, job: MarkJob, outcome: list[Made] | TellmarkError) -> None:
        if isinstance(outcome, TellmarkError):
            for row in job.rows:
                self._results[row] = replace(self._results[row], reason=str(outcome))
            return
        copies = list(zip(job.rows, job.copies, outcome, strict=True))
        # The record comes first: a file on disk is then always one that the campaign knows.
        with self._campaign.writing():
            for row, lines, made in copies:
                each, path = self._waiting[row]
                source = (job.file, job.source_digest)
                copy = Copy(each, path, made.digest, *source, lines, job.pages, made.placed)
                record_copy(self._campaign, copy)
        for row, lines, made in copies:
            _, path = self._waiting.pop(row)
            reason = self._results[row].reason
            if made.textless and all(line.carrier != "language" for line in lines):
                reason = f"{reason} {_LIKE_A_SCAN.format(job.name)}".strip()
            try:
                with replacing(path, private=False) as partial:
                    partial.write_bytes(made.data)
                self._results[row] = replace(self._results[row], file=path, reason=reason)
            except TellmarkError as error:
                self._results[row] = replace(self._results[row], reason=str(error))

    def results(self) -> list[CopyResult]:
        for manuscript, findings in self._findings.items():
            alarms = tuple(finding for finding in findings if finding.severity == "alarm")
            for row in self._rows[manuscript]:
                if alarms and self._results[row].file:
                    self._results[row] = replace(self._results[row], alarms=alarms)
        return self._results
