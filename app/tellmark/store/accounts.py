"""The few facts of every review that the totals and the reconciliation need."""

from collections.abc import Iterator
from enum import IntEnum

from tellmark.model.statuses import TEXTLESS, Hold
from tellmark.store.campaign import Campaign

HAS_TEXT = f"(gap IS NULL OR gap NOT IN {tuple(sorted(gap.value for gap in TEXTLESS))})"
"""SQL: as `Part.has_text`."""
Written = tuple[int, int | None, int | None]
"""A review's id, its writer and its round."""


def written_reviews(campaign: Campaign) -> list[Written]:
    """Those that have text, oldest first."""
    return campaign._db.execute(
        f"SELECT id, person_id, round_id FROM parts WHERE follows IS NULL AND {HAS_TEXT} ORDER BY id"
    ).fetchall()


def unusual_parts(campaign: Campaign) -> list[int]:
    """All but those that are the whole first text of one known writer in one known round."""
    rows = campaign._db.execute(
        "SELECT id FROM parts WHERE coalesce(gap, mismatch, follows) NOT NULL OR round_id IS NULL"
        " OR NOT EXISTS (SELECT 1 FROM candidates WHERE part_id = id AND doubt IS NOT ?)",
        (Hold.WRITER,),
    )
    return [part for (part,) in rows]


class CopyKind(IntEnum):
    SHARED = 0
    OWN = 1
    UNMARKED = 2


# A shared copy stands for each assigned person who has no other. With none, it stands alone.
_HOLDERS = f"""
WITH shared AS MATERIALIZED (
    SELECT DISTINCT round_id FROM marks WHERE issued AND person_id IS NULL
), holders AS (
    SELECT DISTINCT round_id, person_id, {CopyKind.OWN:d} AS kind FROM marks
    WHERE issued AND person_id NOT NULL
    UNION ALL
    SELECT s.round_id, a.person_id, {CopyKind.SHARED:d} FROM shared AS s
    LEFT JOIN assignments AS a ON a.round_id = s.round_id
    AND NOT EXISTS (SELECT 1 FROM marks WHERE issued AND (round_id, person_id) = (a.round_id, a.person_id))
    AND NOT EXISTS (SELECT 1 FROM unmarked_copies WHERE (round_id, person_id) = (a.round_id, a.person_id))
    UNION ALL
    SELECT round_id, person_id, {CopyKind.UNMARKED:d} FROM unmarked_copies
)
SELECT round_id, person_id, kind, submissions.name, coalesce(people.name, ''), number FROM holders
CROSS JOIN rounds ON rounds.id = round_id CROSS JOIN submissions ON submissions.id = submission_id
LEFT JOIN people ON people.id = person_id
ORDER BY submission_id, number, kind, person_id
"""


def copy_holders(campaign: Campaign) -> Iterator[tuple[int, int | None, int, str, str, int]]:
    """For each copy that went out: the ids of its round and its holder, its `CopyKind`, and its
    manuscript, reviewer and round number."""
    return campaign._db.execute(_HOLDERS)


def came_back(campaign: Campaign) -> dict[tuple[int, int | None], int]:
    """Whether any text came, by round and writer, wherever a row came. Under the writer None stand
    all the rows by nobody who was assigned."""
    db = campaign._db
    # Those with text come last, and so prevail.
    query = f"SELECT round_id, {{}}, {HAS_TEXT} FROM parts WHERE round_id AND {{}} ORDER BY 3"
    stranger = (
        "NOT EXISTS (SELECT 1 FROM assignments AS a"
        " WHERE (a.round_id, a.person_id) = (parts.round_id, parts.person_id))"
    )
    return {
        (round_id, writer): has_text
        for who in (("person_id", "person_id"), ("NULL", stranger))
        for round_id, writer, has_text in db.execute(query.format(*who))
    }
