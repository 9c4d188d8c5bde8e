"""The only two things that Tellmark changes on a server, each once a person has confirmed it."""

from collections.abc import Callable
from dataclasses import replace

from tellmark.connect.base import Remote
from tellmark.connect.checking import check_uploads
from tellmark.connect.connecting import visiting
from tellmark.connect.errors import Interrupted, Refused
from tellmark.connect.plans import Change, Outcome, about
from tellmark.connect.shelf import copy_of, on_server, original_of, record_upload
from tellmark.model.syncing import Stage, SyncedFile
from tellmark.progress import Progress, silent
from tellmark.sources import Source
from tellmark.store.campaign import Campaign
from tellmark.store.syncing import read_synced_files, save_synced_file


def upload(
    campaign: Campaign, changes: list[Change], staff: str, progress: Progress = silent
) -> Outcome:
    """Puts each copy in its original's place. It is done once it has come back and passed."""

    def send(remote: Remote, file: SyncedFile) -> None:
        copy = copy_of(campaign, file)
        if copy and copy.mark.voided_at:
            raise Refused("Its copy has been voided; sync again for a new one.")
        data = copy and Source(copy.file).read_if(copy.digest)
        if not data or not original_of(campaign, file):
            raise Refused("Its copy or its original has gone from this computer; sync again.")
        record_upload(campaign, file, remote.replace(on_server(file), data).version, staff)

    with visiting(campaign, progress) as remote:
        outcome = _make(campaign, remote, changes, send, "Uploading copies", progress)
        if outcome.interrupted:
            return replace(outcome, done=[])
        try:
            unsound = check_uploads(campaign, remote, progress)
        except Interrupted as error:
            return Outcome([], [*outcome.failures, str(error)], interrupted=True)
    ours = [change.file.remote_id for change in outcome.done]
    return Outcome(
        [change for change in outcome.done if change.file.remote_id not in unsound],
        outcome.failures + [unsound[each] for each in ours if each in unsound],
    )


def restore(campaign: Campaign, changes: list[Change], progress: Progress = silent) -> Outcome:
    """Puts each authors' file back. Later syncs leave it there."""

    def send(remote: Remote, file: SyncedFile) -> None:
        if not (original := original_of(campaign, file)):
            raise Refused(
                "Its original is not on this computer; bring the folder of originals that lay "
                "beside the campaign, or take it from the file's history on the server."
            )
        version = remote.replace(on_server(file), original.read()).version
        save_synced_file(
            campaign, replace(file, stage=Stage.RESTORED, version=version, served=file.original)
        )

    with visiting(campaign, progress) as remote:
        outcome = _make(campaign, remote, changes, send, "Putting originals back", progress)
    return replace(outcome, restored=True)


def _make(
    campaign: Campaign,
    remote: Remote,
    changes: list[Change],
    send: Callable[[Remote, SyncedFile], None],
    label: str,
    progress: Progress,
) -> Outcome:
    recorded = set(read_synced_files(campaign))
    done, failures = [], []
    for number, change in enumerate(changes):
        progress(label, number, len(changes))
        try:
            if change.file not in recorded:
                raise Refused("Another sync has dealt with it since this list was shown.")
            send(remote, change.file)
            done.append(change)
        except Refused as refusal:
            failures.append(about(change.file.submission, refusal))
        except Interrupted as error:
            return Outcome(done, [*failures, str(error)], interrupted=True)
    return Outcome(done, failures)
