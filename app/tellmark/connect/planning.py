"""The first step of a sync: fetch, screen and mark what is new. It changes nothing on the server."""

import shutil
from collections.abc import Collection, Iterable
from dataclasses import replace

from tellmark.connect.base import RemoteSubmission
from tellmark.connect.checking import check_uploads
from tellmark.connect.connecting import visiting
from tellmark.connect.errors import Refused
from tellmark.connect.fetching import Fetcher
from tellmark.connect.plans import Change, Plan, about
from tellmark.connect.shelf import copy_of, download_path, original_of, sync_folder
from tellmark.files import digest
from tellmark.model.findings import KINDS
from tellmark.model.syncing import Stage, SyncedFile
from tellmark.progress import Progress, silent
from tellmark.sources import Source
from tellmark.steps.mark.manuscripts import Manuscript
from tellmark.steps.mark.marking import mark, notes
from tellmark.store.campaign import Campaign
from tellmark.store.copies import read_copies
from tellmark.store.marks import marks_of_round
from tellmark.store.submissions import read_findings, read_submissions, round_names
from tellmark.store.syncing import read_synced_files, save_synced_file
from tellmark.text import counted

_A_COPY_EACH = (
    "Its reviewers already have a copy each, and the server can hold only one for all; "
    "send those copies by hand."
)


def plan_uploads(
    campaign: Campaign,
    staff: str,
    only: Collection[str] = (),
    *,
    recheck: bool = False,
    progress: Progress = silent,
) -> Plan:
    """A submission named in `only` is offered even if its original was put back."""
    with visiting(campaign, progress) as remote:
        progress("Listing the submissions", 0, 0)
        listed = [each for each in remote.submissions() if each.open and _is_among(each.id, only)]
        ours = {each.id: each for each in listed if not each.problem}
        notices = [about(each.id, each.problem) for each in listed if each.problem]
        unknown = set(only) - {each.id for each in listed}
        failures = [
            about(name, "It is not under review; check its id.") for name in sorted(unknown)
        ]
        fetcher = Fetcher(campaign, remote, staff)
        for done, submission in enumerate(listed := list(ours.values())):
            progress("Fetching manuscripts", done, len(listed))
            try:
                fetcher.fetch(submission, recheck=recheck or bool(only))
            except Refused as refusal:
                failures.append(about(submission.id, refusal))
                del ours[submission.id]
        failures += check_uploads(campaign, remote, progress).values()

    def under_review(*stages: Stage) -> list[SyncedFile]:
        rounds = round_names(campaign)
        return [
            file
            for file in read_synced_files(campaign)
            if file.stage in stages
            and file.submission in ours
            and ours[file.submission].round in (None, rounds[file.round_id][1])
        ]

    waiting = under_review(Stage.FETCHED, Stage.MARKED, *([Stage.RESTORED] if only else []))
    voided = {copy.digest for copy in read_copies(campaign) if copy.mark.voided_at}
    waiting += [file for file in under_review(Stage.IN_PLACE, Stage.FAULTY) if file.copy in voided]
    _mark(campaign, waiting, notices, failures, progress)
    changes = _changes(campaign, under_review(Stage.MARKED))
    for index, change in enumerate(changes):
        warnings = _warnings(campaign, change.file, ours[change.file.submission])
        changes[index] = replace(change, warnings=tuple(warnings))
    return Plan(changes, [*([remote.who_sees_it] if changes else []), *notices], failures)


def plan_restoring(
    campaign: Campaign, staff: str, only: Collection[str] = (), *, progress: Progress = silent
) -> Plan:
    """Every copy on the server, whether or not its submission is still under review."""
    failures = []
    with visiting(campaign, progress) as remote:
        fetcher = Fetcher(campaign, remote, staff)
        listed = [each for each in remote.submissions() if _is_among(each.id, only)]
        for done, submission in enumerate(listed):
            progress("Looking at the files", done, len(listed))
            try:
                fetcher.reconcile(submission)
            except Refused as refusal:
                failures.append(about(submission.id, refusal))
    not_ours = {each.id: each.problem for each in listed if each.problem}
    files = [
        file
        for file in read_synced_files(campaign)
        if file.copy_is_there and _is_among(file.submission, only)
    ]
    failures += [
        about(f.submission, not_ours[f.submission]) for f in files if f.submission in not_ours
    ]
    without = sorted(set(only) - {file.submission for file in files})
    failures += [about(name, "No copy of it is on the server; check its id.") for name in without]
    changes = _changes(campaign, [file for file in files if file.submission not in not_ours])
    notice = "Reviewers who download it from now on get no mark. Their reviews are still tested."
    return Plan(changes, [notice] if changes else [], failures)


def _is_among(submission: str, only: Collection[str]) -> bool:
    return not only or submission in only


def _mark(
    campaign: Campaign,
    files: list[SyncedFile],
    notices: list[str],
    failures: list[str],
    progress: Progress,
) -> None:
    rounds = round_names(campaign)
    # Marking takes one text of a round at a time, and gives the next the same mark.
    batches: list[dict[int, tuple[SyncedFile, Manuscript]]] = []
    for file in files:
        copy = copy_of(campaign, file)
        if copy and not copy.mark.voided_at and Source(copy.file).read_if(copy.digest):
            if file.stage is not Stage.MARKED:
                save_synced_file(campaign, replace(file, stage=Stage.MARKED))
            continue
        if file.stage is not Stage.FETCHED:
            save_synced_file(campaign, replace(file, stage=Stage.FETCHED))
        marks = [each for each in marks_of_round(campaign, file.round_id) if not each.voided_at]
        if marks and all(each.person_id for each in marks):
            failures.append(about(file.submission, _A_COPY_EACH))
        elif original := original_of(campaign, file):
            batch = next((each for each in batches if file.round_id not in each), None)
            if batch is None:
                batches.append(batch := {})
            batch[file.round_id] = file, Manuscript(original, *rounds[file.round_id], replaces=True)
        else:
            failures.append(about(file.submission, "Its original is missing here; sync again."))
    for batch in batches:
        manuscripts = [manuscript for _, manuscript in batch.values()]
        results = mark(campaign, manuscripts, sync_folder(campaign) / "copies", progress=progress)
        notices += notes(results)
        shared = {(each.manuscript, each.round): each for each in results if not each.reviewer}
        for file, _ in batch.values():
            result = shared[rounds[file.round_id]]
            if result.file:
                copy_digest = digest(Source(result.file).read())
                save_synced_file(campaign, replace(file, stage=Stage.MARKED, copy=copy_digest))
                shutil.rmtree(download_path(campaign, file).parent, ignore_errors=True)
            else:
                failures.append(about(file.submission, result.reason))


def _changes(campaign: Campaign, files: list[SyncedFile]) -> list[Change]:
    rounds = {
        each.id: (submission.name, each.number, submission.title)
        for submission in (read_submissions(campaign) if files else ())
        for each in submission.rounds
    }
    return [Change(file, *rounds[file.round_id]) for file in files]


def _warnings(campaign: Campaign, file: SyncedFile, submission: RemoteSubmission) -> Iterable[str]:
    copy = copy_of(campaign, file)
    findings = read_findings(campaign, file.round_id, copy.source_digest if copy else file.original)
    if findings is None:
        yield "It could not be screened for hidden text."
    for alarm in [each for each in findings or () if each.severity == "alarm"][:3]:
        yield f"{alarm.with_page('Alarm')}: {KINDS[alarm.kind]} “{alarm.text[:200]}”"
    if submission.reviewers:
        reviewed = counted(submission.reviewed, "review is", "reviews are")
        yield (
            f"{counted(submission.reviewers, 'reviewer')} may already have had the original"
            + (f", and {reviewed} in." if submission.reviewed else ".")
        )
