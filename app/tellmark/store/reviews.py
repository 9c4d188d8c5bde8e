"""The parts of reviews: their texts, and the marks that each could carry."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any

from tellmark.batches import in_batches
from tellmark.model.reviews import Candidate, Origin, Part, Review, Verdict
from tellmark.model.statuses import Book, Gap, Hold, Mismatch, Status, Unfit
from tellmark.store.campaign import AMONG, Campaign, among_or_any, as_list
from tellmark.text import now

PERMITTED_REVIEWS = (
    "SELECT coalesce(follows, id) FROM parts WHERE (permitted"
    " OR person_id IN (SELECT id FROM people WHERE permitted)"
    " OR round_id IS NOT NULL AND (round_id, person_id) IN"
    " (SELECT round_id, person_id FROM assignments WHERE permitted))"
)
"""SQL: the reviews whose writer was surely allowed to use a model."""
IS_TESTABLE = f"coalesce(follows, parts.id) NOT IN ({PERMITTED_REVIEWS})"
VERDICT_COLUMNS = ", ".join(Verdict._fields)
_PART_COLUMNS = ", ".join(Part._fields)
# A dictionary is several times quicker than calling the enum, which matters in a long list.
_ORIGINS, _GAPS, _MISMATCHES, _STATUSES, _HOLDS, _UNFITS = (
    dict[str | None, Any]({None: None} | {member.value: member for member in enum})
    for enum in (Origin, Gap, Mismatch, Status, Hold, Unfit)
)
_ANSWERS = {None: None, 0: False, 1: True}


def _parts(campaign: Campaign, where: str, *values: object) -> list[Part]:
    rows = campaign._db.execute(
        f"SELECT {_PART_COLUMNS} FROM parts WHERE {where} ORDER BY id", values
    )
    return [
        Part._make(
            (
                *(*row[:4], _ORIGINS[row[4]], *row[5:9], _GAPS[row[9]], _ANSWERS[row[10]]),
                *(*row[11:17], _MISMATCHES[row[17]]),
            )
        )
        for row in rows
    ]


def typed_verdict(row: tuple[Any, ...]) -> Verdict:
    return Verdict._make((*row[:4], _STATUSES[row[4]], _HOLDS[row[5]], _UNFITS[row[6]], *row[7:]))


def read_parts(campaign: Campaign, ids: Collection[int] | None = None) -> list[Part]:
    """These, or all. Every list of parts here has the oldest first."""
    return _parts(campaign, "1") if ids is None else _parts(campaign, f"id {AMONG}", as_list(ids))


def parts_of_submissions(campaign: Campaign, submissions: Collection[int]) -> list[Part]:
    return _parts(campaign, f"submission_id {AMONG}", as_list(submissions))


def parts_of_review(campaign: Campaign, review: int) -> list[Part]:
    return _parts(campaign, "id = ?1 OR follows = ?1", review)


def parts_without_submission(campaign: Campaign) -> list[Part]:
    return _parts(campaign, "submission_id IS NULL")


def corrected_parts(campaign: Campaign) -> list[Part]:
    return _parts(campaign, "corrected")


def read_candidates(campaign: Campaign, parts: Collection[int] | None = None) -> list[Candidate]:
    wanted, values = among_or_any(parts)
    rows = campaign._db.execute(f"SELECT * FROM candidates WHERE part_id {wanted}", values)
    return [Candidate(part, mark, _HOLDS[doubt]) for part, mark, doubt in rows]


def read_whole_reviews(
    campaign: Campaign, book: Book, parts: Collection[int] | None = None
) -> list[Review]:
    """The reviews that have these parts, or all, each with what this book's tests found."""
    db = campaign._db
    if parts is None:
        found, ids = read_parts(campaign), None
    else:
        rows = db.execute(
            f"SELECT coalesce(follows, id) FROM parts WHERE id {AMONG}", (as_list(parts),)
        )
        firsts = as_list({first for (first,) in rows})
        found = _parts(campaign, f"id {AMONG} OR follows {AMONG}", firsts, firsts)
        ids = [part.id for part in found]
    wanted, values = among_or_any(ids)
    permitted = {first for (first,) in db.execute(f"{PERMITTED_REVIEWS} AND id {wanted}", values)}
    rounds = as_list({part.round_id for part in found})
    numbers = dict(db.execute(f"SELECT id, number FROM rounds WHERE id {AMONG}", (rounds,)))
    reviews = {
        part.id: Review(
            [], [], [], numbers.get(part.round_id, part.given_round), part.id in permitted
        )
        for part in found
        if part.follows is None
    }
    of_part = {}
    for part in found:
        of_part[part.id] = review = reviews[part.review_id]
        review.parts.append(part)
    for candidate in read_candidates(campaign, ids):
        of_part[candidate.part_id].candidates.append(candidate)
    for row in db.execute(
        f"SELECT {VERDICT_COLUMNS} FROM verdicts WHERE book = ? AND part_id {wanted}",
        (book, *values),
    ):
        of_part[row[0]].verdicts.append(typed_verdict(row))
    return list(reviews.values())


def read_text(campaign: Campaign, part: int) -> str:
    query = "SELECT text FROM texts WHERE part_id = ?"
    return str(campaign._db.execute(query, (part,)).fetchone()[0])


def every_text(campaign: Campaign) -> Iterator[tuple[int, int | None, str]]:
    """Each part's id, submission and text."""
    return campaign._db.execute(
        "SELECT id, submission_id, text FROM parts JOIN texts ON part_id = id"
    )


def import_time(campaign: Campaign, part: Part) -> str:
    query = "SELECT made_at FROM imports WHERE id = ?"
    return str(campaign._db.execute(query, (part.import_id,)).fetchone()[0])


def newest_part(campaign: Campaign) -> int:
    return campaign._last_id("parts")


def count_parts(campaign: Campaign) -> int:
    return int(campaign._db.execute("SELECT count(*) FROM parts").fetchone()[0])


def count_reviews(campaign: Campaign) -> int:
    (later,) = campaign._db.execute("SELECT count(*) FROM parts WHERE follows NOT NULL").fetchone()
    return count_parts(campaign) - int(later)


def add_import(campaign: Campaign) -> int:
    query = "INSERT INTO imports VALUES (NULL, ?) RETURNING id"
    return int(campaign._db.execute(query, (now(),)).fetchone()[0])


def add_texts(campaign: Campaign, texts: Iterable[tuple[int, bytes]]) -> None:
    """Each is a part's id, and its text as UTF-8. A long statement lets another thread run."""
    for batch in in_batches(texts):
        rows = ",".join(["(?, CAST(? AS TEXT))"] * len(batch))
        campaign._db.execute(f"INSERT OR FAIL INTO texts VALUES {rows}", [*chain(*batch)])


def add_parts(campaign: Campaign, parts: Iterable[Part]) -> None:
    campaign._insert_rows("parts", Part._fields, parts)


def update_parts(campaign: Campaign, parts: Iterable[Part]) -> None:
    """Stores what can change: whose a part is, where it belongs, and what it lacks."""
    campaign._db.executemany(
        "UPDATE parts SET (manuscript, reviewer, given_round, permitted, person_id, submission_id,"
        " round_id, follows, mismatch, gap) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
        (
            (
                *(p.manuscript, p.reviewer, p.given_round, p.permitted, p.person_id),
                *(p.submission_id, p.round_id, p.follows, p.mismatch, p.gap, p.id),
            )
            for p in parts
        ),
    )


def note_correction(campaign: Campaign, part: int) -> None:
    campaign._db.execute("UPDATE parts SET corrected = 1 WHERE id = ?", (part,))


def change_candidates(
    campaign: Campaign, gone: Iterable[Candidate], added: Iterable[Candidate]
) -> None:
    campaign._db.executemany(
        "DELETE FROM candidates WHERE part_id = ? AND mark_id = ?", (each[:2] for each in gone)
    )
    campaign._insert_rows("candidates", Candidate._fields, added)


def delete_parts(campaign: Campaign, parts: Collection[int]) -> None:
    """With their texts and results. The ledger keeps what their tests cost."""
    if parts:
        db, values = campaign._db, (as_list(parts),)
        for table in ("texts", "candidates", "entries", "tested_entries", "verdicts"):
            db.execute(f"DELETE FROM {table} WHERE part_id {AMONG}", values)
        db.execute(f"DELETE FROM parts WHERE id {AMONG}", values)


def queue_rejoin(campaign: Campaign, submissions: Iterable[int]) -> None:
    campaign._db.executemany("INSERT OR IGNORE INTO rejoin_queue VALUES (?)", zip(submissions))


def take_rejoin_queue(campaign: Campaign) -> set[int]:
    """The submissions whose copies, people or reviews have changed since they were last joined."""
    rows = campaign._db.execute("DELETE FROM rejoin_queue WHERE 1 RETURNING submission_id")
    return {submission for (submission,) in rows}
