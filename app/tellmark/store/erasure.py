"""Removing people from the file. A new column that can hold a name needs a line here."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.store.ledger import note_sharing_before_erasure
from tellmark.store.lost_marks import note_erased_marks
from tellmark.store.marks import marks_of_people
from tellmark.store.meta import forget_search, own_letters, save_own_letters
from tellmark.store.people import add_erased_tokens, erased_tokens
from tellmark.store.reviews import delete_parts

Scrub = Callable[[str], str]

_WRITTEN = {
    "history": ("note", "person"),
    "parts": ("found_in",),
    "copies": ("confirmed_by", "source_member"),
    "files": ("member",),
    "deliveries": ("staff",),
    "mends": ("subject", "outcome", "staff"),
}
_STORED_PATHS = {"copies": ("file", "source"), "unmarked_copies": ("file",), "files": ("path",)}


@contextmanager
def _history_unguarded(campaign: Campaign) -> Iterator[None]:
    campaign._remember("erasing", True)  # see the triggers in schema.sql
    yield
    campaign._db.execute("DELETE FROM meta WHERE key = 'erasing'")


def delete_people(campaign: Campaign, people: Collection[int], parts: Collection[int]) -> int:
    """Deletes these people with their marks and these parts. Returns how much history went."""
    db = campaign._db
    note_sharing_before_erasure(campaign)
    with _history_unguarded(campaign):
        history = db.execute(
            f"DELETE FROM history WHERE part_id {AMONG}", (as_list(parts),)
        ).rowcount
        delete_parts(campaign, parts)
    marks = [mark.id for mark in marks_of_people(campaign, people)]
    note_erased_marks(campaign, marks)
    # A copy that was passed on to another reviewer was derived from this name.
    db.execute(
        "UPDATE marks SET label = NULL WHERE json_extract(label, '$[2]') IN"
        f" (SELECT key FROM names WHERE person_id {AMONG} EXCEPT"
        f" SELECT key FROM names WHERE person_id NOT {AMONG})",
        (as_list(people), as_list(people)),
    )
    for mark in marks:
        forget_search(campaign, mark)
    for table in ("candidates", "tested_entries", "verdicts"):
        db.execute(f"DELETE FROM {table} WHERE mark_id {AMONG}", (as_list(marks),))
    for table in ("marks", "assignments", "unmarked_copies"):
        db.execute(f"DELETE FROM {table} WHERE person_id {AMONG}", (as_list(people),))
    db.execute(f"DELETE FROM people WHERE id {AMONG}", (as_list(people),))
    db.execute(
        "DELETE FROM discarded_watermarks"
        " WHERE (layer, watermark) NOT IN (SELECT layer, watermark FROM entries)"
    )
    return history


def scrub_records(campaign: Campaign, scrub: Scrub) -> int:
    """Passes every note, path and letter through `scrub`. Returns how many changed."""

    def scrub_path(stored: str) -> str:
        return json.dumps([scrub(way) for way in json.loads(stored)])

    def scrub_findings(stored: str) -> str:
        return json.dumps([each | {"text": scrub(each["text"])} for each in json.loads(stored)])

    with _history_unguarded(campaign):
        changed = _rewrite(campaign, _WRITTEN, scrub)
    changed += _rewrite(campaign, _STORED_PATHS, scrub_path)
    changed += _rewrite(campaign, {"files": ("findings",)}, scrub_findings)
    # An unmatched part may have taken a file's whole name for its manuscript.
    changed += _rewrite(campaign, {"parts": ("manuscript",)}, scrub, "submission_id IS NULL")
    letters = own_letters(campaign)
    if (scrubbed := {name: scrub(text) for name, text in letters.items()}) != letters:
        save_own_letters(campaign, scrubbed)
        changed += 1
    return changed


def _rewrite(
    campaign: Campaign, columns: dict[str, tuple[str, ...]], scrub: Scrub, where: str = "1"
) -> int:
    changed = 0
    for table, names in columns.items():
        for name in names:
            query = f"SELECT rowid, {name} FROM {table} WHERE {name} != '' AND {where}"
            rows = campaign._db.execute(query).fetchall()
            updates = [(new, row) for row, text in rows if (new := scrub(text)) != text]
            campaign._db.executemany(f"UPDATE {table} SET {name} = ? WHERE rowid = ?", updates)
            changed += len(updates)
    return changed


def note_erasures(campaign: Campaign, tokens: Iterable[bytes]) -> None:
    """Those that another copy of the campaign made. The new ones are due in this one."""
    new = set(tokens) - erased_tokens(campaign)
    add_erased_tokens(campaign, new)
    campaign._db.executemany("INSERT OR IGNORE INTO erasures_due VALUES (?)", zip(new))


def erasures_due(campaign: Campaign) -> set[bytes]:
    return {token for (token,) in campaign._db.execute("SELECT token FROM erasures_due")}


def clear_erasures_due(campaign: Campaign) -> None:
    campaign._db.execute("DELETE FROM erasures_due WHERE 1")


def replace_text(campaign: Campaign, part: int, text: str) -> None:
    campaign._db.execute("UPDATE texts SET text = ? WHERE part_id = ?", (text, part))


class Note(NamedTuple):
    id: int
    case: int
    submission_id: int | None
    text: str
    staff: str


def read_notes(campaign: Campaign) -> list[Note]:
    rows = campaign._db.execute(
        "SELECT history.id, coalesce(follows, parts.id), submission_id, note, person"
        " FROM history CROSS JOIN parts ON parts.id = part_id WHERE note != ''"
    )
    return [Note(*row) for row in rows]


def rewrite_note(campaign: Campaign, note: int, text: str) -> None:
    with _history_unguarded(campaign):
        campaign._db.execute("UPDATE history SET note = ? WHERE id = ?", (text, note))
