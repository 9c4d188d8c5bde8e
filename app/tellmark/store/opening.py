"""Making a campaign file, and opening one."""

import json
import logging
import secrets
import sqlite3
import zlib
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import creating
from tellmark.model.settings import Settings
from tellmark.schemes.base import Scheme
from tellmark.store.campaign import WAIT_SECONDS, Campaign, damaged_campaign
from tellmark.store.migration import FORMAT_VERSION, read_script, upgrade
from tellmark.text import now

APPLICATION_ID = int.from_bytes(b"Tlmk")


def create_file(path: Path, settings: Settings, schemes: list[Scheme]) -> None:
    meta = {"settings": asdict(settings), "seed": secrets.randbits(63), "created_at": now()}
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(
            f"PRAGMA page_size = 16384; PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {FORMAT_VERSION};" + read_script("schema.sql")
        )
        db.executemany(
            "INSERT INTO meta VALUES (?, ?)", ((k, json.dumps(v)) for k, v in meta.items())
        )
        for layer, scheme in enumerate(schemes):
            pool = zlib.compress(json.dumps(scheme.pool).encode(), 1)
            db.execute("INSERT INTO layers VALUES (?, ?, ?)", (layer, scheme.name, pool))
        db.commit()
        with creating(path) as partial:
            partial.write_bytes(db.serialize())


def open_campaign(path: Path, *, check: bool = True, wait: float = WAIT_SECONDS) -> Campaign:
    """`check` reads the whole file for damage; leave it out only for a file just checked."""
    logging.getLogger(__name__).debug("Opening %s", path.name)
    _check_header(path)
    campaign = Campaign(path, wait)
    try:
        if check and campaign._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise damaged_campaign(path)
        upgrade(campaign)
        # secure_delete: an erased person's text must not linger in free pages.
        campaign._db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
    except BaseException as error:
        campaign.__exit__(type(error), error, None)
        raise
    return campaign


def _check_header(path: Path) -> None:
    """Reads the bytes itself, because SQLite may write to a file that it only opens."""
    try:
        with path.open("rb") as file:
            header = file.read(100)
    except FileNotFoundError as error:
        raise TellmarkError(
            f"{path} does not exist; check the name, or make a new campaign."
        ) from error
    except OSError as error:
        raise TellmarkError(
            f"{path.name} cannot be opened ({error.strerror}); close it in other programs and try again."
        ) from error
    if (
        not header.startswith(b"SQLite format 3\0")
        or int.from_bytes(header[68:72]) != APPLICATION_ID
    ):
        raise TellmarkError(
            f"{path.name} is damaged or is not a Tellmark campaign; choose another file or a backup."
        )
    if int.from_bytes(header[60:64]) > FORMAT_VERSION:
        raise TellmarkError(
            f"{path.name} was made by a newer Tellmark; update Tellmark to open it."
        )
