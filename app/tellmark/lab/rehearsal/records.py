"""The file beside the campaign that keeps its rehearsals."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import digest, write_failure
from tellmark.lab.rehearsal.plan import Plan, Slot
from tellmark.lab.rehearsal.trial import Trial
from tellmark.store.campaign import WAIT_SECONDS, Campaign
from tellmark.store.meta import campaign_seed
from tellmark.text import now

_APPLICATION_ID = int.from_bytes(b"Tlmr")
_FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {_FORMAT_VERSION};
CREATE TABLE IF NOT EXISTS runs (id INTEGER PRIMARY KEY, campaign, fingerprint, plan, started);
CREATE TABLE IF NOT EXISTS trials (
    id INTEGER PRIMARY KEY, run INTEGER REFERENCES runs, state DEFAULT 'waiting', details
);
CREATE INDEX IF NOT EXISTS trials_by_run ON trials (run, state);
COMMIT;
"""
_TO_DO = "state IN ('waiting', 'stopped')"


@dataclass(frozen=True)
class Rehearsal:
    id: int
    fingerprint: str
    plan: Plan
    started: str
    to_do: int


def records_path(campaign: Campaign) -> Path:
    return campaign.path.with_name(f"{campaign.path.name}.rehearsal")


class Records:
    def __init__(self, db: sqlite3.Connection, campaign: Campaign) -> None:
        self._db = db
        # A new campaign under an old name has other pools, and must not inherit these runs.
        self._campaign = digest(str(campaign_seed(campaign)).encode())

    def runs(self) -> list[Rehearsal]:
        rows = self._db.execute(
            "SELECT id, fingerprint, plan, started,"
            f" (SELECT count(*) FROM trials WHERE run = runs.id AND {_TO_DO})"
            " FROM runs WHERE campaign = ? ORDER BY id",
            (self._campaign,),
        )
        return [
            Rehearsal(run, fingerprint, Plan.from_json(json.loads(plan)), started, to_do)
            for run, fingerprint, plan, started, to_do in rows
        ]

    def latest(self, fingerprint: str) -> Rehearsal | None:
        return next((run for run in self.runs()[::-1] if run.fingerprint == fingerprint), None)

    def add(self, plan: Plan, fingerprint: str, slots: list[Slot], run: int | None = None) -> int:
        """Adds waiting trials to this run, or to a new one, whose id it returns."""
        with self._db as db:
            if run is None:
                (run,) = db.execute(
                    "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                    (self._campaign, fingerprint, json.dumps(asdict(plan)), now()),
                ).fetchone()
            db.executemany(
                "INSERT INTO trials (run, details) VALUES (?, ?)",
                ((run, json.dumps(slot._asdict())) for slot in slots),
            )
        return int(run)

    def next_id(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(id), 0) + 1 FROM trials").fetchone()[0])

    def add_ready(self, trial: Trial) -> Trial:
        """Adds a waiting trial that has its mark already."""
        with self._db as db:
            (number,) = db.execute(
                "INSERT INTO trials (run, details) VALUES (?, ?) RETURNING id",
                (trial.run, json.dumps(asdict(trial))),
            ).fetchone()
        return replace(trial, id=number)

    def save(self, trial: Trial) -> None:
        """A finished trial is never changed, even by a second window on the same run."""
        with self._db as db:
            db.execute(
                f"UPDATE trials SET state = ?, details = ? WHERE id = ? AND {_TO_DO}",
                (trial.state, json.dumps(asdict(replace(trial, time=now()))), trial.id),
            )

    def trials(self, run: int) -> list[Trial]:
        return self._read("run", run)

    def trial(self, number: int) -> Trial:
        if not (0 < number < 2**63 and (found := self._read("trials.id", number))):
            raise TellmarkError(f"This campaign has no trial {number}; check the number.")
        return found[0]

    def _read(self, column: str, value: int) -> list[Trial]:
        rows = self._db.execute(
            "SELECT trials.id, run, state, details FROM trials JOIN runs ON runs.id = run"
            f" WHERE {column} = ? AND campaign = ? ORDER BY trials.id",
            (value, self._campaign),
        )
        trials = []
        for number, run, state, details in rows:
            values = json.loads(details) | {"id": number, "run": run, "state": state}
            values["spans"] = tuple(map(tuple, values.get("spans", ())))
            for name in ("watermarks", "instructions"):
                values[name] = tuple(values.get(name, ()))
            trials.append(Trial(**values))
        return trials


@contextmanager
def open_records(campaign: Campaign, *, create: bool = False) -> Iterator[Records]:
    """Without `create`, a missing file reads as empty and stays missing."""
    path = records_path(campaign)
    try:
        if create and not path.exists():
            path.touch(0o600)
        with closing(sqlite3.connect(path if path.exists() else ":memory:", WAIT_SECONDS)) as db:
            _prepare(db, path)
            yield Records(db, campaign)
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.OperationalError):
            cure = "check that the disk has room and that no other window is using it"
        else:
            cure = "move it away to start afresh"
        raise TellmarkError(f"{path.name} cannot be used ({error}); {cure}.") from error
    except OSError as error:
        raise write_failure(path, error) from error


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    found = db.execute(
        "SELECT * FROM pragma_page_count, pragma_application_id, pragma_user_version"
    ).fetchone()
    if found[0] == 0:
        db.executescript(_SCHEMA)
    elif found[1:] != (_APPLICATION_ID, _FORMAT_VERSION):
        raise TellmarkError(
            f"{path.name} is not a rehearsal file of this version of Tellmark; move it away."
        )
