"""The mark step: commit the marks, make the copies, record each, and only then write it."""

from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tellmark.batches import in_batches
from tellmark.documents.pdf import MARKING_MODULE, SCREENING_MODULE
from tellmark.documents.repeats import repeats
from tellmark.errors import TellmarkError
from tellmark.files import replacing
from tellmark.inputs.manuscripts import is_document
from tellmark.model.findings import Finding
from tellmark.model.marks import Copy, Line, Mark
from tellmark.model.submissions import SubmissionFile
from tellmark.progress import Progress, silent
from tellmark.steps.assigning import Assigner
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.instructions import lines_for
from tellmark.steps.mark.destinations import Destination, Destinations, Recipe
from tellmark.steps.mark.document_jobs import DocumentJob, Made, MarkJob, ScreenJob, run_job
from tellmark.steps.mark.filing import Filed, Filing
from tellmark.steps.mark.joining_files import JoinJob, join_files
from tellmark.steps.mark.manuscripts import Intake, Manuscript, marks_for
from tellmark.steps.mark.originals import loose_files
from tellmark.steps.mark.revised_copies import clean_revisions
from tellmark.store.campaign import Campaign
from tellmark.store.copies import record_copy, source_digests
from tellmark.store.submissions import (
    offer_title,
    read_findings,
    record_file,
    record_findings,
    retire_other_texts,
)
from tellmark.text import clipped
from tellmark.workers import head_start, run_in_waves

_COPIES_PER_JOB = 8
_BYTES_PER_JOB = 100_000_000
_FILES_AT_ONCE = 8
_SUPERSEDES = "{} takes the place of {}, which was left as it is; both carry the same mark."
_LIKE_A_SCAN = (
    "{} seems to be a scan, so a model may read it as pictures and miss the instruction; "
    "the small French print reaches such a model."
)
ALREADY_MADE = "Already made."
_Outcome = tuple[list[Made], str]
_Enclosed = tuple[tuple[Path, ...], tuple[str, ...]]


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
    enclosures: tuple[Path, ...] = ()
    """Unmarked figures and supplements, to send with it."""
    notices: tuple[str, ...] = ()
    """What became of the submission's other files, and of its assignments."""

    @property
    def status(self) -> str:
        return "marked" if self.file else "failed"


def refusals(intake: Intake) -> list[CopyResult]:
    """A failed result for each path that gave no manuscript."""
    return [CopyResult(path.stem, "", None, str(path), reason=why) for path, why in intake.failures]


def notes(copies: list[CopyResult]) -> list[str]:
    """What is worth knowing of the copies that were made, each thing once."""
    reasons = (copy.reason for copy in copies if copy.file and copy.reason != ALREADY_MADE)
    notices = (notice for copy in copies for notice in copy.notices)
    return list(dict.fromkeys(filter(None, (*reasons, *notices))))


def mark(
    campaign: Campaign,
    manuscripts: list[Manuscript],
    folder: Path,
    *,
    screen: bool = True,
    keep_names: bool = False,
    pdf: bool = False,
    progress: Progress = silent,
) -> list[CopyResult]:
    """Makes what is missing or out of date, so running it again resumes. Failures stop nothing."""
    pdfs = pdf or any(each.file.file.suffix.lower() == ".pdf" for each in manuscripts)
    engines = [MARKING_MODULE, *[SCREENING_MODULE] * screen] if pdfs else []
    with head_start(len(manuscripts) * (1 + screen), *engines):
        batch = _Batch(campaign, folder, keep_names, screen)
        _prepare(campaign, batch, manuscripts, pdf, progress)
        label = "Marking and screening" if screen else "Marking"
        jobs = batch.jobs
        for finished in run_in_waves(
            run_job, jobs, len(jobs), name=lambda job: job.name, label=label, progress=progress
        ):
            batch.finish(finished)
    rejoin(campaign)
    return batch.results()


def _prepare(
    campaign: Campaign,
    batch: "_Batch",
    manuscripts: list[Manuscript],
    pdf: bool,
    progress: Progress,
) -> None:
    """Files the manuscripts, commits their marks, and gives the batch its jobs."""
    filing = Filing(campaign, batch.assigner.catalogue)
    entries: list[Filed | TellmarkError] = []
    with campaign.writing():
        for done, manuscript in enumerate(manuscripts):
            progress("Reading manuscripts", done, len(manuscripts))
            try:
                entries.append(filing.file(manuscript))
            except TellmarkError as error:
                entries.append(error)
    cleaned = clean_revisions(campaign, [e for e in entries if isinstance(e, Filed)], progress)
    entries = [cleaned[e.round_id] if isinstance(e, Filed) else e for e in entries]
    joins = {
        filed.round_id: JoinJob.of(campaign, [filed.text, *filed.files[1:]])
        for manuscript, filed in zip(manuscripts, entries, strict=True)
        if isinstance(filed, Filed) and (pdf or manuscript.joined)
    }
    joined = join_files(joins, progress)
    with campaign.writing():
        for manuscript, filed in zip(manuscripts, entries, strict=True):
            if isinstance(filed, TellmarkError):
                batch.refuse(manuscript, filed)
            elif isinstance(one := joined.get(filed.round_id), TellmarkError):
                batch.refuse(manuscript, one)
            else:
                batch.add(manuscript, filed, one)


@dataclass
class _Submission:
    """One round in a batch."""

    manuscript: Manuscript
    files: list[SubmissionFile]
    original: SubmissionFile
    """What the copies are made of: the main text, cleaned if need be, or the joined PDF."""
    marks: list[Mark]
    rows: range
    notices: tuple[str, ...]
    withheld: list[SubmissionFile]
    findings: dict[str, list[Finding]] = field(default_factory=dict)
    """By each file's digest."""
    enclosed: _Enclosed | None = None


class _Batch:
    def __init__(self, campaign: Campaign, folder: Path, keep_names: bool, screen: bool) -> None:
        self._campaign, self._settings, self._screen = campaign, campaign.settings, screen
        self._marked_before = source_digests(campaign)
        self._destinations = Destinations(folder, keep_names, campaign)
        self.assigner = Assigner(campaign)
        self._results: list[CopyResult] = []
        self._waiting: dict[int, tuple[Mark, Destination]] = {}
        self._submissions: dict[int, _Submission] = {}
        self._jobs: list[tuple[int, DocumentJob]] = []
        self._unscreened: Counter[int] = Counter()
        self._unrecorded: dict[MarkJob, _Outcome] = {}

    @property
    def jobs(self) -> list[DocumentJob]:
        """The largest files first, so that no core is left with one at the end."""
        return [job for _, job in sorted(self._jobs, key=lambda sized: -sized[0])]

    def refuse(self, manuscript: Manuscript, error: TellmarkError) -> None:
        self._results += [
            CopyResult(manuscript.id, name, manuscript.round, manuscript.source, reason=str(error))
            for name in manuscript.reviewers or [""]
        ]

    def add(self, manuscript: Manuscript, filed: Filed, joined: SubmissionFile | None) -> None:
        campaign, round_id = self._campaign, filed.round_id
        marks = marks_for(campaign, self.assigner, manuscript, filed.submission, round_id)
        if not marks:
            why = f"Every reviewer of manuscript {manuscript.id} was erased; name another."
            self.refuse(manuscript.with_reviewers(()), TellmarkError(why))
            return
        made = list(filter(None, [filed.cleaned, joined]))
        for file in made:
            record_file(campaign, round_id, file)
        files, original = [*filed.files, *made], made[-1] if made else filed.files[0]
        rows = range(len(self._results), len(self._results) + len(marks))
        its = _Submission(manuscript, files, original, marks, rows, filed.notices, filed.withheld)
        self._submissions[round_id] = its
        for file in (
            original,
            *(each for each in loose_files(files) if is_document(each.source)),
        ):
            findings = read_findings(campaign, round_id, file.digest)
            its.findings[file.digest] = findings or []
            if self._screen and (findings is None or any(map(_was_cut_short, findings))):
                self._jobs.append((filed.size, ScreenJob(file.source, file.digest, round_id)))
                self._unscreened[round_id] += 1
        # After the screening, for which finished copies wait in memory.
        self._add_copies(its, ".pdf" if joined else filed.suffix, filed.size)

    def _add_copies(self, its: _Submission, suffix: str, size: int) -> None:
        groups: dict[tuple[str, bool], list[tuple[int, tuple[Line, ...]]]] = defaultdict(list)
        original = its.original
        for each in its.marks:
            result = CopyResult(each.manuscript, each.reviewer, each.round, its.manuscript.source)
            try:
                lines = lines_for(self._campaign.schemes, self._settings, each, original.digest)
                # A cryptic string works only as the last text of the file.
                cryptic = lines[-1].carrier == "cryptic"
                recipe = Recipe(original.digest, lines, "last" if cryptic else self._settings.pages)
                place = self._destinations.claim(each, recipe, its.manuscript.file, suffix)
            except TellmarkError as error:
                self._results.append(replace(result, reason=str(error)))
                continue
            if place.made:
                result = replace(result, file=place.path, reason=ALREADY_MADE)
            else:
                self._waiting[len(self._results)] = each, place
                groups[recipe.pages, cryptic].append((len(self._results), lines))
            if place.supersedes:
                result = replace(
                    result, reason=_SUPERSEDES.format(*_told_apart(place.path, place.supersedes))
                )
            self._results.append(result)
        vouched = its.manuscript.vouched or original.digest in self._marked_before
        step = max(1, min(_COPIES_PER_JOB, _BYTES_PER_JOB // size))
        for (pages, _), group in groups.items():
            for some in in_batches(group, step):
                rows, copies = zip(*some, strict=True)
                job = MarkJob(original.source, original.digest, copies, pages, rows)
                job = replace(job, wants_title=rows[0] == its.rows[0], vouched=vouched)
                self._jobs.append((size, job))

    def finish(self, finished: list[tuple[DocumentJob, Any]]) -> None:
        """Waits for the disk once for all the records, and once for all the files."""
        files: dict[int, Made] = {}
        # The record comes first: a file on disk is then always one that the campaign knows.
        with self._campaign.writing():
            for job, outcome in finished:
                if isinstance(job, ScreenJob):
                    self._record_screening(job, outcome)
                elif isinstance(job, MarkJob) and isinstance(outcome, TellmarkError):
                    for row in job.rows:
                        self._results[row] = replace(self._results[row], reason=str(outcome))
                elif isinstance(job, MarkJob):
                    self._unrecorded[job] = outcome
            for job, outcome in self._take_screened():
                files |= self._record_copies(job, *outcome)
        owners = {row: self._submissions[self._waiting[row][0].round_id] for row in files}
        with ThreadPoolExecutor(_FILES_AT_ONCE) as writers:
            list(writers.map(self._write, files, files.values()))
        for row, its in owners.items():  # now, or a stop would leave a copy without its figures
            if self._results[row].file and not its.enclosed:
                its.enclosed = self._enclose(its)

    def _take_screened(self) -> list[tuple[MarkJob, _Outcome]]:
        """A copy waits for its screening, or a stop would leave it ready to send with no alarm."""
        ready = [job for job in self._unrecorded if not self._unscreened[self._round_of(job)]]
        return [(job, self._unrecorded.pop(job)) for job in ready]

    def _round_of(self, job: MarkJob) -> int:
        return self._waiting[job.rows[0]][0].round_id

    def _record_screening(self, job: ScreenJob, outcome: list[Finding] | TellmarkError) -> None:
        if isinstance(outcome, TellmarkError):
            outcome = [Finding(1, "unexamined", str(outcome), "alarm", None)]
        record_findings(self._campaign, job.round_id, job.source_digest, outcome)
        self._submissions[job.round_id].findings[job.source_digest] = outcome
        self._unscreened[job.round_id] -= 1

    def _record_copies(self, job: MarkJob, outcome: list[Made], title: str) -> dict[int, Made]:
        """What to write for each row."""
        round_id, files = self._round_of(job), {}
        for row, lines, made in zip(job.rows, job.copies, outcome, strict=True):
            each, place = self._waiting[row]
            if place.occupant not in (None, made.digest):
                self._results[row] = replace(self._results[row], reason=place.refusal)
                continue
            source = (job.file, job.source_digest)
            copy = Copy(each, place.path, made.digest, *source, lines, job.pages, made.placed)
            record_copy(self._campaign, copy)
            if made.textless and all(line.carrier != "language" for line in lines):
                made = made._replace(notices=(*made.notices, _LIKE_A_SCAN.format(job.name)))
            files[row] = made
        if files:
            current = [file.digest for file in self._submissions[round_id].files]
            retire_other_texts(self._campaign, round_id, current)
            offer_title(self._campaign, round_id, title)
        return files

    def _write(self, row: int, made: Made) -> None:
        result, (_, place) = self._results[row], self._waiting.pop(row)
        path = place.path
        if place.occupant:
            self._results[row] = replace(result, file=path, reason=ALREADY_MADE)
            return
        try:
            with replacing(path, private=False) as partial, partial.open("wb") as file:
                file.writelines(made.parts)
            reason = " ".join(filter(None, (result.reason, *made.notices)))
            self._results[row] = replace(result, file=path, reason=reason)
        except TellmarkError as error:
            self._results[row] = replace(result, reason=str(error))

    def results(self) -> list[CopyResult]:
        results = self._results
        for its in self._submissions.values():
            if made := [row for row in its.rows if results[row].file]:
                enclosures, notices = its.enclosed or self._enclose(its)
                alarms = _alarms(its, its.original)
                for row in made:
                    results[row] = replace(
                        results[row], alarms=alarms, enclosures=enclosures, notices=notices
                    )
        if results:
            results[0] = replace(results[0], notices=(*results[0].notices, *self.assigner.notices))
        return results

    def _enclose(self, its: _Submission) -> _Enclosed:
        """Writes the files that go out unmarked, and accounts for all that came with the text."""
        loose, paths, notices = loose_files(its.files), [], [*its.notices]
        for file in its.withheld:
            try:
                self._destinations.withhold(its.marks[0], file)
            except TellmarkError as error:
                notices.append(str(error))
        for file in loose:
            try:
                paths.append(self._destinations.enclose(its.marks[0], file.source))
            except TellmarkError as error:
                notices.append(str(error))
            if alarms := _alarms(its, file):
                said = clipped(alarms[0].text, 200)
                notices.append(
                    f"Alarm: {file.source.name} was not screened in full. {said}"
                    if _was_cut_short(alarms[0])
                    else f"Alarm: {file.source.name} holds hidden text: “{said}”"
                )
        where = paths[0].parent.name if paths else ""
        fates = {
            "joined into the copy": [f for f in its.files if f.role.enclosed and f not in loose],
            f"to send with the copy, unmarked, from {where}": loose if paths else [],
        }
        told = [
            f"{fate}: " + ", ".join(f"{file.source.file.name} ({file.role})" for file in files)
            for fate, files in fates.items()
            if files
        ]
        text = its.manuscript.file.file
        if kept_back := [each.file for each in its.manuscript.others if not each.role.enclosed]:
            names = ", ".join(s.name if s.file == text else s.file.name for s in kept_back)
            told.append(f"not for reviewers, and left out: {names}")
        if told:
            main = f"{text.name} is the main text"
            notices.insert(0, f"Manuscript {its.marks[0].manuscript}: {'; '.join([main, *told])}.")
        return tuple(paths), tuple(notices)


def _was_cut_short(finding: Finding) -> bool:
    """A screening that crashed or ran out of time may succeed on another day."""
    return finding.kind == "unexamined" and finding.severity == "alarm"


def _alarms(its: _Submission, file: SubmissionFile) -> tuple[Finding, ...]:
    alarms = (each for each in its.findings.get(file.digest, ()) if each.severity == "alarm")
    return tuple(same[0] for same in repeats(alarms))


def _told_apart(one: Path, other: Path) -> tuple[object, object]:
    return (one, other) if one.name == other.name else (one.name, other.name)
