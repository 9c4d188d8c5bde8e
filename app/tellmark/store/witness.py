"""A record, outside the campaign file, of what an older copy of it would not know.

It lists what each test spent, and keyed hashes of the marks that were drawn, the people who were
erased and those who were permitted: no name, text or mark. Each desk keeps its own, in the backups
folder and in its own folder. A file that knows less than its witnesses has been put back from a backup.
"""

import json
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tellmark.errors import TellmarkError
from tellmark.files import digest, replacing
from tellmark.logs import app_folder
from tellmark.long_paths import usable_path
from tellmark.store.backup import backups_folder, keep_last_backup
from tellmark.store.campaign import Campaign
from tellmark.store.claims import this_desk
from tellmark.store.erasure import note_erasures
from tellmark.store.lost_marks import Trace, add_lost_traces, note_lost_marks, read_traces
from tellmark.store.lost_permissions import (
    note_permissions,
    permissions_changed_at,
    read_permissions,
    read_withdrawals,
)
from tellmark.store.run_records import (
    RunRecord,
    lost_branches,
    note_lost_branch,
    read_run_records,
    unite_lost_branches,
    unite_runs,
)
from tellmark.store.secret import campaign_id

_COMPANY = "has its witnesses"
_TRACE = re.compile(
    r"([0-9a-f]{16}) ([0-9a-f]{16}) (\d+) (\d+);"
)  # a line that was cut short is no match


class Witness(NamedTuple):
    file: str
    """The campaign file that it speaks of."""
    shared: bool
    """Other desks have changed that file too."""
    last_ids: dict[str, int]
    """The highest that each of these tables has given out."""
    runs: list[RunRecord]
    lost_branches: dict[str, float]
    erased: list[str]
    permissions: dict[str, float]
    permissions_changed_at: float
    withdrawals: dict[str, float]
    came_alone: bool
    """It knows nothing from before the file came here."""


def _read(folder: Path, name: str) -> dict[Path, Witness]:
    found = {}
    for path in folder.glob(f"{name} *.witness"):
        with suppress(OSError, ValueError, TypeError):  # half synced; the other one stands in
            found[path] = Witness(**json.loads(path.read_bytes()))
    return found


def _own_folder() -> Path:
    return usable_path(app_folder() / "witnesses")


def known_places(name: str) -> set[Path]:
    """Where this desk has worked on the campaign with this id."""
    return {Path(each.file) for each in _read(_own_folder(), name).values()}


def _own_files(campaign: Campaign) -> Iterator[Path]:
    for folder, owner in (
        (backups_folder(campaign.path), this_desk()),
        (_own_folder(), campaign.path),
    ):
        yield folder / f"{campaign_id(campaign)} {digest(os.fsencode(str(owner)))[:8]}.witness"


def _last_ids(campaign: Campaign) -> dict[str, int]:
    return {table: campaign._last_id(table) for table in ("marks", "parts", "history")}


def progress_of(campaign: Campaign) -> tuple[Any, ...]:
    """Changes whenever there is something new to witness."""
    counts = "SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM erased)"
    return (
        _last_ids(campaign),
        permissions_changed_at(campaign),
        *campaign._db.execute(counts).fetchone(),
    )


def bear_witness(campaign: Campaign) -> None:
    """After a commit. One that cannot be written now catches up after a later one."""
    name, own = campaign_id(campaign), list(_own_files(campaign))
    with campaign.snapshot():
        witness = Witness(
            str(campaign.path),
            any(each != own[0] for each in own[0].parent.glob(f"{name} *.witness")),
            _last_ids(campaign),
            read_run_records(campaign),
            lost_branches(campaign),
            [token.hex() for (token,) in campaign._db.execute("SELECT token FROM erased")],
            read_permissions(campaign),
            permissions_changed_at(campaign),
            read_withdrawals(campaign),
            came_alone(campaign),
        )
    for path in own:
        before = _read(path.parent, name).get(path)
        if before == witness:
            continue
        with (
            suppress(OSError, TellmarkError),
            replacing(path, private=False, durable=False) as partial,
        ):
            known = before.last_ids["marks"] if before else 0
            if known < witness.last_ids["marks"]:
                traces = read_traces(campaign, known)
                with path.with_suffix(".labels").open("a", encoding="ascii") as file:
                    file.writelines(
                        f"\n{t.token.hex()} {t.anchor.hex()} {t.round} {t.turn};" for t in traces
                    )
            partial.write_text(json.dumps(witness._asdict()), "ascii")


def _hear(campaign: Campaign, original: Path | None) -> tuple[dict[Path, Witness], bool]:
    """The witnesses of this file or, for a backup, of `original`; and whether they know all."""
    name = campaign_id(campaign)
    # A copy that still lies elsewhere is not lost: it can be merged.
    own = {
        path: each
        for path, each in _read(_own_folder(), name).items()
        if original or each.file == str(campaign.path) or not Path(each.file).exists()
    }
    waiting = {original or campaign.path, *(Path(each.file) for each in own.values())}
    complete = {Path(each.file) for each in own.values() if not each.shared}
    heard, places = own.copy(), set[Path]()
    while place := next(iter(waiting - places), None):
        places.add(place)
        if beside := _read(backups_folder(place), name):
            heard |= beside
            complete.add(place)
        if original:
            waiting |= _continued_at(place, name)
    if at_home := _read(backups_folder(campaign.path), name):
        # The folder was moved with the campaign, or another computer has another path to it.
        complete |= {campaign.path, original or campaign.path}
    # A recovery sheet does not say where its campaign lay, and names the new place instead.
    return heard | at_home, bool(complete) and waiting - {campaign.path} <= complete


def _continued_at(place: Path, name: str) -> set[Path]:
    """Where else backups of the file at `place` have been worked in."""
    found = set()
    for note in backups_folder(place).glob(f"{name} *.continued"):
        with suppress(OSError):
            found.add(Path(os.fsdecode(note.read_bytes())))
    return found


def _note_continued(campaign: Campaign, original: Path) -> None:
    """The witnesses beside `original` will not hear of what happens here."""
    here = os.fsencode(campaign.path)
    name = f"{campaign_id(campaign)} {digest(here)[:8]}.continued"
    with suppress(OSError):
        (backups_folder(original) / name).write_bytes(here)


def catch_up(campaign: Campaign) -> None:
    """Within a transaction, takes in what its witnesses know and this file does not."""
    original = campaign._recall("backup of")
    witnesses, know_all = _hear(campaign, Path(original) if original else None)
    newest_mark, branches = campaign._last_id("marks"), lost_branches(campaign)
    knew = progress_of(campaign)
    if original and not know_all:
        note_lost_branch(campaign)
    _note_company(campaign, witnesses.values(), is_backup=bool(original))
    for path, witness in witnesses.items():
        unite_runs(campaign, witness.runs)
        unite_lost_branches(campaign, witness.lost_branches)
        note_erasures(campaign, map(bytes.fromhex, witness.erased))
        note_permissions(
            campaign, witness.permissions, witness.withdrawals, witness.permissions_changed_at
        )
        if witness.last_ids["marks"] > newest_mark:
            with suppress(OSError):
                lost_ids = range(newest_mark + 1, witness.last_ids["marks"] + 1)
                add_lost_traces(campaign, _traces_beside(path), lost_ids)
        # No number is given out twice: a letter may already cite a case of the lost file.
        for table, last in witness.last_ids.items():
            _skip_ids(campaign, table, last)
    if progress_of(campaign) != knew:
        keep_last_backup(campaign)
    is_unwitnessed = lost_branches(campaign) != branches
    if is_unwitnessed or campaign._last_id("marks") > newest_mark:
        note_lost_marks(campaign, unknown=is_unwitnessed)
    if original and Path(original) != campaign.path:
        _note_continued(campaign, Path(original))
    if original:
        campaign._db.execute("DELETE FROM meta WHERE key = 'backup of'")


def came_alone(campaign: Campaign) -> bool:
    """The file was used, and then met none of its witnesses. Was it moved, or is it an old copy?"""
    return campaign._recall(_COMPANY) is False


def _note_company(campaign: Campaign, witnesses: Collection[Witness], *, is_backup: bool) -> None:
    """A backup with no witness is known to be old, and is charged for that instead."""
    before = campaign._recall(_COMPANY)
    if before is None or any(not each.came_alone for each in witnesses):
        campaign._remember(_COMPANY, True)
    elif not (is_backup or known_places(campaign_id(campaign))):
        campaign._remember(_COMPANY, False)


def _traces_beside(witness: Path) -> list[Trace]:
    lines = _TRACE.findall(witness.with_suffix(".labels").read_text("ascii", "ignore"))
    return [
        Trace(bytes.fromhex(token), bytes.fromhex(by), int(number), int(turn))
        for token, by, number, turn in lines
    ]


def _skip_ids(campaign: Campaign, table: str, last: int) -> None:
    if last > campaign._last_id(table):
        campaign._db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        campaign._db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))
