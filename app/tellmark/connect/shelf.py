"""Where a synced file's original and its copy lie on this computer."""

import re
from dataclasses import replace
from pathlib import Path

from tellmark.connect.base import RemoteFile
from tellmark.model.deliveries import Way
from tellmark.model.marks import Copy
from tellmark.model.syncing import Stage, SyncedFile
from tellmark.sources import Source
from tellmark.steps.kept_originals import DIGEST_IN_NAMES
from tellmark.steps.mark.originals import find_original
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_round
from tellmark.store.deliveries import record_delivery
from tellmark.store.syncing import save_synced_file


def sync_folder(campaign: Campaign) -> Path:
    return campaign.path.with_name(f"{campaign.path.name}-sync")


def local_name(name: str) -> str:
    """The server's name for a file, made safe to write to."""
    return Source(Path(re.sub(r"[/\\:]", "_", name).strip(". ") or "_")).relative


def download_path(campaign: Campaign, file: SyncedFile) -> Path:
    """Where it waits until marking has put it among the campaign's originals."""
    folder = f"{file.submission}-{file.remote_id}-{file.original[:DIGEST_IN_NAMES]}"
    return sync_folder(campaign) / "fetched" / folder / local_name(file.name)


def original_of(campaign: Campaign, file: SyncedFile) -> Source | None:
    copy = copy_of(campaign, file)
    places = [Source(download_path(campaign, file)), *([copy.source] if copy else [])]
    return next(filter(None, (find_original(campaign, p, file.original) for p in places)), None)


def copy_of(campaign: Campaign, file: SyncedFile) -> Copy | None:
    copies = reversed(copies_of_round(campaign, file.round_id))
    return next((copy for copy in copies if copy.digest == file.copy), None)


def on_server(file: SyncedFile) -> RemoteFile:
    return RemoteFile(file.submission, file.remote_id, file.name, file.version)


def record_upload(campaign: Campaign, file: SyncedFile, version: str, staff: str) -> SyncedFile:
    """Its copy has been seen on the server, under this version."""
    uploaded = replace(
        file, stage=Stage.UPLOADED, version=version, served=file.copy, delivered=True
    )
    with campaign.writing():
        save_synced_file(campaign, uploaded)
        if not file.stage.is_sent and (copy := copy_of(campaign, file)):
            record_delivery(campaign, copy.id, None, Way.UPLOADED, staff)
    return uploaded
