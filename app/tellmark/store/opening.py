"""Making a campaign file, and opening one.

Only SQLite may open the file. On Mac and Linux, closing any other handle to it drops every lock
that this process holds on it.
"""

import json
import logging
import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from tellmark.errors import TellmarkError
from tellmark.files import creating
from tellmark.long_paths import usable_path
from tellmark.model import secret
from tellmark.model.settings import Settings
from tellmark.schemes.base import Scheme
from tellmark.store.campaign import WAIT_SECONDS, Campaign, DamagedCampaign
from tellmark.store.guarding import GuardedCampaign
from tellmark.store.migration import FORMAT_VERSION, convert, read_script, read_version, upgrade
from tellmark.store.secret import secret_values
from tellmark.store.soundness import check_pages, check_quickly, check_whole
from tellmark.text import now

APPLICATION_ID = int.from_bytes(b"Tlmk")


class Recovered(NamedTuple):
    """The secret of a campaign whose file was lost."""

    seed: int
    primes: secret.Primes
    key_made_at: str


def create_file(
    path: Path,
    settings: Settings,
    schemes: list[Scheme],
    recovered: Recovered | None = None,
) -> None:
    seed, primes = recovered[:2] if recovered else (secrets.randbits(63), secret.new_primes())
    meta = {"settings": asdict(settings), "created_at": now()} | secret_values(seed, primes)
    if recovered:
        meta |= {"backup of": str(usable_path(path.absolute())), "key made": recovered.key_made_at}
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
        db.execute("DELETE FROM edits")  # a recovered campaign's defaults must lose in a merge
        db.commit()
        with creating(path) as partial:
            partial.write_bytes(db.serialize())


def open_campaign(path: Path, *, check: bool = True, wait: float = WAIT_SECONDS) -> Campaign:
    """`check` looks for damage; leave it out only for a file just checked."""
    logging.getLogger(__name__).debug("Opening %s", path.name)
    campaign = _connect(GuardedCampaign, path, wait)
    try:
        _check_kind(campaign)
        upgrade(campaign)
        if check:
            check_quickly(campaign)
        _set_up(campaign)
    except BaseException as error:
        campaign.__exit__(type(error), error, None)
        raise
    return campaign


@contextmanager
def as_it_is(path: Path) -> Iterator[Campaign]:
    """A campaign of any format with every page checked, only to be read or copied."""
    with _connect(Campaign, path, WAIT_SECONDS) as campaign:
        _check_kind(campaign)
        (check_whole if read_version(campaign) == FORMAT_VERSION else check_pages)(campaign)
        yield campaign


@contextmanager
def copy_in_memory(path: Path) -> Iterator[Campaign]:
    """In today's format. Changing it leaves the file as it is, and no trace on any disk."""
    with Campaign(path, 0, in_memory=True) as copy:
        with as_it_is(path) as stored, stored.snapshot():
            stored._db.execute("SELECT 1 FROM meta").fetchone()
            stored._db.backup(copy._db)
        convert(copy)
        _set_up(copy)
        yield copy


def _connect(kind: type[Campaign], path: Path, wait: float) -> Campaign:
    try:
        usable_path(path).stat()
        return kind(path, wait)
    except FileNotFoundError as error:
        raise TellmarkError(
            f"{path} does not exist; check the name, or make a new campaign."
        ) from error
    except (OSError, sqlite3.OperationalError) as error:
        raise TellmarkError(
            f"{path} cannot be opened; close it in other programs, and check that it is a "
            "file you may open."
        ) from error


def _check_kind(campaign: Campaign) -> None:
    try:
        (kind,) = campaign._db.execute("PRAGMA application_id").fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise
        kind = None
    if kind != APPLICATION_ID or read_version(campaign) < 1:
        raise DamagedCampaign(campaign.path, unrecognised=True)
    if read_version(campaign) > FORMAT_VERSION:
        raise TellmarkError(
            f"{campaign.path.name} was made by a newer Tellmark; update Tellmark to open it."
        )


def _set_up(campaign: Campaign) -> None:
    # An erased person's text must linger neither in free pages nor in a temporary file.
    campaign._db.executescript(
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
        "PRAGMA cell_size_check = ON; PRAGMA fullfsync = ON;"
    )
