"""The append-only record of what people did about each case."""

from collections import defaultdict
from dataclasses import dataclass

from tellmark.campaign.store import Campaign
from tellmark.text import now

STATES = {"confirmed": "Confirmed", "dismissed": "Dismissed", "waiting": "Waiting for a reply"}
"""The decisions that a person can record, with their titles."""
_TITLES = STATES | {"note": "Note"}


@dataclass(frozen=True, slots=True)
class Event:
    id: int
    action: str
    """One of STATES, "note" or "undo"."""
    note: str
    person: str
    at: str
    undone: bool
    undid: str | None
    """For an undo, the action that it took back."""

    @property
    def stands(self) -> bool:
        return not self.undone and self.action != "undo"

    @property
    def title(self) -> str:
        if self.undid:
            return f"Undid “{_TITLES[self.undid]}”"
        return _TITLES[self.action] + (" (undone)" if self.undone else "")


def read_history(campaign: Campaign, review: int | None = None) -> dict[int, list[Event]]:
    """By review id, oldest first: for one review, or for all."""
    events = defaultdict(list)
    for owner, event, action, note, person, at, undone, undid in campaign.db.execute(
        "SELECT h.review_id, h.id, h.action, h.note, h.person, h.made_at, later.id, earlier.action"
        " FROM history AS h LEFT JOIN history AS later ON later.undoes = h.id"
        " LEFT JOIN history AS earlier ON earlier.id = h.undoes"
        " WHERE h.review_id BETWEEN ? AND ? ORDER BY h.review_id, h.id",
        (0, 2**62) if review is None else (review, review),
    ):
        events[owner].append(Event(event, action, note, person, at, bool(undone), undid))
    return dict(events)


def append(
    campaign: Campaign, review: int, action: str, person: str, note: str, undoes: int | None = None
) -> None:
    campaign.db.execute(
        "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (review, action, note, undoes, person, now()),
    )
