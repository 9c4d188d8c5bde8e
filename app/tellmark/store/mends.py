"""The changes that mends make, and their record. None touches a watermark or the ledger."""

from collections.abc import Collection

from tellmark.model.mends import Import, Mend, MendKind
from tellmark.model.names import names_in
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.text import id_key, now

_OF_A_ROUND = ("files", "assignments", "unmarked_copies", "synced_files", "marks", "parts")


def record_mend(campaign: Campaign, mend: Mend) -> None:
    campaign._db.execute(
        f"INSERT INTO mends ({', '.join(Mend._fields)}) VALUES (?, ?, ?, ?, ?)", mend
    )


def read_mends(campaign: Campaign) -> list[Mend]:
    """Oldest first."""
    rows = campaign._db.execute(f"SELECT {', '.join(Mend._fields)} FROM mends ORDER BY made_at, id")
    return [Mend(MendKind(kind), *rest) for kind, *rest in rows]


def _run(campaign: Campaign, *statements: str, **values: object) -> None:
    for statement in statements:
        campaign._db.execute(statement, values)


def rename_person(campaign: Campaign, person: int, name: str) -> None:
    campaign._db.execute("UPDATE people SET name = ? WHERE id = ?", (name, person))


def split_person(
    campaign: Campaign, old: int, new: int, names: Collection[str], submissions: Collection[int]
) -> None:
    """`new` takes these names with the reviews and marks that bear them, and all of these
    submissions. A permission holds for both."""
    spellings = {name.casefold() for name in names}

    def bearing_them(table: str) -> str:
        rows = campaign._db.execute(f"SELECT id, reviewer FROM {table} WHERE person_id = ?", (old,))
        return as_list(
            number for number, name in rows if spellings.intersection(names_in(name.casefold()))
        )

    def among(name: str) -> str:
        return AMONG.replace("?", f":{name}")

    in_rounds = f"round_id IN (SELECT id FROM rounds WHERE submission_id {among('submissions')})"
    marked = "round_id IN (SELECT round_id FROM marks WHERE person_id = :{})".format
    hand_over = "UPDATE {} SET person_id = :new WHERE person_id = :old AND ({})".format
    _run(
        campaign,
        "INSERT OR IGNORE INTO rejoin_queue SELECT submission_id FROM parts"
        " WHERE person_id = :old AND submission_id IS NOT NULL",
        "UPDATE people SET permitted = (SELECT permitted FROM people WHERE id = :old) WHERE id = :new",
        hand_over("names", f"spelling {among('spellings')}"),
        hand_over("parts", f"id {among('parts')} OR submission_id {among('submissions')}"),
        hand_over("marks", f"id {among('marks')} OR {in_rounds}"),
        hand_over("unmarked_copies", in_rounds),
        hand_over("assignments", f"{in_rounds} OR {marked('new')} AND NOT {marked('old')}"),
        "INSERT OR IGNORE INTO assignments (round_id, person_id, permitted, assigned_at, due_on)"
        " SELECT round_id, :new, permitted, assigned_at, due_on FROM assignments"
        f" WHERE person_id = :old AND {marked('new')}",
        hand_over(
            "deliveries",
            "copy_id IN (SELECT copies.id FROM copies JOIN marks ON marks.id = mark_id"
            f" WHERE marks.person_id = :new OR {in_rounds})",
        ),
        old=old,
        new=new,
        spellings=as_list(spellings),
        submissions=as_list(submissions),
        parts=bearing_them("parts"),
        marks=bearing_them("marks"),
    )


def submissions_of_person(campaign: Campaign, person: int) -> dict[int, str]:
    """The ids of those that they were assigned to or have reviewed."""
    rows = campaign._db.execute(
        "SELECT id, name FROM submissions WHERE id IN (SELECT submission_id FROM parts"
        " WHERE person_id = ?1 UNION SELECT submission_id FROM rounds"
        " JOIN assignments ON round_id = rounds.id WHERE person_id = ?1)",
        (person,),
    )
    return dict(rows)


def rename_submission(campaign: Campaign, submission: int, name: str) -> None:
    """Its reviews take the id too, and count as corrected, so their files bring in nothing new."""
    _run(
        campaign,
        "UPDATE submissions SET name = :name, key = :key WHERE id = :submission",
        "DELETE FROM aliases WHERE key = :key",
        "UPDATE parts SET manuscript = :name, corrected = 1 WHERE submission_id = :submission",
        submission=submission,
        name=name,
        key=id_key(name),
    )


def move_round(campaign: Campaign, round_id: int, target: int) -> None:
    """All of one round joins another, which may be of another submission."""
    _run(
        campaign,
        "INSERT OR IGNORE INTO rejoin_queue"
        " SELECT submission_id FROM rounds WHERE id IN (:round, :target)",
        "UPDATE parts SET (submission_id, given_round, manuscript, corrected) ="
        " (SELECT submission_id, number, name, 1 FROM rounds"
        " JOIN submissions ON submissions.id = submission_id WHERE rounds.id = :target)"
        " WHERE round_id = :round",
        "UPDATE assignments SET permitted = 1 WHERE round_id = :target AND person_id IN"
        " (SELECT person_id FROM assignments WHERE round_id = :round AND permitted)",
        # A mark's number names its file, so no two of a round may have the same.
        "UPDATE marks SET number = number + (SELECT coalesce(max(number), 0) FROM marks"
        " WHERE round_id = :target) WHERE round_id = :round AND number",
        *(
            statement
            for table in _OF_A_ROUND
            for statement in (
                f"UPDATE OR IGNORE {table} SET round_id = :target WHERE round_id = :round",
                f"DELETE FROM {table} WHERE round_id = :round",
            )
        ),
        "DELETE FROM rounds WHERE id = :round",
        round=round_id,
        target=target,
    )


def absorb_submission(campaign: Campaign, kept: int, absorbed: int, rounds_later: int) -> None:
    """What is left of `absorbed` once its rounds have moved. Its ids become other ids of `kept`."""
    _run(
        campaign,
        "UPDATE parts SET submission_id = :kept, given_round = given_round + :later, corrected = 1,"
        " manuscript = (SELECT name FROM submissions WHERE id = :kept) WHERE submission_id = :absorbed",
        "UPDATE submissions SET title = (SELECT title FROM submissions WHERE id = :absorbed)"
        " WHERE id = :kept AND title = ''",
        "INSERT OR IGNORE INTO aliases SELECT key, :kept, rounds_later + :later FROM aliases"
        " WHERE submission_id = :absorbed UNION SELECT key, :kept, :later FROM submissions WHERE id = :absorbed",
        "DELETE FROM aliases WHERE submission_id = :absorbed",
        "DELETE FROM rejoin_queue WHERE submission_id = :absorbed",
        "DELETE FROM submissions WHERE id = :absorbed",
        kept=kept,
        absorbed=absorbed,
        later=rounds_later,
    )


def void_mark(campaign: Campaign, mark: int) -> None:
    campaign._db.execute("UPDATE marks SET voided_at = ? WHERE id = ?", (now(), mark))


def reassign_mark(campaign: Campaign, mark: int, person: int, name: str) -> None:
    query = "UPDATE marks SET person_id = ?, reviewer = ? WHERE id = ?"
    campaign._db.execute(query, (person, name, mark))


def read_imports(campaign: Campaign) -> list[Import]:
    """Those that still have a text, the latest first."""
    rows = campaign._db.execute(
        "SELECT import_id, made_at, count(*), found_in, min(parts.id) FROM parts"
        " JOIN imports ON imports.id = import_id GROUP BY import_id ORDER BY import_id DESC"
    )
    return [Import(*row[:4]) for row in rows]


def withdrawable_parts(campaign: Campaign, import_id: int) -> list[int]:
    """All of this import but the parts of reviews in which a mark was found, or that have a history."""
    rows = campaign._db.execute(
        "SELECT id FROM parts WHERE import_id = ? AND coalesce(follows, id) NOT IN"
        " (SELECT coalesce(follows, id) FROM parts WHERE id IN (SELECT part_id FROM history"
        " UNION SELECT part_id FROM verdicts WHERE status IN ('flagged', 'held')))",
        (import_id,),
    )
    return [part for (part,) in rows]


def forget_leftovers(campaign: Campaign, people: Collection[int]) -> None:
    """What only withdrawn texts had: those of these people, and watermarks in J."""
    tables = ("parts", "assignments", "marks", "unmarked_copies", "deliveries")
    in_use = " UNION ".join(f"SELECT person_id FROM {t} WHERE person_id NOT NULL" for t in tables)
    campaign._db.execute(
        f"DELETE FROM people WHERE id {AMONG} AND NOT permitted AND id NOT IN ({in_use})",
        (as_list(people),),
    )
    campaign._db.execute(
        "DELETE FROM discarded_watermarks"
        " WHERE (layer, watermark) NOT IN (SELECT layer, watermark FROM entries)"
    )


def former_ids(campaign: Campaign, name: str) -> list[str]:
    """The ids that a manuscript had before it was renamed to this one."""
    rows = campaign._db.execute(
        "WITH RECURSIVE ids (name) AS (SELECT ? UNION SELECT subject FROM mends"
        " JOIN ids ON outcome = name WHERE kind = ?) SELECT name FROM ids",
        (name, MendKind.RENAME_MANUSCRIPT),
    )
    return [each for (each,) in rows]
