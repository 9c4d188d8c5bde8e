"""The two copies, and which of their rows are the same."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from tellmark.store.campaign import Campaign

Row = dict[str, Any]
Match = tuple[Row | None, Row]
"""Our row, if we have it, and theirs."""

_REFERS_TO = {
    "submission_id": "submissions",
    "round_id": "rounds",
    "person_id": "people",
    "mark_id": "marks",
    "copy_id": "copies",
    "part_id": "parts",
    "import_id": "imports",
    "run_id": "runs",
}


def match(
    ours: Iterable[Row], theirs: Iterable[Row], *keys: Callable[[Row], Hashable]
) -> list[Match]:
    """Pairs rows that have the same first key, then what is left by the next. None never matches."""
    left, wanted, found = list(ours), list(theirs), dict[int, Row]()
    for key in keys:
        waiting = _numbered(left, key)
        unmatched = (row for row in wanted if id(row) not in found)
        for name, row in _numbered(unmatched, key).items():
            if name in waiting:
                found[id(row)] = waiting[name]
        taken = set(map(id, found.values()))
        left = [row for row in left if id(row) not in taken]
    return [(found.get(id(row)), row) for row in wanted]


def _numbered(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> dict[Hashable, Row]:
    """A file can have the same row twice, and then has it twice after a merge."""
    seen, numbered = Counter[Hashable](), dict[Hashable, Row]()
    for row in rows:
        if (name := key(row)) is not None:
            seen[name] += 1
            numbered[name, seen[name]] = row
    return numbered


def without(row: Row, *names: str) -> Row:
    return {name: value for name, value in row.items() if name not in names}


def _edits(campaign: Campaign) -> dict[tuple[str, str], str]:
    return {row[:2]: row[2] for row in campaign._db.execute("SELECT * FROM edits")}


class Pair:
    def __init__(self, ours: Campaign, theirs: Campaign) -> None:
        self.ours, self.theirs = ours, theirs
        self.our_edits, self.their_edits = _edits(ours), _edits(theirs)
        self.ids: dict[str, dict[int, int]] = {table: {} for table in _REFERS_TO.values()}
        """By table, our id for each of theirs."""
        self.added = Counter[str]()
        self.touched: set[int] = set()
        """Submissions in whose marks or reviews the copies differed."""
        self._stamps = dict(self.our_edits)

    def both(self, table: str, order: str = "1") -> tuple[list[Row], list[Row]]:
        query = f"SELECT * FROM {table} ORDER BY {order}"
        return self.ours._rows(query), self.theirs._rows(query)

    def translated(self, row: Row) -> Row:
        """One of their rows, with our ids for all that it refers to."""
        return row | {
            name: self.ids[table][row[name]]
            for name, table in _REFERS_TO.items()
            if row.get(name) is not None
        }

    def add(self, table: str, row: Row) -> int:
        """`row` refers to our ids, and has their id for itself if it has one."""
        number = self.ours._insert(table, without(row, "id"))
        if table in self.ids:
            self.ids[table][row["id"]] = number
        self.added[table] += 1
        return number

    def update(self, table: str, row: Row, values: Row, *key: str) -> None:
        """Writes only what differs, so that merging again changes no byte."""
        if changed := {name: value for name, value in values.items() if row[name] != value}:
            names = key or ("id",)
            self.ours._db.execute(
                f"UPDATE {table} SET {', '.join(f'{name} = ?' for name in changed)}"
                f" WHERE {' AND '.join(f'{name} = ?' for name in names)}",
                (*changed.values(), *(row[name] for name in names)),
            )
            row.update(changed)

    def is_edited(self, what: str, our_key: object, their_key: object) -> bool:
        return (what, str(our_key)) in self.our_edits or (what, str(their_key)) in self.their_edits

    def later(self, what: str, keys: tuple[object, object], ours: Row, theirs: Row) -> Row:
        """The values that were set last. `keys` name the row in each copy's `edits`."""
        our_time = self.our_edits.get((what, str(keys[0])), "")
        their_time = self.carry_stamp(what, *keys)
        if ours == theirs or our_time != their_time:
            return theirs if their_time > our_time else ours
        return max(ours, theirs, key=lambda row: [(v is not None, v) for v in row.values()])

    def carry_stamp(self, what: str, our_key: object, their_key: object) -> str:
        stamp = self.their_edits.get((what, str(their_key)), "")
        if stamp > self._stamps.get((what, str(our_key)), ""):
            self._stamps[what, str(our_key)] = stamp
        return stamp

    def store_stamps(self) -> None:
        """A value keeps the time when a person set it, and not that of the merge."""
        db, stored = self.ours._db, _edits(self.ours)
        db.executemany(
            "DELETE FROM edits WHERE what = ? AND key = ?", stored.keys() - self._stamps.keys()
        )
        db.executemany(
            "REPLACE INTO edits VALUES (?, ?, ?)",
            ((*name, stamp) for name, stamp in self._stamps.items() if stored.get(name) != stamp),
        )
