"""What the Manuscripts tab counts and lists."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from tellmark.model.statuses import TEXTLESS, Book, Gap
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.store.stored_paths import find_path


class Tally(NamedTuple):
    """A submission, and how far its latest round has come."""

    id: int
    name: str
    title: str
    round_id: int
    round: int
    reviewers: str
    """Their names, one a line."""
    copies: int
    sent: int
    unmade: int
    """Marks that were drawn for a copy that was never finished."""
    reviews: int
    alarms: int


# A copy whose review has come back was sent, whether or not anyone recorded that. A copy for all
# is a spare once reviewers have their own, unless it went out. Whoever declined or was given an
# unmarked copy needs none.
_TALLIES = f"""
WITH latest AS MATERIALIZED (
    SELECT submission_id, id AS round_id, max(number) AS number FROM rounds GROUP BY submission_id
), written AS MATERIALIZED (
    SELECT DISTINCT round_id, person_id, coalesce(follows, id) AS review FROM parts
    WHERE round_id IS NOT NULL AND (gap IS NULL OR gap NOT {AMONG})
), excused AS MATERIALIZED (
    SELECT round_id || ' ' || person_id FROM unmarked_copies UNION
    SELECT round_id || ' ' || person_id FROM parts WHERE gap {AMONG} AND round_id AND person_id
), handed AS MATERIALIZED (
    SELECT round_id, issued, person_id, EXISTS (SELECT 1 FROM copies WHERE mark_id = marks.id) AS made,
        EXISTS (
            SELECT 1 FROM deliveries WHERE copy_id = (SELECT max(id) FROM copies WHERE mark_id = marks.id)
        ) OR CASE WHEN person_id IS NULL THEN round_id IN (SELECT round_id FROM written)
            ELSE round_id || ' ' || person_id IN (SELECT round_id || ' ' || person_id FROM written) IS 1
        END AS sent
    FROM marks WHERE voided_at IS NULL
        AND coalesce(round_id || ' ' || person_id IN excused, 0) = 0
)
SELECT id, name, title, round_id, number, coalesce(reviewers, ''), coalesce(copies, 0),
    coalesce(sent, 0), coalesce(unmade, 0), coalesce(reviews, 0), coalesce(alarms, 0)
FROM submissions JOIN latest ON submission_id = id
LEFT JOIN (
    SELECT round_id, group_concat(name, char(10)) AS reviewers
    FROM assignments JOIN people ON id = person_id GROUP BY round_id
) USING (round_id)
LEFT JOIN (
    SELECT round_id, sum(made) AS copies, sum(made AND sent) AS sent, sum(NOT issued) AS unmade
    FROM handed WHERE person_id IS NOT NULL OR sent
        OR round_id NOT IN (SELECT round_id FROM handed WHERE person_id IS NOT NULL)
    GROUP BY round_id
) USING (round_id)
LEFT JOIN (
    SELECT round_id, count(DISTINCT review) AS reviews FROM written GROUP BY round_id
) USING (round_id)
LEFT JOIN (
    SELECT round_id, count(*) AS alarms FROM files, json_each(findings)
    WHERE json_extract(value, '$.severity') = 'alarm' AND digest IN (
        SELECT source_digest FROM copies WHERE id IN (SELECT max(id) FROM copies GROUP BY mark_id)
    ) GROUP BY round_id
) USING (round_id)
ORDER BY round_id DESC
"""


def read_tallies(campaign: Campaign) -> Iterator[Tally]:
    """The submission with the newest round comes first."""
    gaps = as_list(TEXTLESS - {Gap.ONLY_POINTER}), as_list((Gap.DECLINED, Gap.CANCELLED))
    return map(Tally._make, campaign._db.execute(_TALLIES, gaps).fetchall())


def untested_parts(campaign: Campaign, book: Book) -> list[int]:
    """Those with a candidate that no test has tried. Permitted reviews are among them."""
    rows = campaign._db.execute(
        "SELECT DISTINCT part_id FROM candidates AS c WHERE NOT EXISTS (SELECT 1 FROM verdicts AS v"
        " WHERE book = ? AND v.part_id = c.part_id AND v.mark_id = c.mark_id)",
        (book,),
    )
    return [part for (part,) in rows]


def count_unplaced_reviews(campaign: Campaign) -> int:
    """Those that have text and belong to no manuscript."""
    query = (
        "SELECT count(*) FROM parts WHERE submission_id IS NULL AND follows IS NULL"
        f" AND (gap IS NULL OR gap NOT {AMONG})"
    )
    return int(campaign._db.execute(query, (as_list(TEXTLESS),)).fetchone()[0])


def voided_marks(campaign: Campaign, round_id: int) -> set[int]:
    query = "SELECT id FROM marks WHERE round_id = ? AND voided_at IS NOT NULL"
    return {mark for (mark,) in campaign._db.execute(query, (round_id,))}


def original_digests(campaign: Campaign, digests: Collection[str]) -> dict[str, tuple[str, int]]:
    """The manuscript and the latest round that each of these files is an original of."""
    rows = campaign._db.execute(
        "SELECT digest, name, max(number) FROM files JOIN rounds ON rounds.id = round_id"
        f" JOIN submissions ON submissions.id = submission_id WHERE digest {AMONG} GROUP BY digest",
        (as_list(digests),),
    )
    return {digest: (name, number) for digest, name, number in rows}


def assigned_to_round(campaign: Campaign, round_id: int) -> list[int]:
    query = "SELECT person_id FROM assignments WHERE round_id = ? ORDER BY rowid"
    return [person for (person,) in campaign._db.execute(query, (round_id,))]


def unmarked_files(campaign: Campaign, round_id: int) -> dict[int | None, tuple[Path, str]]:
    """Each unmarked copy and its digest, by person."""
    query = "SELECT person_id, file, digest FROM unmarked_copies WHERE round_id = ?"
    rows = campaign._db.execute(query, (round_id,))
    return {person: (find_path(file, campaign.path), digest) for person, file, digest in rows}
