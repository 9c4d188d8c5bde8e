"""An open campaign file, and its transactions."""

import json
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from tellmark.batches import in_batches
from tellmark.errors import TellmarkError
from tellmark.long_paths import usable_path, whole_path
from tellmark.model.settings import Settings
from tellmark.schemes.base import Scheme
from tellmark.schemes.table import SCHEMES

SUFFIX = ".tellmark"
WAIT_SECONDS = 20.0
"""How long to wait for another window or command to finish its change."""
AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL whose ? takes `as_list(values)`, however many they are."""
_ROWS_A_STATEMENT = 250


def as_list(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def among_or_any(ids: Collection[int] | None) -> tuple[str, tuple[str, ...]]:
    """SQL to follow a column, and its parameters. None lets every value through."""
    if ids is None:
        return "IS NOT NULL", ()
    # What was added together has no gaps, and a range is several times as quick as a list.
    if ids and (last := max(ids)) - (first := min(ids)) + 1 == len(ids) == len(set(ids)):
        return f"BETWEEN {first:d} AND {last:d}", ()
    return AMONG, (as_list(ids),)


class Campaign:
    """As a context manager it closes the file and explains its errors.

    Only the modules of `tellmark.store` use its members that start with an underscore.
    """

    def __init__(self, path: Path, wait: float, *, in_memory: bool = False) -> None:
        self.path = usable_path(whole_path(path))
        place = ":memory:" if in_memory else self.path
        self._db = sqlite3.connect(place, timeout=wait, isolation_level=None)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._db.close()
        if isinstance(error, sqlite3.Error | zlib.error) and (told := _explain(self.path, error)):
            raise told from None  # SQLite's own message can quote a review

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, with the write lock taken before anything is read. It may nest."""
        if self._db.in_transaction:
            yield
            return
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several queries see one state of the campaign, though an import or a test is under way."""
        self._db.execute("SAVEPOINT look")
        try:
            yield
        finally:
            self._db.execute("RELEASE look")

    @property
    def settings(self) -> Settings:
        return Settings.from_json(self._recall("settings"))

    @cached_property
    def schemes(self) -> list[Scheme]:
        """One for each layer, over the pool that this campaign drew from."""
        rows = self._db.execute("SELECT scheme, pool FROM layers ORDER BY layer").fetchall()
        return [_scheme(name, pool) for name, pool in rows]

    def _recall(self, key: str, default: Any = None) -> Any:
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    def _remember(self, key: str, value: Any) -> None:
        stored = json.dumps(value)
        if json.dumps(self._recall(key)) != stored:
            self._db.execute("REPLACE INTO meta VALUES (?, ?)", (key, stored))

    def _rows(self, query: str, *values: object) -> list[dict[str, Any]]:
        cursor = self._db.execute(query, values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def _insert(self, table: str, row: dict[str, Any]) -> int:
        query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self._db.execute(query, tuple(row.values())).lastrowid or 0

    def _insert_rows(
        self,
        table: str,
        columns: Sequence[str],
        rows: Iterable[Sequence[object]],
        on_conflict: str = "FAIL",
    ) -> None:
        """Twice as quick as `executemany`.

        A value that a whole batch shares is bound once: None and enums are slow to bind.
        """
        for batch in in_batches(rows, _ROWS_A_STATEMENT):
            values = dict(zip(columns, zip(*batch, strict=True), strict=True))
            alike = {
                name: each[0]
                for name, each in values.items()
                if each[0] == each[-1] and each.count(each[0]) == len(each)
            }
            varied = {name: each for name, each in values.items() if name not in alike}
            row = ",".join([*(f"?{n}" for n in range(1, len(alike) + 1)), *"?" * len(varied)])
            self._db.execute(
                f"INSERT OR {on_conflict} INTO {table} ({','.join([*alike, *varied])})"
                f" VALUES {','.join([f'({row})'] * len(batch))}",
                [*alike.values(), *chain.from_iterable(zip(*varied.values(), strict=True))],
            )

    def _last_id(self, table: str) -> int:
        """The highest id that the table has ever given out."""
        row = self._db.execute(
            "SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)
        ).fetchone()
        return int(row[0]) if row else 0


@lru_cache(4)  # the window opens the file anew for each small task
def _scheme(name: str, pool: bytes) -> Scheme:
    return SCHEMES[name](json.loads(zlib.decompress(pool)))


class DamagedCampaign(TellmarkError):
    def __init__(self, path: Path, unrecognised: bool = False) -> None:
        super().__init__(path, unrecognised)
        self.path, self._unrecognised = path, unrecognised

    def __str__(self) -> str:
        what = "or is not a Tellmark campaign" if self._unrecognised else "and was left untouched"
        return (
            f"{self.path.name} is damaged {what}; put back its newest sound backup with "
            "“tellmark restore”, or choose another file."
        )


def _explain(path: Path, error: Exception) -> TellmarkError | None:
    """None for an error that is a fault in Tellmark and not in the file or the disk."""
    if isinstance(error, zlib.error) or str(error).startswith("Could not decode to UTF-8"):
        return DamagedCampaign(path)
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return DamagedCampaign(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            cause = "another window or command is using it; try again when that has finished"
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            cause = "the disk is full or cannot be reached; free some space and try again"
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            cause = "it or its folder is read-only; move it to a folder of your own"
        case _:
            return None
    return TellmarkError(f"{path.name} lost nothing, but was not changed because {cause}.")
