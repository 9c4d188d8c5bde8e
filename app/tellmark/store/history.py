"""The append-only record of what people did about each case."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date

from tellmark.model.cases import Action, Event
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.text import now


def read_history(campaign: Campaign, review: int | None = None) -> dict[int, list[Event]]:
    """By review, oldest first: for one review, or for all."""
    events = defaultdict(list)
    for owner, event, action, note, person, at, undone, undid, due in campaign._db.execute(
        "SELECT coalesce(follows, parts.id), h.id, h.action, h.note, h.person, h.made_at, later.id,"
        " earlier.action, h.due_on FROM history AS h CROSS JOIN parts ON parts.id = h.part_id"
        " LEFT JOIN history AS later ON later.undoes = h.id"
        " LEFT JOIN history AS earlier ON earlier.id = h.undoes"
        " WHERE ?1 IS NULL OR coalesce(follows, parts.id) = ?1 ORDER BY h.made_at, h.id",
        (review,),
    ):
        undid = Action(undid) if undid else None
        due = date.fromisoformat(due) if due else None
        events[owner].append(
            Event(event, Action(action), note, person, at, bool(undone), undid, due)
        )
    return dict(events)


def newest_event(campaign: Campaign) -> int:
    return campaign._last_id("history")


def append_event(
    campaign: Campaign,
    review: int,
    action: Action,
    person: str,
    note: str,
    undoes: int | None,
    due_on: date | None = None,
) -> None:
    campaign._db.execute(
        "INSERT INTO history (part_id, action, note, undoes, person, due_on, made_at)"
        # The time orders the history, so a colleague's fast clock must not outrank a later decision.
        " SELECT ?1, ?2, ?3, ?4, ?5, ?6, max(?7, coalesce(max(made_at), '')) FROM history"
        " WHERE part_id IN (SELECT id FROM parts WHERE id = ?1 OR follows = ?1)",
        (review, action, note, undoes, person, due_on and due_on.isoformat(), now()),
    )


def read_titles(campaign: Campaign, reviews: Collection[int]) -> dict[int, str]:
    """The title of each of these reviews' manuscripts."""
    rows = campaign._db.execute(
        "SELECT parts.id, title FROM parts JOIN submissions ON submissions.id = submission_id"
        f" WHERE parts.id {AMONG}",
        (as_list(reviews),),
    )
    return dict(rows)


def arrival_dates(campaign: Campaign) -> dict[int, date]:
    """The day on which each part was imported."""
    rows = campaign._db.execute(
        "SELECT parts.id, substr(made_at, 1, 10) FROM parts JOIN imports ON imports.id = import_id"
    )
    return {part: date.fromisoformat(day) for part, day in rows}
