"""The campaign file: making it, opening it, and changing it safely."""

import json
import os
import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from functools import cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from tellmark.campaign.planning import check_can_flag
from tellmark.campaign.settings import Settings
from tellmark.errors import TellmarkError
from tellmark.files import creating
from tellmark.pdf.carriers import DEFAULT_COVER
from tellmark.schemes.base import PoolOptions, Scheme
from tellmark.schemes.table import SCHEMES
from tellmark.text import now

SUFFIX = ".tellmark"
FORMAT_VERSION = 1
_SCHEMA = ("schema.sql", "office/schema.sql")
APPLICATION_ID = int.from_bytes(b"Tlmk")
WAIT_SECONDS = 20.0
"""How long to wait for another window or command to finish its change."""


class Campaign:
    """An open campaign file. As a context manager it closes the file and explains its errors."""

    def __init__(self, path: Path, wait: float) -> None:
        self.path = Path(os.path.abspath(path))  # noqa: PTH100 - a mapped drive keeps its letter
        self.db = sqlite3.connect(self.path, timeout=wait, isolation_level=None)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.db.close()
        if isinstance(error, sqlite3.Error | zlib.error) and (told := _explain(self.path, error)):
            raise told from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, with the write lock taken before anything is read. It may nest."""
        if self.db.in_transaction:
            yield self.db
            return
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield self.db

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several queries see one state of the campaign, though an import or a test is under way."""
        self.db.execute("SAVEPOINT look")
        try:
            yield
        finally:
            self.db.execute("RELEASE look")

    def recall(self, key: str, default: Any = None) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    def remember(self, key: str, value: Any) -> None:
        stored = json.dumps(value)
        if json.dumps(self.recall(key)) != stored:
            self.db.execute("REPLACE INTO meta VALUES (?, ?)", (key, stored))

    @property
    def settings(self) -> Settings:
        return Settings.from_json(self.recall("settings"))

    def change_settings(self, settings: Settings) -> None:
        _check(settings, self.schemes)
        if settings.schemes != self.settings.schemes:
            raise TellmarkError("A campaign's scheme cannot change; start a new campaign.")
        self.remember("settings", asdict(settings))

    @cached_property
    def schemes(self) -> list[Scheme]:
        """One for each layer, over the pool that this campaign drew from."""
        rows = self.db.execute("SELECT scheme, pool FROM layers ORDER BY layer").fetchall()
        return [_scheme(name, pool) for name, pool in rows]


@lru_cache(4)  # the window opens the file anew for each small task
def _scheme(name: str, pool: bytes) -> Scheme:
    return SCHEMES[name](json.loads(zlib.decompress(pool)))


def _check(settings: Settings, schemes: list[Scheme]) -> None:
    settings.check()
    check_can_flag(schemes, settings.alpha)
    if settings.cover != DEFAULT_COVER:
        from tellmark.pdf.truetype import advance_of

        advance_of(settings.cover)  # raises for a character that no bundled font has


def make_schemes(settings: Settings, options: PoolOptions) -> list[Scheme]:
    settings.check()
    return [SCHEMES[name](SCHEMES[name].make_pool(options)) for name in settings.schemes]


def create_campaign(
    path: Path, settings: Settings | None = None, options: PoolOptions | None = None
) -> Campaign:
    settings = settings or Settings()
    schemes = make_schemes(settings, options or PoolOptions())
    _check(settings, schemes)
    meta = {"settings": asdict(settings), "seed": secrets.randbits(63), "created_at": now()}
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(
            f"PRAGMA page_size = 16384; PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {FORMAT_VERSION};"
            + "".join(
                files("tellmark.campaign").joinpath(name).read_text("utf-8") for name in _SCHEMA
            )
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
    return open_campaign(path)


def open_campaign(path: Path, *, check: bool = True, wait: float = WAIT_SECONDS) -> Campaign:
    """`check` reads the whole file for damage; leave it out only for a file just checked."""
    _check_header(path)
    campaign = Campaign(path, wait)
    try:
        if check and campaign.db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise _damaged(path)
        # secure_delete: an erased person's text must not linger in free pages.
        campaign.db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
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


def _damaged(path: Path) -> TellmarkError:
    return TellmarkError(f"{path.name} is damaged and was left untouched; restore a backup.")


def _explain(path: Path, error: Exception) -> TellmarkError | None:
    """None for an error that is a fault in Tellmark and not in the file or the disk."""
    if isinstance(error, zlib.error):
        return _damaged(path)
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return _damaged(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            cause = "another window or command is using it; try again when that has finished"
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            cause = "the disk is full or cannot be reached; free some space and try again"
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            cause = "it or its folder is read-only; move it to a folder of your own"
        case _:
            return None
    return TellmarkError(f"{path.name} lost nothing, but was not changed because {cause}.")
