"""Authors often revise in a reviewer's Word copy. A new round is made of it without the old lines."""

from dataclasses import dataclass

from tellmark.documents.base import Cleaned
from tellmark.documents.table import document_type
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.model.marks import Line
from tellmark.model.submissions import Role, SubmissionFile
from tellmark.progress import Progress
from tellmark.steps.mark.document_jobs import DocumentJob
from tellmark.steps.mark.filing import CleanText, Filed
from tellmark.steps.mark.originals import keep, kept_original
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_submission
from tellmark.store.marks import round_name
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
) -> dict[int, CleanText | TellmarkError]:
    """By the round's id, each main text that held an earlier round's lines, or why it failed."""
    jobs = []
    for filed in rounds:
        main, (_, number) = filed.files[0], round_name(campaign, filed.round_id)
        copies = copies_of_submission(campaign, filed.submission) if number > 1 else []
        lines = frozenset(line for c in copies if c.mark.round < number for line in c.lines)
        # A copy that nobody has changed is no revision, and marking refuses it.
        if lines and all(copy.digest != main.digest for copy in copies):
            jobs.append(_CleanJob(main.source, main.digest, filed.round_id, lines))
    outcomes = run_each(
        _CleanJob.run,
        jobs,
        len(jobs),
        name=lambda job: job.name,
        label="Reading revisions",
        progress=progress,
    )
    return {
        job.round_id: found if isinstance(found, TellmarkError) else _kept(campaign, job, found)
        for job, found in outcomes
        if found
    }


def _kept(campaign: Campaign, job: _CleanJob, cleaned: Cleaned) -> CleanText | TellmarkError:
    its = digest(cleaned.data)
    try:
        keep(campaign, job.file, cleaned.data, its)
    except TellmarkError as error:
        return error
    notice = (
        f"{job.file.name} was written in a review copy of an earlier round, whose lines were taken "
        "out of the new copies."
    )
    if cleaned.commenters:
        notice += (
            f" Its comments or tracked changes stay, and name {', '.join(cleaned.commenters)}; "
            "if reviewers must not see that, remove them in Word and mark it again."
        )
    return CleanText(
        SubmissionFile(kept_original(campaign, job.file, its), its, Role.CLEANED), notice
    )
