"""People, their names, their assignments and their permissions."""

from collections import defaultdict
from collections.abc import Collection

from tellmark.model.names import name_key
from tellmark.model.people import Assignment, Person
from tellmark.store.campaign import AMONG, Campaign, among_or_any, as_list
from tellmark.text import now


def read_people(campaign: Campaign, ids: Collection[int] | None = None) -> dict[int, Person]:
    """These, or all, by id."""
    wanted, values = among_or_any(ids)
    db, names = campaign._db, defaultdict(list)
    for person, name in db.execute(
        f"SELECT person_id, name FROM names WHERE person_id {wanted}", values
    ):
        names[person].append(name)
    return {
        person: Person(person, name, tuple(names[person]), bool(permitted))
        for person, name, permitted in db.execute(f"SELECT * FROM people WHERE id {wanted}", values)
    }


def people_by_spelling(campaign: Campaign, spellings: Collection[str]) -> dict[str, list[int]]:
    """Who goes by each of these lower-case names exactly."""
    found: dict[str, list[int]] = {spelling: [] for spelling in spellings}
    query = f"SELECT spelling, person_id FROM names WHERE spelling {AMONG}"
    for spelling, person in campaign._db.execute(query, (as_list(spellings),)):
        found[spelling].append(person)
    return found


def people_by_key(campaign: Campaign, key: str) -> list[int]:
    rows = campaign._db.execute("SELECT DISTINCT person_id FROM names WHERE key = ?", (key,))
    return [person for (person,) in rows]


def names_of(campaign: Campaign, person: int) -> list[str]:
    rows = campaign._db.execute("SELECT name FROM names WHERE person_id = ?", (person,))
    return [name for (name,) in rows]


def add_person(campaign: Campaign, name: str) -> int:
    """`name` is only shown. Give `add_name` each name that they are to be found by."""
    person = campaign._db.execute("INSERT INTO people (name) VALUES (?)", (name,)).lastrowid
    assert person is not None
    return person


def add_name(campaign: Campaign, person: int, name: str) -> None:
    campaign._db.execute(
        "INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)",
        (person, name.casefold(), name, name_key(name)),
    )


def merge_people(campaign: Campaign, kept: int, absorbed: int) -> None:
    """All that was `absorbed`'s becomes `kept`'s, and a permission of either holds."""
    for statement in (
        "INSERT OR IGNORE INTO rejoin_queue SELECT submission_id FROM parts"
        " WHERE person_id = :absorbed AND submission_id IS NOT NULL",
        "UPDATE people SET permitted = 1 WHERE id = :kept"
        " AND (SELECT permitted FROM people WHERE id = :absorbed)",
        "UPDATE assignments SET permitted = 1 WHERE person_id = :kept AND round_id IN"
        " (SELECT round_id FROM assignments WHERE person_id = :absorbed AND permitted)",
        *(
            statement
            for table in ("names", "assignments", "unmarked_copies", "marks", "deliveries", "parts")
            for statement in (
                f"UPDATE OR IGNORE {table} SET person_id = :kept WHERE person_id = :absorbed",
                f"DELETE FROM {table} WHERE person_id = :absorbed",
            )
        ),
        "DELETE FROM people WHERE id = :absorbed",
    ):
        campaign._db.execute(statement, {"kept": kept, "absorbed": absorbed})


def assign(campaign: Campaign, round_id: int, person: int, permitted: bool | None = None) -> None:
    """A "no" never takes a permission back: `withdraw_permission` does."""
    campaign._db.execute(
        "INSERT INTO assignments VALUES (?1, ?2, ?3, ?4, NULL) ON CONFLICT DO UPDATE"
        " SET permitted = ?3 WHERE ?3 > coalesce(permitted, -1)",
        (round_id, person, permitted, now()),
    )


def read_assigned(campaign: Campaign, people: Collection[int] | None = None) -> list[Assignment]:
    """The assignments of these people, or of all, oldest first."""
    wanted, values = among_or_any(people)
    rows = campaign._db.execute(
        f"SELECT * FROM assignments WHERE person_id {wanted} ORDER BY rowid", values
    )
    return [
        Assignment(round_id, person, None if permitted is None else bool(permitted), *dates)
        for round_id, person, permitted, *dates in rows
    ]


def assigned_to_submission(campaign: Campaign, submission: int) -> set[int]:
    rows = campaign._db.execute(
        "SELECT person_id FROM rounds JOIN assignments ON round_id = id WHERE submission_id = ?",
        (submission,),
    )
    return {person for (person,) in rows}


def people_with_permission(campaign: Campaign) -> list[int]:
    """Those who may use a language model for every review, or for any one."""
    rows = campaign._db.execute(
        "SELECT id FROM people WHERE permitted UNION SELECT person_id FROM assignments WHERE permitted"
        " UNION SELECT person_id FROM parts WHERE permitted AND person_id IS NOT NULL"
    )
    return [person for (person,) in rows]


def permissions_in_reviews(campaign: Campaign) -> set[tuple[int, int | None]]:
    """Each (round, person) whose own row said that a model was allowed. The round may be in doubt."""
    return set(
        campaign._db.execute(
            "SELECT rounds.id, person_id FROM parts JOIN rounds USING (submission_id)"
            " WHERE permitted AND coalesce(round_id, rounds.id) = rounds.id"
        )
    )


def count_submissions_of(campaign: Campaign, people: Collection[int]) -> int:
    """Those that they were assigned or have reviewed."""
    (count,) = campaign._db.execute(
        f"SELECT count(*) FROM (SELECT submission_id FROM parts WHERE person_id {AMONG} UNION"
        f" SELECT submission_id FROM assignments JOIN rounds ON id = round_id WHERE person_id {AMONG})",
        (as_list(people),) * 2,
    ).fetchone()
    return int(count)


def permit_everywhere(campaign: Campaign, person: int) -> None:
    campaign._db.execute("UPDATE people SET permitted = 1 WHERE id = ?", (person,))


def withdraw_permission(campaign: Campaign, person: int, round_id: int | None = None) -> None:
    """For one round, or for all."""
    if round_id is None:
        campaign._db.execute("UPDATE people SET permitted = 0 WHERE id = ?", (person,))
    for table in ("assignments", "parts"):
        campaign._db.execute(
            f"UPDATE {table} SET permitted = 0 WHERE permitted AND person_id = ?1"
            " AND (?2 IS NULL OR round_id = ?2)",
            (person, round_id),
        )


def erased_tokens(campaign: Campaign) -> set[bytes]:
    return {token for (token,) in campaign._db.execute("SELECT token FROM erased")}


def add_erased_tokens(campaign: Campaign, tokens: Collection[bytes]) -> None:
    campaign._db.executemany("INSERT OR IGNORE INTO erased VALUES (?)", zip(tokens))
