"""Putting a backup in the place of a campaign file, which is kept."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from tellmark.files import creating, replacing, share_like
from tellmark.long_paths import usable_path
from tellmark.model.secret import public_id
from tellmark.store.backup import Occasion, automatic_path, write_backup
from tellmark.store.campaign import WAIT_SECONDS, Campaign


def id_if_legible(path: Path) -> str | None:
    """The id of the campaign in a file that may be damaged."""
    if usable_path(path).is_file():
        with suppress(sqlite3.Error, TypeError, ValueError), closing(_connect(path)) as db:
            db.execute("PRAGMA writable_schema = ON")  # reads on, though the file was cut short
            (seed,) = db.execute("SELECT value FROM meta WHERE key = 'seed'").fetchone()
            return public_id(json.loads(seed))
    return None


def is_backup(path: Path) -> bool:
    with suppress(sqlite3.Error), closing(_connect(path)) as db:
        return bool(db.execute("SELECT 1 FROM meta WHERE key = 'backup of'").fetchone())
    return False


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(usable_path(path), timeout=WAIT_SECONDS)


def put_back(backup: Campaign, path: Path) -> Path | None:
    """Returns where the file that was there has gone. Nothing may have that file open."""
    kept = None
    with replacing(path) as partial:
        write_backup(backup, partial, path, path)
        if path.exists():
            kept = automatic_path(path, public_id(backup._recall("seed")), Occasion.REPLACED)
            with creating(kept) as copy:
                shutil.copyfile(path, copy)
            share_like(path, partial)
        # Played back into the backup, the old file's journal would damage it.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    return kept
