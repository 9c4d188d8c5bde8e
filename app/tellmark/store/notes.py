"""The notes on cases, as an erasure reads and rewrites them."""

from typing import NamedTuple

from tellmark.store.campaign import Campaign
from tellmark.store.erasure import _history_unguarded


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
