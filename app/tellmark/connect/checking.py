"""Downloads each uploaded copy again, and audits what came."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tellmark.batches import in_batches
from tellmark.connect.base import Remote
from tellmark.connect.errors import Refused
from tellmark.connect.plans import about
from tellmark.connect.shelf import local_name, on_server
from tellmark.files import digest, replacing
from tellmark.model.syncing import Stage, SyncedFile
from tellmark.progress import Progress
from tellmark.steps.audit.auditing import audit
from tellmark.store.campaign import Campaign
from tellmark.store.syncing import read_synced_files, save_synced_file

_AT_ONCE = 50
_FAULTY = (
    "The file that the server gives reviewers is not a sound copy; put the original back, "
    "or download the file and audit it."
)


def check_uploads(campaign: Campaign, remote: Remote, progress: Progress) -> dict[str, str]:
    """What is wrong with each copy that is not known to be in place, by its remote id."""
    waiting = [file for file in read_synced_files(campaign) if file.stage is Stage.UPLOADED]
    failures = {}
    for some in in_batches(enumerate(waiting), _AT_ONCE):
        with TemporaryDirectory() as folder:
            intact: dict[Path, SyncedFile] = {}
            for done, file in some:
                progress("Downloading the copies again", done, len(waiting))
                try:
                    data = remote.download(on_server(file))
                except Refused as refusal:
                    sentence = f"Its copy was uploaded but could not be checked. {refusal}"
                    failures[file.remote_id] = about(file.submission, sentence)
                    continue
                if digest(data) != file.copy:
                    save_synced_file(campaign, replace(file, stage=Stage.FAULTY))
                    continue
                with replacing(path := Path(folder, str(done), local_name(file.name))) as partial:
                    partial.write_bytes(data)
                intact[path] = file
            answers = audit(campaign, [*intact], progress) if intact else []
        passed = {answer.source.path for answer in answers if answer.source and answer.passed}
        for path, file in intact.items():
            stage = Stage.IN_PLACE if path in passed else Stage.FAULTY
            save_synced_file(campaign, replace(file, stage=stage))
    faulty = (file for file in read_synced_files(campaign) if file.stage is Stage.FAULTY)
    return failures | {file.remote_id: about(file.submission, _FAULTY) for file in faulty}
