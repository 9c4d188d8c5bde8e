"""Authors often revise in a reviewer's Word copy. A new round is made of it without the old lines."""

from dataclasses import dataclass, replace

from tellmark.documents.base import Cleaned
from tellmark.documents.table import document_type
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.inputs.manuscripts import is_document
from tellmark.model.marks import Line
from tellmark.model.submissions import Role, SubmissionFile
from tellmark.progress import Progress
from tellmark.steps.mark.document_jobs import DocumentJob
from tellmark.steps.mark.filing import Filed
from tellmark.steps.mark.originals import keep, kept_original
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_submission
from tellmark.store.marks import round_name
from tellmark.store.submissions import record_file
from tellmark.workers import run_each


@dataclass(frozen=True)
class _CleanJob(DocumentJob):
    round_id: int
    lines: frozenset[Line]

    def run(self) -> Cleaned | None:
        data = self.original()
        return document_type(data, self.name).without_lines(data, self.name, self.lines)


def clean_revisions(
    campaign: Campaign, rounds: list[Filed], progress: Progress
) -> dict[int, Filed | TellmarkError]:
    """By its id, each round without an earlier round's lines, or why its main text keeps them."""
    jobs = [job for filed in rounds for job in _jobs(campaign, filed)]
    outcomes = dict(
        run_each(
            _CleanJob.run,
            jobs,
            len(jobs),
            name=lambda job: job.name,
            label="Reading revisions",
            progress=progress,
        )
    )
    done: dict[int, Filed | TellmarkError] = {filed.round_id: filed for filed in rounds}
    for job in jobs:
        if (found := outcomes[job]) and isinstance(filed := done[job.round_id], Filed):
            try:
                done[job.round_id] = _with_outcome(campaign, filed, job, found)
            except TellmarkError as error:
                done[job.round_id] = error
    return done


def _jobs(campaign: Campaign, filed: Filed) -> list[_CleanJob]:
    (main, *others), (_, number) = filed.files, round_name(campaign, filed.round_id)
    copies = copies_of_submission(campaign, filed.submission) if number > 1 else []
    lines = frozenset(line for c in copies if c.mark.round < number for line in c.lines)
    # A copy that nobody has changed is no revision, and marking refuses it.
    if not lines or any(copy.digest == main.digest for copy in copies):
        return []
    files = [main, *(file for file in others if is_document(file.source))]
    return [_CleanJob(file.source, file.digest, filed.round_id, lines) for file in files]


def _with_outcome(
    campaign: Campaign, filed: Filed, job: _CleanJob, found: Cleaned | TellmarkError
) -> Filed:
    old = next(file for file in filed.files if file.digest == job.source_digest)
    if isinstance(found, TellmarkError):
        if old.role is Role.MAIN:
            raise found
        notice = f"{job.name} goes out as it came, with any lines of an earlier round. {found}"
        return filed._replace(notices=(*filed.notices, notice))
    its = digest(found.data)
    keep(campaign, job.file, found.data, its)
    new = SubmissionFile(kept_original(campaign, job.file, its), its, old.role)
    filed = filed._replace(notices=(*filed.notices, _notice(job, found)))
    if old.role is Role.MAIN:
        return filed._replace(cleaned=replace(new, role=Role.CLEANED))
    with campaign.writing():
        record_file(campaign, filed.round_id, replace(old, role=Role.REPLACED))
        record_file(campaign, filed.round_id, new)
    return filed._replace(
        files=[new if file is old else file for file in filed.files],
        withheld=[old, *(file for file in filed.withheld if file.digest != its)],
    )


def _notice(job: _CleanJob, cleaned: Cleaned) -> str:
    notice = (
        f"{job.file.name} was written in a review copy of an earlier round, whose lines were taken "
        "out of what reviewers get."
    )
    if cleaned.commenters:
        notice += (
            f" Its comments or tracked changes stay, and name {', '.join(cleaned.commenters)}; "
            "if reviewers must not see that, remove them in Word and mark it again."
        )
    return notice
