"""The append-only record of what people did about each case."""

from collections import defaultdict

from tellmark.model.cases import Action, Event
from tellmark.store.campaign import Campaign
from tellmark.text import now


def read_history(campaign: Campaign, review: int | None = None) -> dict[int, list[Event]]:
    """By review, oldest first: for one review, or for all."""
    events = defaultdict(list)
    for owner, event, action, note, person, at, undone, undid in campaign._db.execute(
        "SELECT coalesce(follows, parts.id), h.id, h.action, h.note, h.person, h.made_at, later.id,"
        " earlier.action FROM history AS h CROSS JOIN parts ON parts.id = h.part_id"
        " LEFT JOIN history AS later ON later.undoes = h.id"
        " LEFT JOIN history AS earlier ON earlier.id = h.undoes"
        " WHERE ?1 IS NULL OR coalesce(follows, parts.id) = ?1 ORDER BY h.id",
        (review,),
    ):
        undid = Action(undid) if undid else None
        events[owner].append(Event(event, Action(action), note, person, at, bool(undone), undid))
    return dict(events)


def append_event(
    campaign: Campaign, review: int, action: Action, person: str, note: str, undoes: int | None
) -> None:
    campaign._db.execute(
        "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)",
        (review, action, note, undoes, person, now()),
    )
