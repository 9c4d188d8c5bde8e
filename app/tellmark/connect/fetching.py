"""Brings the campaign's record into line with the server's files, which it only reads.

A file whose version has changed is known by its contents. So a change that was made but never
recorded, because the sync was killed or the answer lost, is recognised and not made again.
"""

from collections import defaultdict
from dataclasses import replace

from tellmark.connect.base import Remote, RemoteFile, RemoteSubmission
from tellmark.connect.shelf import download_path, original_of, record_upload
from tellmark.files import digest, replacing
from tellmark.model.syncing import Stage, SyncedFile
from tellmark.steps.mark.originals import find_original
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_with_digest
from tellmark.store.submissions import round_names, set_title
from tellmark.store.syncing import read_synced_files, save_synced_file


class Fetcher:
    def __init__(self, campaign: Campaign, remote: Remote, staff: str) -> None:
        self._campaign, self._remote, self._staff = campaign, remote, staff
        self._rounds = round_names(campaign)
        self._known: dict[str, list[SyncedFile]] = defaultdict(list)
        for file in read_synced_files(campaign):
            self._known[file.submission].append(file)

    def fetch(self, submission: RemoteSubmission, *, recheck: bool) -> None:
        """Downloads what is new or has changed."""
        current = self._current(submission)
        # OJS's stamp misses a file's revisions, and so an upload of ours that was never recorded.
        unchanged = submission.stamp and {f.stamp for f in current.values()} == {submission.stamp}
        if unchanged and not recheck and not any(f.stage.waits for f in current.values()):
            return
        found = []
        for file in self._remote.files(submission):
            known = current.pop(file.id, None)
            if not known or known.version != file.version or self._is_lost(known):
                data = self._remote.download(file)
                recognised = known and self._recognise(known, file, data)
                known = recognised or self._take_new(submission, file, data, known)
            found.append(known)
        for gone in current.values():
            save_synced_file(self._campaign, replace(gone, stage=Stage.SUPERSEDED))
        for each in found:
            if each.stamp != submission.stamp:
                save_synced_file(self._campaign, replace(each, stamp=submission.stamp))

    def reconcile(self, submission: RemoteSubmission) -> None:
        """Only finds out whether the copy or the original is there."""
        if current := self._current(submission):
            for file in self._remote.files(submission):
                if (known := current.get(file.id)) and known.version != file.version:
                    self._recognise(known, file, self._remote.download(file))

    def _current(self, submission: RemoteSubmission) -> dict[str, SyncedFile]:
        return {
            file.remote_id: file
            for file in self._known[submission.id]
            if file.stage is not Stage.SUPERSEDED
            and submission.round in (None, self._rounds[file.round_id][1])
        }

    def _is_lost(self, file: SyncedFile) -> bool:
        """As when the campaign file has come to this computer alone."""
        return file.stage.waits and not original_of(self._campaign, file)

    def _recognise(self, known: SyncedFile, file: RemoteFile, data: bytes) -> SyncedFile | None:
        if (found := digest(data)) == known.copy:
            return record_upload(self._campaign, known, file.version, self._staff)
        if found != known.original:
            return None
        stage = Stage.RESTORED if known.stage.is_sent else known.stage
        return self._shelve(replace(known, stage=stage, version=file.version, served=found), data)

    def _take_new(
        self, submission: RemoteSubmission, file: RemoteFile, data: bytes, known: SyncedFile | None
    ) -> SyncedFile:
        campaign, number = self._campaign, submission.round
        earlier = self._known[submission.id]
        name, latest = self._rounds[earlier[-1].round_id] if earlier else (submission.id, None)
        if latest and not number:
            # Once a review is in, others may have read it: a new file needs a new mark.
            number = latest + bool(known and known.delivered and submission.reviewed)
        with campaign.writing():
            submission_id, round_id = Catalogue(campaign).ensure(name, number)
            if submission.title:
                set_title(campaign, submission_id, submission.title)
            new = SyncedFile(
                round_id,
                file.id,
                submission.id,
                Stage.FETCHED,
                file.name,
                file.version,
                served=digest(data),
                original=digest(data),
                delivered=bool(known and known.delivered and known.round_id == round_id),
            )
            if known and known.round_id != round_id:
                save_synced_file(campaign, replace(known, stage=Stage.SUPERSEDED))
            # Someone may have uploaded a copy by hand, or carried one into the next round.
            for copy in copies_with_digest(campaign, new.original):
                if copy.mark.round_id == round_id and copy.mark.person_id is None:
                    new = replace(new, original=copy.source_digest, copy=copy.digest)
                    return record_upload(campaign, new, file.version, self._staff)
                if original := find_original(campaign, copy.source, copy.source_digest):
                    return self._shelve(replace(new, original=copy.source_digest), original.read())
            return self._shelve(new, data)

    def _shelve(self, file: SyncedFile, data: bytes) -> SyncedFile:
        if not original_of(self._campaign, file):
            with replacing(download_path(self._campaign, file)) as partial:
                partial.write_bytes(data)
        save_synced_file(self._campaign, file)
        return file
