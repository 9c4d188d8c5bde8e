"""Whole, consistent copies of the campaign: on request, and by themselves after a change."""

import json
import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from tellmark.errors import TellmarkError
from tellmark.files import creating, share_like
from tellmark.long_paths import usable_path
from tellmark.progress import Progress, silent
from tellmark.store.campaign import SUFFIX, Campaign
from tellmark.store.secret import campaign_id
from tellmark.store.soundness import check_whole
from tellmark.text import now

_PAGES_A_STEP = 1_000
_LARGE_BYTES = 8_000_000
_BETWEEN_LARGE_BACKUPS = timedelta(hours=4)
_KEPT = (("%Y%m%d%H%M%S%f", 3), ("%Y%m%d", 5), ("%Y%m", 3))
"""The newest backup of each of the last few moments, days and months."""
_TIME = "%Y-%m-%d %H%M%S.%f"


class Occasion(StrEnum):
    """Why a file is among the backups. Only the routine ones are rotated."""

    ROUTINE = ""
    UPGRADE = "before the upgrade"
    REPLACED = "replaced"
    OVERWRITTEN = "overwritten"
    """The last backup before an older file took the campaign's place without Tellmark."""
    MERGED = "merged"


_AUTOMATIC = re.compile(
    rf"(\d{{4}}-\d\d-\d\d \d{{6}}\.\d{{6}}) ([0-9a-f]{{16}}) ?({'|'.join(Occasion)})\{SUFFIX}"
)


class Backup(NamedTuple):
    made_at: datetime
    file: Path
    campaign: str
    occasion: Occasion


def backup_name(campaign_file: Path) -> str:
    return f"{campaign_file.stem} backup {now()[:19].replace(':', '')}{SUFFIX}"


def backups_folder(campaign_file: Path) -> Path:
    return usable_path(campaign_file).with_name(f"{campaign_file.stem} backups")


def former_places(campaign_file: Path) -> list[Path]:
    """Files beside it that were renamed or merged away, and left their backups behind."""
    folders = usable_path(campaign_file).parent.glob("* backups")
    files = (each.with_name(each.name.removesuffix(" backups") + SUFFIX) for each in folders)
    return [file for file in files if not file.exists()]


def is_automatic_backup(path: Path) -> bool:
    return path.parent.name.endswith(" backups") and bool(_AUTOMATIC.fullmatch(path.name))


def automatic_path(campaign_file: Path, name: str, occasion: Occasion = Occasion.ROUTINE) -> Path:
    """`name` is the campaign's id: a new campaign may take the file name of an old one."""
    stem = f"{datetime.now(UTC):{_TIME}} {name} {occasion}".strip()
    return backups_folder(campaign_file) / f"{stem}{SUFFIX}"


def list_backups(places: Iterable[Path], name: str | None = None) -> list[Backup]:
    """The automatic ones beside these campaign files, newest first."""
    found = (
        Backup(datetime.strptime(m[1], _TIME).replace(tzinfo=UTC), path, m[2], Occasion(m[3]))
        for folder in set(map(backups_folder, places))
        for path in folder.glob(f"*{SUFFIX}")
        if (m := _AUTOMATIC.fullmatch(path.name))
    )
    return sorted((each for each in found if name in (None, each.campaign)), reverse=True)


def back_up(campaign: Campaign, path: Path, progress: Progress = silent) -> Path:
    """Into a folder, it goes under a name with the time. Only its owner can read it."""
    if usable_path(path).is_dir():
        path /= backup_name(campaign.path)
    if path.suffix.lower() != SUFFIX:
        raise TellmarkError(f"{path.name} must end in {SUFFIX}, or be a folder; rename it.")
    with creating(path) as partial:
        write_backup(campaign, partial, path, campaign.path, progress)
    return path


def write_backup(
    campaign: Campaign, partial: Path, named: Path, original: Path, progress: Progress = silent
) -> None:
    """The copy knows that it is a backup of `original`, which may have gone on without it."""

    def report(status: int, left: int, pages: int) -> None:
        progress("Backing up", pages - left, pages)

    # The read lock is held throughout: without it, the backup would wait for ever on a busy
    # file, and start again after each change.
    with campaign.snapshot(), closing(sqlite3.connect(partial, isolation_level=None)) as copy:
        campaign._db.execute("SELECT 1 FROM meta").fetchone()
        try:
            copy.execute("PRAGMA journal_mode = OFF")
            campaign._db.backup(copy, pages=_PAGES_A_STEP, progress=report)
            copy.execute("DELETE FROM meta WHERE key = 'traces left'")  # see traces.py
            copy.execute(
                "INSERT OR IGNORE INTO meta VALUES ('backup of', ?)", (json.dumps(str(original)),)
            )
        except sqlite3.OperationalError as error:
            raise TellmarkError(
                f"{named.name} could not be written ({error}); free some space, or choose "
                "another place."
            ) from error


def back_up_automatically(campaign: Campaign) -> Path:
    """A damaged campaign is refused, so that it never pushes a sound backup out."""
    check_whole(campaign)
    name = campaign_id(campaign)
    path = back_up(campaign, automatic_path(campaign.path, name))
    share_like(campaign.path, path)
    rotated = [each for each in list_backups([campaign.path], name) if not each.occasion]
    kept = {path}
    for period, most in _KEPT:
        newest: dict[str, Path] = {}
        for each in rotated:
            newest.setdefault(each.made_at.strftime(period), each.file)
        kept.update(list(newest.values())[:most])
    for each in rotated:
        if each.file not in kept:
            each.file.unlink(missing_ok=True)
    return path


def keep_last_backup(campaign: Campaign) -> None:
    """It holds work that the file has lost, so it must outlast the rotation."""
    for newest in list_backups([campaign.path], campaign_id(campaign))[:1]:
        if newest.occasion is Occasion.ROUTINE:
            with suppress(OSError):
                newest.file.rename(
                    newest.file.with_stem(f"{newest.file.stem} {Occasion.OVERWRITTEN}")
                )


def backup_is_due(campaign: Campaign) -> bool:
    """A small campaign's is due after every change, and a large one's every few hours."""
    newest = list_backups([campaign.path], campaign_id(campaign))[:1]
    if not newest:
        return campaign._last_id("marks") > 0
    file, made_at = campaign.path.stat(), newest[0].made_at
    is_spaced = abs(datetime.now(UTC) - made_at) > _BETWEEN_LARGE_BACKUPS
    return file.st_mtime > made_at.timestamp() and (is_spaced or not is_large(campaign))


def is_large(campaign: Campaign) -> bool:
    return campaign.path.stat().st_size >= _LARGE_BYTES
