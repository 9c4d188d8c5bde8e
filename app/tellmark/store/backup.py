"""A whole, consistent copy of the campaign, even while it is open elsewhere."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import creating
from tellmark.progress import Progress, silent
from tellmark.store.campaign import SUFFIX, Campaign
from tellmark.text import now

_PAGES_A_STEP = 1_000


def backup_name(campaign_file: Path) -> str:
    return f"{campaign_file.stem} backup {now()[:19].replace(':', '')}{SUFFIX}"


def back_up(campaign: Campaign, path: Path, progress: Progress = silent) -> Path:
    """Into a folder, it goes under a name with the time. Only its owner can read it."""
    if path.is_dir():
        path /= backup_name(campaign.path)
    if path.suffix.lower() != SUFFIX:
        raise TellmarkError(f"{path.name} must end in {SUFFIX}, or be a folder; rename it.")

    def report(status: int, left: int, pages: int) -> None:
        progress("Backing up", pages - left, pages)

    with campaign._db as db:
        # The read lock is held throughout: without it, the backup would wait for ever on a busy
        # file, and start again after each change.
        db.execute("BEGIN")
        db.execute("SELECT 1 FROM meta").fetchone()
        with creating(path) as partial, closing(sqlite3.connect(partial)) as copy:
            try:
                copy.execute("PRAGMA journal_mode = OFF")
                db.backup(copy, pages=_PAGES_A_STEP, progress=report)
            except sqlite3.OperationalError as error:
                raise TellmarkError(
                    f"{path.name} could not be written ({error}); choose another place."
                ) from error
    return path
