"""Keeping the results of tests while the reviews of two copies are joined."""

from collections.abc import Iterator
from contextlib import contextmanager

from tellmark.model.statuses import Status
from tellmark.store.campaign import Campaign

_HAS_UNTESTED_ENTRY = """
    SELECT 1 FROM entries AS e WHERE e.layer = :layer AND e.part_id = :part_id AND NOT EXISTS (
        SELECT 1 FROM parts AS own JOIN parts AS sibling
        ON sibling.id = coalesce(own.follows, own.id) OR sibling.follows = coalesce(own.follows, own.id)
        JOIN tested_entries AS t ON (book, t.layer, t.part_id, t.watermark, mark_id)
            = (:book, :layer, sibling.id, e.watermark, :mark_id)
        WHERE own.id = :part_id
    )
"""


@contextmanager
def keeping_verdicts(campaign: Campaign) -> Iterator[None]:
    """Joining reopens every review whose parts are regrouped, and which those are depends on the
    order of the merge. One whose entries have all been tested keeps its result."""
    query = (
        "SELECT verdicts.* FROM verdicts JOIN parts ON parts.id = part_id"
        " WHERE status = ? AND submission_id IN (SELECT submission_id FROM rejoin_queue)"
    )
    before = campaign._rows(query, Status.NOT_FOUND)
    yield
    if before:
        campaign._db.executemany(
            f"INSERT OR IGNORE INTO verdicts SELECT {', '.join(f':{name}' for name in before[0])}"
            f" WHERE NOT EXISTS ({_HAS_UNTESTED_ENTRY})",
            before,
        )
