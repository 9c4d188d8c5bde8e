"""The marks. A stored mark is never changed or drawn again."""

from collections.abc import Callable, Collection
from typing import Any

from tellmark.model.marks import Distribution, IssuedMark, Mark
from tellmark.model.secret import Label
from tellmark.store.campaign import AMONG, Campaign, DamagedCampaign, among_or_any, as_list
from tellmark.store.meta import campaign_seed, forget_search
from tellmark.store.secret import keyed_hash
from tellmark.text import now


def _read(campaign: Campaign, where: str, *values: object) -> list[Mark]:
    rows = campaign._db.execute(
        "SELECT marks.id, round_id, name, rounds.number, person_id, reviewer, marks.number,"
        " watermarks, shared, imported, issued, drawn_at, cryptic, cryptic_source,"
        " voided_at, presumed, turn, seal FROM marks"
        " JOIN rounds ON rounds.id = round_id JOIN submissions ON submissions.id = submission_id"
        f" WHERE {where} ORDER BY marks.id",
        values,
    )
    unseal = _unsealer(campaign)
    return [Mark(*_typed(row, unseal(row[7], row[17]))) for row in rows]


def _unsealer(campaign: Campaign) -> Callable[[str, bytes], tuple[str, ...]]:
    seed = campaign_seed(campaign)

    def unseal(watermarks: str, seal: bytes) -> tuple[str, ...]:
        if keyed_hash(seed, watermarks) != seal:
            raise DamagedCampaign(campaign.path)
        return tuple(watermarks.split("\n"))

    return unseal


def _typed(row: tuple[Any, ...], watermarks: tuple[str, ...]) -> tuple[Any, ...]:
    return *row[:7], watermarks, *map(bool, row[8:11]), *row[11:15], bool(row[15]), row[16]


def read_marks(campaign: Campaign, ids: Collection[int] | None = None) -> list[Mark]:
    """These, or all, oldest first."""
    return (
        _read(campaign, "1") if ids is None else _read(campaign, f"marks.id {AMONG}", as_list(ids))
    )


def read_mark(campaign: Campaign, mark_id: int) -> Mark:
    (mark,) = _read(campaign, "marks.id = ?", mark_id)
    return mark


def marks_of_round(campaign: Campaign, round_id: int) -> list[Mark]:
    return _read(campaign, "round_id = ?", round_id)


def marks_of_people(campaign: Campaign, people: Collection[int]) -> list[Mark]:
    return _read(campaign, f"person_id {AMONG}", as_list(people))


def marks_with_cryptic_strings(campaign: Campaign) -> list[Mark]:
    return _read(campaign, "cryptic IS NOT NULL")


def read_watermarks(campaign: Campaign, ids: Collection[int], layer: int) -> dict[int, str]:
    """By mark. Comparing these with a review is a test, and must be paid for."""
    query = f"SELECT id, watermarks, seal FROM marks WHERE id {AMONG}"
    rows = campaign._db.execute(query, (as_list(ids),))
    unseal = _unsealer(campaign)
    return {mark: unseal(watermarks, seal)[layer] for mark, watermarks, seal in rows}


def find_mark(
    campaign: Campaign, round_id: int, person: int | None, spelling: str = ""
) -> int | None:
    """This person's own mark or, for None, the one that all the round's reviewers share.

    One that was only presumed, under another of their names than `spelling`, is not it.
    """
    rows = campaign._db.execute(
        "SELECT id, iif(presumed, json_extract(label, '$[2]'), '') FROM marks"
        " WHERE round_id = ? AND person_id IS ? AND voided_at IS NULL ORDER BY presumed, id",
        (round_id, person),
    ).fetchall()
    mark: int | None = next(
        (
            mark
            for mark, name in rows
            if not (name and spelling) or name == Label.of("", 1, spelling).reviewer
        ),
        None,
    )
    return mark


def add_mark(
    campaign: Campaign,
    round_id: int,
    person: int | None,
    reviewer: str,
    watermarks: tuple[str, ...],
    *,
    label: Label | None,
    issued: bool,
    since: int | None = None,
    presumed: bool = False,
    turn: int | None = None,
) -> int:
    """Without a label, it is an imported one."""
    lines, seed = "\n".join(watermarks), campaign_seed(campaign)
    uid = keyed_hash(seed, f"{label or round_name(campaign, round_id)} {reviewer} {lines}")
    mark = campaign._db.execute(
        "INSERT INTO marks (round_id, person_id, reviewer, number, watermarks, shared, imported, issued,"
        " drawn_at, label, seal, since, presumed, uid, turn)"
        " SELECT ?1, ?2, ?3, iif(?2 IS NULL, 0, coalesce(max(number), 0) + 1),"
        " ?4, ?2 IS NULL, ?7 IS NULL, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12 FROM marks WHERE round_id = ?1",
        (
            *(round_id, person, reviewer, lines, issued, now(), label and label.text),
            *(keyed_hash(seed, lines), since, presumed, uid, turn or newest_mark(campaign) + 1),
        ),
    ).lastrowid
    assert mark is not None
    return mark


def label_is_taken(campaign: Campaign, label: Label) -> bool:
    query = "SELECT 1 FROM marks WHERE label = ?"
    return bool(campaign._db.execute(query, (label.text,)).fetchone())


def read_label(campaign: Campaign, mark_id: int) -> str | None:
    """None for a mark that was not derived from the secret."""
    query = "SELECT label FROM marks WHERE id = ?"
    label: str | None = campaign._db.execute(query, (mark_id,)).fetchone()[0]
    return label


def round_name(campaign: Campaign, round_id: int) -> tuple[str, int]:
    """Its manuscript and its number."""
    name, number = campaign._db.execute(
        "SELECT name, number FROM rounds JOIN submissions ON submissions.id = submission_id"
        " WHERE rounds.id = ?",
        (round_id,),
    ).fetchone()
    return name, number


def set_issued(campaign: Campaign, mark_id: int) -> None:
    campaign._db.execute(
        "UPDATE marks SET issued = 1, presumed = 0 WHERE id = ? AND (presumed OR NOT issued)",
        (mark_id,),
    )


def note_shared_imports(campaign: Campaign) -> None:
    """A sheet writes a shared mark as the same watermark on each reviewer's row."""
    campaign._db.execute(
        "UPDATE marks SET shared = 1 WHERE NOT shared AND imported AND EXISTS (SELECT 1 FROM"
        " rounds AS own JOIN rounds AS any_round USING (submission_id)"
        " JOIN marks AS other ON other.round_id = any_round.id"
        " WHERE own.id = marks.round_id AND other.id != marks.id AND other.watermarks = marks.watermarks)"
    )


def store_cryptic_string(campaign: Campaign, mark_id: int, string: str, source_digest: str) -> None:
    with campaign.writing():
        campaign._db.execute(
            "UPDATE marks SET cryptic = ?, cryptic_source = ? WHERE id = ?",
            (string, source_digest, mark_id),
        )
        forget_search(campaign, mark_id)


def newest_mark(campaign: Campaign) -> int:
    return campaign._last_id("marks")


def count_issued_marks(campaign: Campaign) -> int:
    return int(campaign._db.execute("SELECT count(*) FROM marks WHERE issued").fetchone()[0])


def count_derived_marks(campaign: Campaign) -> int:
    query = "SELECT count(label) FROM marks WHERE issued"
    return int(campaign._db.execute(query).fetchone()[0])


def has_imported_marks(campaign: Campaign) -> bool:
    return bool(campaign._db.execute("SELECT 1 FROM marks WHERE imported").fetchone())


def read_distributions(
    campaign: Campaign, submissions: Collection[int] | None = None
) -> dict[int, list[Distribution]]:
    """Who was given what in these submissions, or in all: by submission, in the order of rounds."""
    db = campaign._db
    wanted, values = among_or_any(submissions)
    by_submission: dict[int, list[Distribution]] = {}
    rounds = {}
    for submission, round_id, number in db.execute(
        f"SELECT submission_id, id, number FROM rounds WHERE submission_id {wanted} ORDER BY 1, 3",
        values,
    ):
        rounds[round_id] = Distribution(round_id, number)
        by_submission.setdefault(submission, []).append(rounds[round_id])
    wanted, values = among_or_any(rounds)
    for round_id, mark, person, imported, since, voided, presumed, name in db.execute(
        "SELECT round_id, id, person_id, imported, since, voided_at IS NOT NULL, presumed,"
        " iif(since IS NULL AND label LIKE '%, 1]', NULL, json_extract(label, '$[2]'))"
        f" FROM marks WHERE issued AND round_id {wanted}",
        values,
    ):
        issued = IssuedMark(mark, person, imported > 0, since, voided > 0, presumed > 0, name)
        rounds[round_id].marks.append(issued)
    holders = f"SELECT round_id, person_id FROM {{}} WHERE round_id {wanted}"
    for round_id, person in db.execute(holders.format("assignments"), values):
        rounds[round_id].assigned.add(person)
    for round_id, person in db.execute(holders.format("unmarked_copies"), values):
        rounds[round_id].unmarked.add(person)
    return by_submission
