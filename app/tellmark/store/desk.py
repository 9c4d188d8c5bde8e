"""What the Manuscripts tab counts and lists."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from tellmark.model.statuses import TEXTLESS, Book, Gap, Hold
from tellmark.model.submissions import Role
from tellmark.store.accounts import HAS_TEXT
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
# unmarked copy needs none. A review whose writer is in doubt is nobody's yet.
_HOLDER = "round_id << 32 | person_id"  # one number is far quicker to look up than a pair
_TALLIES = f"""
WITH latest AS (
    SELECT submission_id, id AS round_id, max(number) AS number FROM rounds GROUP BY submission_id
), written AS NOT MATERIALIZED (
    SELECT * FROM parts
    WHERE round_id AND (gap IS NULL OR gap NOT IN (SELECT value FROM json_each(:textless)))
), unsigned AS MATERIALIZED (
    SELECT part_id FROM candidates
    WHERE part_id IN (SELECT part_id FROM candidates WHERE doubt = '{Hold.WRITER}')
    GROUP BY part_id HAVING min(doubt IS '{Hold.WRITER}')
), excused AS (
    SELECT {_HOLDER} FROM unmarked_copies UNION ALL SELECT {_HOLDER} FROM parts
    WHERE gap IN (SELECT value FROM json_each(:declined)) AND round_id AND person_id
), handed AS MATERIALIZED (
    SELECT round_id, issued, person_id, (SELECT max(id) FROM copies WHERE mark_id = marks.id) AS copy,
        iif(
            person_id, {_HOLDER} IN (SELECT {_HOLDER} FROM written WHERE person_id),
            round_id IN (SELECT round_id FROM written)
        ) AS reviewed
    FROM marks WHERE voided_at IS NULL AND (person_id IS NULL OR {_HOLDER} NOT IN excused)
), progress AS (
    SELECT round_id, count(copy) FILTER (WHERE sent) AS sent,
        iif(count(person_id), count(copy) FILTER (WHERE person_id OR sent), count(copy)) AS copies,
        iif(count(person_id), sum(NOT issued) FILTER (WHERE person_id OR sent), sum(NOT issued)) AS unmade
    FROM (SELECT *, reviewed OR copy IN (SELECT copy_id FROM deliveries) AS sent FROM handed)
    GROUP BY round_id
)
SELECT id, name, title, round_id, number, (
    SELECT coalesce(group_concat(name, char(10)), '') FROM assignments
    JOIN people ON people.id = person_id WHERE round_id = latest.round_id
), coalesce(copies, 0), coalesce(sent, 0), coalesce(unmade, 0), (
    SELECT count(DISTINCT coalesce(follows, id)) FROM written
    WHERE submission_id = latest.submission_id AND round_id = latest.round_id
        AND coalesce(follows, id) NOT IN unsigned
), (
    SELECT count(*) FROM files, json_each(findings)
    WHERE round_id = latest.round_id AND json_extract(value, '$.severity') = 'alarm' AND (
        role IN ('{Role.FIGURE}', '{Role.SUPPLEMENT}') OR digest IN (
            SELECT (SELECT source_digest FROM copies WHERE mark_id = marks.id ORDER BY id DESC)
            FROM marks WHERE round_id = files.round_id
        )
    )
)
FROM latest CROSS JOIN submissions ON submission_id = id LEFT JOIN progress USING (round_id)
ORDER BY round_id DESC
"""


def read_tallies(campaign: Campaign) -> Iterator[Tally]:
    """The submission with the newest round comes first."""
    gaps = {
        "textless": as_list(TEXTLESS - {Gap.ONLY_POINTER}),
        "declined": as_list((Gap.DECLINED, Gap.CANCELLED)),
    }
    return map(Tally._make, campaign._db.execute(_TALLIES, gaps).fetchall())


def untested_parts(campaign: Campaign, book: Book) -> list[int]:
    """Those with a candidate that no test has tried. Permitted reviews are among them."""
    rows = campaign._db.execute(
        "SELECT part_id, mark_id FROM candidates"
        " EXCEPT SELECT part_id, mark_id FROM verdicts WHERE book = ? ORDER BY 1, 2",
        (book,),
    )
    return list(dict.fromkeys(part for part, _ in rows))


def count_unplaced_reviews(campaign: Campaign) -> int:
    """Those that have text and belong to no manuscript."""
    query = (
        f"SELECT count(*) FROM parts WHERE submission_id IS NULL AND follows IS NULL AND {HAS_TEXT}"
    )
    return int(campaign._db.execute(query).fetchone()[0])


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
