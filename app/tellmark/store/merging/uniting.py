"""The rows of every table, from their copy into ours."""

import json
from bisect import bisect_right
from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, NamedTuple

from tellmark.model.statuses import CASE_STATUSES, Status
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.store.lost_marks import forget_age_of_lost_marks, unite_lost_marks
from tellmark.store.merging.identities import Twins, unite_people, unite_submissions
from tellmark.store.merging.moves import Holdings, Move, follow_moves
from tellmark.store.merging.pair import Match, Pair, Row, match, without
from tellmark.store.reviews import delete_parts, queue_rejoin
from tellmark.store.run_records import (
    lost_branches,
    read_run_records,
    run_numbers,
    unite_lost_branches,
    unite_runs,
)

_OF_THIS_FILE = (
    "backup of",
    "traces left",
    "restored at mark",
    "lost branches",
    "cryptic search",
    "tally",
    "has its witnesses",
)
_HOLDER = ("round_id", "person_id", "reviewer")
_WRITER = ("manuscript", "reviewer", "given_round", "permitted", "person_id", "submission_id")
_MOST_TELLING_LAST = (Status.SET_ASIDE, Status.NOT_FOUND, Status.FLAGGED, Status.HELD)


class United(NamedTuple):
    added: dict[str, int]
    """How many rows came in, by table."""
    our_events: set[int]
    their_events: set[int]
    """The entries of the history that only one of the copies had."""


def unite(ours: Campaign, theirs: Campaign) -> United:
    """Within a transaction. `theirs` is a copy in memory, and is changed too."""
    pair, changes = Pair(ours, theirs), ours._db.total_changes
    _drop_withdrawn(ours, pair.their_edits, theirs)
    _drop_withdrawn(theirs, pair.our_edits, ours)
    for what, key in pair.their_edits:
        if what == "part removed":
            pair.carry_stamp(what, key, key)
    held = Holdings(ours)
    twin_marks = _twins(pair, "mark", match(*pair.both("marks"), itemgetter("uid")))
    unite_submissions(pair, twin_marks)
    unite_people(pair, twin_marks + _twins(pair, "part", _match_parts(*pair.both("parts"))))
    _unite_assignments(pair)
    moves = _unite_marks(pair) + _unite_parts(pair)
    _unite_copies(pair)
    _unite_tests(pair)
    events = _unite_history(pair)
    _unite_receipts(pair)
    _unite_meta(pair)
    if ours._db.total_changes != changes:
        _put_in_order_of_time(pair)
        queue_rejoin(ours, pair.touched)
    follow_moves(pair, moves, held)
    pair.store_stamps()
    return United(pair.added, *events)


def _twins(pair: Pair, what: str, matches: list[Match]) -> Twins:
    return [(a, b) for a, b in matches if a and not pair.is_edited(what, a["id"], b["id"])]


def _only(row: Row, names: tuple[str, ...]) -> Row:
    return {name: row[name] for name in names}


def _drop_withdrawn(campaign: Campaign, edits: dict[tuple[str, str], str], other: Campaign) -> None:
    """Parts that the other copy removed after they came in here. A case is never dropped."""
    if not any(what == "part removed" for what, _ in edits):
        return
    present = {identity for (identity,) in other._db.execute("SELECT identity FROM parts")}
    rows = campaign._db.execute(
        "SELECT parts.id, identity, made_at FROM parts JOIN imports ON imports.id = import_id"
        " WHERE coalesce(follows, parts.id) NOT IN (SELECT coalesce(follows, id) FROM parts WHERE id IN"
        f" (SELECT part_id FROM history UNION SELECT part_id FROM verdicts WHERE status {AMONG}))",
        (as_list(CASE_STATUSES),),
    )
    gone = [
        part
        for part, identity, imported in rows
        if identity not in present
        and edits.get(("part removed", identity.hex().upper()), "") >= imported[:19]
    ]
    for statement in (
        "INSERT OR IGNORE INTO rejoin_queue SELECT submission_id FROM parts"
        f" WHERE submission_id IS NOT NULL AND id {AMONG}",
        f"UPDATE parts SET follows = NULL WHERE follows {AMONG}",
    ):
        campaign._db.execute(statement, (as_list(gone),))
    delete_parts(campaign, gone)


def _unite_plain(
    pair: Pair, table: str, key: tuple[str, ...] = (), rank: Callable[[Row], Any] | None = None
) -> None:
    """Rows with the same key, by default all their values, are one. The higher `rank` is kept."""
    ours, theirs = pair.both(table)

    def identify(row: Row) -> Hashable:
        return tuple((_only(row, key) if key else without(row, "id")).values())

    translated = list(map(pair.translated, theirs))
    if key:  # two of their rows become one when their people or rounds do
        translated = list({identify(row): row for row in translated}.values())
    for own, other in match(ours, translated, identify):
        if own is None:
            pair.add(table, other)
        elif rank and max(own, other, key=rank) is other:
            pair.update(table, own, without(other, "id"), *key)


def _unite_assignments(pair: Pair) -> None:
    def name(row: Row) -> str:
        return f"{row['round_id']} {row['person_id']}"

    ours, theirs = pair.both("assignments", "rowid")
    known = {name(row): row for row in ours}
    for original in theirs:
        other = pair.translated(original)
        if (own := known.get(name(other))) is None:
            pair.add("assignments", own := other.copy())
            known[name(own)] = own
        terms = (_only(row, ("permitted", "due_on")) for row in (own, other))
        values = pair.later("assignment", (name(own), name(original)), *terms)
        first = {"assigned_at": min(own["assigned_at"], other["assigned_at"])}
        pair.update("assignments", own, values | first, "round_id", "person_id")
    _unite_plain(pair, "aliases", ("key", "submission_id"))
    _unite_plain(pair, "files", ("round_id", "digest"), lambda row: row["findings"] is not None)
    _unite_plain(pair, "unmarked_copies", ("round_id", "person_id"), itemgetter("made_at"))
    _unite_plain(pair, "synced_files", ("round_id", "remote_id"), itemgetter("changed_at", "state"))
    _unite_plain(pair, "mends")


def _unite_marks(pair: Pair) -> list[Move]:
    ours, theirs = pair.both("marks")
    keys = itemgetter("uid"), itemgetter("round_id", "person_id", "watermarks")
    matches = match(ours, map(pair.translated, theirs), *keys)
    numbers = {(row["round_id"], row["number"]) for row in ours}
    moves, differing = [], {row["id"]: row["round_id"] for row in ours}

    def free_number(row: Row) -> int:
        """It names the mark's file, so no two of a round may have the same."""
        number: int = row["number"]
        while number and (row["round_id"], number) in numbers:
            number += 1
        numbers.add((row["round_id"], number))
        return number

    for own, other in matches:
        if own is None:
            number = pair.add("marks", other | {"number": free_number(other)})
            pair.carry_stamp("mark", number, other["id"])
            differing[number] = other["round_id"]
            continue
        pair.ids["marks"][other["id"]] = own["id"]
        del differing[own["id"]]
        here, there = _only(own, _HOLDER), _only(other, _HOLDER)
        holder = pair.later("mark", (own["id"], other["id"]), here, there)
        if here != there:
            moves.append(Move(here if holder is there else there, holder, holder is there))
        if holder["round_id"] != own["round_id"]:
            holder = holder | {"number": free_number(other)}
        both = own, other
        voided = [row["voided_at"] for row in both if row["voided_at"]]
        searched = max(both, key=lambda row: row["cryptic"] or "")
        values = holder | _only(searched, ("cryptic", "cryptic_source"))
        values |= {name: max(row[name] for row in both) for name in ("issued", "shared")}
        for name in ("presumed", "drawn_at", "uid", "turn"):
            values[name] = min(row[name] for row in both)
        pair.update("marks", own, values | {"voided_at": min(voided, default=None)})
    db = pair.ours._db
    # Two copies can each have drawn one label for another of two namesakes.
    db.execute(
        "UPDATE marks SET shared = 1 WHERE NOT shared AND label IN"
        " (SELECT label FROM marks GROUP BY label HAVING count(*) > 1)"
    )
    query = f"SELECT submission_id FROM rounds WHERE id {AMONG}"
    pair.touched.update(each for (each,) in db.execute(query, (as_list(differing.values()),)))
    unite_lost_marks(pair.ours, pair.theirs)
    return moves


def _match_parts(ours: list[Row], theirs: list[Row]) -> list[Match]:
    """One text can be the review of two rounds; otherwise its round may have been put right."""
    exact = match(ours, theirs, itemgetter("identity", "given_round"))
    taken = {own["id"] for own, _ in exact if own}
    left: dict[bytes, list[Row]] = {}
    for row in ours:
        if row["id"] not in taken:
            left.setdefault(row["identity"], []).append(row)

    def loosely(other: Row) -> Row | None:
        for own in left.get(other["identity"], []):
            if any(row["corrected"] or row["given_round"] is None for row in (own, other)):
                left[other["identity"]].remove(own)
                return own
        return None

    return [(own or loosely(other), other) for own, other in exact]


def _unite_parts(pair: Pair) -> list[Move]:
    ours, theirs = pair.both("parts")
    our_imports, their_imports = ({row["id"]: row for row in side} for side in pair.both("imports"))
    matches, imports = _match_parts(ours, theirs), pair.ids["imports"]
    for own, other in matches:
        if (
            own
            and our_imports[own["import_id"]]["made_at"]
            == their_imports[other["import_id"]]["made_at"]
        ):
            imports[other["import_id"]] = own["import_id"]
    moves, new, newest_mark = [], [], pair.ours._last_id("marks")
    ours_alone = {row["id"]: row["submission_id"] for row in ours}
    for own, original in matches:
        if own is None:
            if original["import_id"] not in imports:
                pair.add("imports", their_imports[original["import_id"]])
            other = pair.translated(original) | {"follows": None, "last_mark": newest_mark}
            pair.carry_stamp("part", pair.add("parts", other), other["id"])
            pair.touched.add(other["submission_id"])
            new.append(original)
            continue
        pair.ids["parts"][original["id"]] = own["id"]
        del ours_alone[own["id"]]
        other = pair.translated(without(original, "import_id"))
        here, there = _only(own, _WRITER), _only(other, _WRITER)
        writer = pair.later("part", (own["id"], other["id"]), here, there)
        if here != there:
            before, after = (own.copy(), other) if writer is there else (other, own.copy())
            moves.append(Move(before, after, writer is there))
            pair.touched.update((own["submission_id"], other["submission_id"]))
            pair.update("parts", own, writer | _only(after, ("round_id", "mismatch")))
        pair.update("parts", own, {"corrected": max(own["corrected"], other["corrected"])})
    pair.touched = set(filter(None, pair.touched.union(ours_alone.values())))
    _copy_contents(pair, new)
    return moves


def _copy_contents(pair: Pair, parts: list[Row]) -> None:
    ids, wanted = pair.ids["parts"], as_list(row["id"] for row in parts)
    pair.ours._db.executemany(
        "UPDATE parts SET follows = ? WHERE id = ?",
        ((ids[row["follows"]], ids[row["id"]]) for row in parts if row["follows"]),
    )
    for table in ("texts", "entries", "candidates"):
        rows = pair.theirs._rows(f"SELECT * FROM {table} WHERE part_id {AMONG}", wanted)
        for row in map(pair.translated, rows):
            pair.add(table, row)


def _unite_copies(pair: Pair) -> None:
    ours, theirs = pair.both("copies")
    key = itemgetter("mark_id", "digest", "made_at")
    for own, other in match(ours, map(pair.translated, theirs), key):
        if own is None:
            pair.carry_stamp("copy", pair.add("copies", other), other["id"])
            continue
        pair.ids["copies"][other["id"]] = own["id"]
        stamps = (_only(row, ("confirmed_at", "confirmed_by")) for row in (own, other))
        pair.update("copies", own, pair.later("copy", (own["id"], other["id"]), *stamps))
    _unite_plain(pair, "deliveries")


def _unite_tests(pair: Pair) -> None:
    pair.added["runs"] = unite_runs(pair.ours, read_run_records(pair.theirs))
    unite_lost_branches(pair.ours, lost_branches(pair.theirs))
    numbers = run_numbers(pair.ours)
    pair.ids["runs"] = {run: numbers[uid] for uid, run in run_numbers(pair.theirs).items()}
    made = {
        row["id"]: (row["made_at"], row["uid"]) for row in pair.ours._rows("SELECT * FROM runs")
    }

    def rank(verdict: Row) -> object:
        status = verdict["status"]
        telling = _MOST_TELLING_LAST.index(status) if status in _MOST_TELLING_LAST else -1
        return telling, made.get(verdict["run_id"], ()), verdict["hold"] or ""

    _unite_plain(pair, "verdicts", ("book", "part_id", "mark_id", "layer"), rank)
    _unite_plain(pair, "tested_entries")
    _unite_plain(pair, "discarded_watermarks")


def _unite_history(pair: Pair) -> tuple[set[int], set[int]]:
    ours, theirs = pair.both("history")
    ids: dict[int, int] = {}
    added = set()

    def take(own: int | None, other: Row) -> None:
        ids[other["id"]] = own or pair.add("history", other)
        if not own:
            added.add(ids[other["id"]])

    translated = list(map(pair.translated, theirs))
    matched = match(ours, translated, lambda row: tuple(without(row, "id").values()))
    found = {other["id"]: own["id"] for own, other in matched if own}
    undone = {row["undoes"]: row["id"] for row in ours}
    for row in translated:
        if row["undoes"]:  # an entry is taken back once, though both may have done so
            take(undone.get(ids[row["undoes"]]), row | {"undoes": ids[row["undoes"]]})
        else:
            take(found.get(row["id"]), row)
    return {row["id"] for row in ours} - set(ids.values()), added


def _unite_receipts(pair: Pair) -> None:
    ours, theirs = pair.both("receipt_entries")
    taken, numbers = {row["number"] for row in ours}, {}
    for own, other in match(ours, theirs, itemgetter("hash")):
        number = other["number"]
        if own is None:
            last_part = pair.ours._last_id("parts") if other["last_part"] else 0
            free = None if number in taken else number
            own = {
                "number": pair.add(
                    "receipt_entries", other | {"number": free, "last_part": last_part}
                )
            }
            taken.add(own["number"])
        numbers[number] = own["number"]
    for row in map(pair.translated, pair.theirs._rows("SELECT * FROM openings")):
        pair.ours._db.execute(
            "INSERT OR IGNORE INTO openings VALUES (?, ?, ?)",
            (row["mark_id"], numbers[row["number"]], row["line"]),
        )


def _unite_meta(pair: Pair) -> None:
    for own, other in match(*pair.both("meta"), itemgetter("key")):
        key = other["key"]
        if key.startswith(_OF_THIS_FILE):
            continue
        kept = pair.later("meta", (key, key), own or other, other)
        value = json.loads(kept["value"])
        if own and key == "letters":
            value = json.loads(own["value"]) | json.loads(other["value"]) | value
        elif own and key in ("created_at", "key made"):
            value = json.loads(min(own["value"], other["value"]))
        pair.ours._remember(key, value)


def _put_in_order_of_time(pair: Pair) -> None:
    """Ids told which marks were older than which reviews. Across two files only the clock can."""
    db, touched = pair.ours._db, (as_list(pair.touched),)
    clock = [at for (at,) in db.execute("SELECT DISTINCT drawn_at FROM marks ORDER BY 1")]
    forget_age_of_lost_marks(pair.ours)
    db.create_function("draws_until", 1, lambda at: bisect_right(clock, at), deterministic=True)
    db.execute(
        "UPDATE marks SET since = draws_until(drawn_at) WHERE since IS NOT 0"
        " AND since IS NOT draws_until(drawn_at)"
        f" AND round_id IN (SELECT id FROM rounds WHERE submission_id {AMONG})",
        touched,
    )
    db.execute(
        "UPDATE parts SET last_mark = draws_until(made_at) FROM imports WHERE imports.id = import_id"
        f" AND last_mark != draws_until(made_at) AND submission_id {AMONG}",
        touched,
    )
