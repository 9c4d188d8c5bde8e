"""The files that reviewers attach. They are looked for when a round has another finished review."""

from dataclasses import replace

from tellmark.connect.base import Remote, RemoteFile, read_export
from tellmark.connect.errors import Refused
from tellmark.connect.plans import about
from tellmark.connect.shelf import local_name
from tellmark.inputs.absences import NOT_ASSIGNED
from tellmark.inputs.values import ReviewRow
from tellmark.model.reviews import Origin
from tellmark.model.statuses import Gap
from tellmark.model.syncing import SyncedFile
from tellmark.store.campaign import Campaign
from tellmark.store.syncing import read_synced_files, save_synced_file


def finished(rows: list[ReviewRow]) -> list[ReviewRow]:
    return [row for row in rows if row.gap not in (*NOT_ASSIGNED, Gap.UNFINISHED)]


class Attachments:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._seen: dict[SyncedFile, SyncedFile] = {}
        self.rows: list[ReviewRow] = []
        self.failures: list[str] = []

    def fetch(self, file: SyncedFile, number: int, reviews: list[ReviewRow]) -> None:
        """`file` is the one that keeps the record for this round."""
        reviews = finished(reviews)
        if len(reviews) == file.reviews:
            return
        try:
            listed = self._remote.attachments(file.submission, number)
            new = [each for each in listed if each[0].id not in file.attachments]
            self.rows += [row for each in new for row in self._read(*each, reviews)]
        except Refused as refusal:
            self.failures.append(about(file.submission, f"An attachment was not read. {refusal}"))
            return
        seen = (*file.attachments, *(attachment.id for attachment, _ in new))
        self._seen[file] = replace(file, reviews=len(reviews), attachments=seen)

    def record(self, campaign: Campaign) -> None:
        """Call it in the transaction that imports the rows."""
        for file in read_synced_files(campaign):
            if file in self._seen:
                save_synced_file(campaign, self._seen[file])

    def _read(self, file: RemoteFile, uploader: str, reviews: list[ReviewRow]) -> list[ReviewRow]:
        own = (r for r in reviews if uploader in (r.reviewer, *(who for _, who in r.other_ids)))
        if not (review := next(own, None)):
            sentence = (
                f"{uploader} attached {file.name} for a reviewer; import it under their name."
            )
            self.failures.append(about(file.submission, sentence))
            return []
        batch = read_export(local_name(file.name), self._remote.download(file))
        texts = [row for row in batch.reviews if row.origin is Origin.DOCUMENT]
        if not texts:
            sentence = f"{file.name}, which {uploader} attached, cannot be read; paste its text."
            self.failures.append(about(file.submission, sentence))
            texts = [review._replace(text="", where=file.name, gap=Gap.UNREAD_PIECE)]
        return [
            review._replace(text=row.text, where=row.where, gap=row.gap, origin=Origin.DOCUMENT)
            for row in texts
        ]
