"""Brings a campaign of an earlier release up to today's format."""

import sqlite3
from collections import defaultdict
from importlib.resources import files

from tellmark.model.names import name_key
from tellmark.model.statuses import Gap
from tellmark.store.backup import back_up
from tellmark.store.campaign import SUFFIX, Campaign
from tellmark.store.people import add_name, add_person

FORMAT_VERSION = 2

# Format 1 stored sentences. These are their beginnings, since an erasure may have cut into them.
_FORMAT_1_GAPS = {
    "The reviewer declined": Gap.DECLINED,
    "The request for": Gap.CANCELLED,
    "The review is not": Gap.UNFINISHED,
    "A later version": Gap.SUPERSEDED,
    "The review was": Gap.DELETED,
    "The text only": Gap.ONLY_POINTER,
    "This looks like": Gap.BARE_MANUSCRIPT,
}


def read_script(name: str) -> str:
    return files("tellmark.store").joinpath(name).read_text("utf-8")


def upgrade(campaign: Campaign) -> None:
    """Backs the file up, then changes it in one transaction. Foreign keys must still be off."""
    if _version(campaign) == FORMAT_VERSION:
        return
    folder = campaign.path.with_name(f"{campaign.path.stem} backups")
    backup = folder / f"{campaign.path.stem} before the upgrade{SUFFIX}"
    backup.unlink(missing_ok=True)  # from a try that was killed; the campaign is still as it was
    back_up(campaign, backup)
    campaign._db.execute("PRAGMA secure_delete = ON")
    with campaign.writing():
        if _version(campaign) == 1:  # a colleague may have upgraded it meanwhile
            _from_format_1(campaign)


def _version(campaign: Campaign) -> int:
    return int(campaign._db.execute("PRAGMA user_version").fetchone()[0])


def _from_format_1(campaign: Campaign) -> None:
    db = campaign._db
    objects = db.execute(
        "SELECT type, name FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY type = 'table'"
    ).fetchall()
    for kind, name in objects:
        renaming = f"ALTER TABLE {name} RENAME TO old_{name}"
        db.execute(renaming if kind == "table" else f"DROP {kind} {name}")
    _run(db, read_script("schema.sql"))
    _find_people(campaign)
    db.create_function("gap_of", 1, _gap_of)
    _run(db, read_script("from_format_1.sql"))
    for kind, name in objects:
        if kind == "table":
            db.execute(f"DROP TABLE old_{name}")
    db.execute("DROP TABLE temp.person_of")
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _run(db: sqlite3.Connection, script: str) -> None:
    """Not `executescript`, which would end the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""


def _gap_of(sentence: str) -> Gap | None:
    gaps = (gap for start, gap in _FORMAT_1_GAPS.items() if sentence.startswith(start))
    return next(gaps, Gap.NO_TEXT if sentence else None)


def _find_people(campaign: Campaign) -> None:
    """Spellings of one name become one person, unless the office assigned two of them together."""
    db = campaign._db
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    for table in ("assignments", "marks", "unmarked_copies", "permitted", "reviews"):
        query = f"SELECT DISTINCT reviewer_key, reviewer FROM old_{table} WHERE reviewer_key != ''"
        for old_key, name in db.execute(query):
            spellings[name_key(name)].setdefault(old_key, name)
    db.create_function("name_key", 1, name_key)
    query = "SELECT name_key(reviewer) FROM old_assignments GROUP BY manuscript_id, 1 HAVING count(*) > 1"
    namesakes = {key for (key,) in db.execute(query)}
    db.execute("CREATE TEMP TABLE person_of (reviewer_key TEXT PRIMARY KEY, person_id INTEGER)")
    for key, names in spellings.items():
        person = None
        for old_key, name in names.items():
            if person is None or key in namesakes:
                person = add_person(campaign, name)
            add_name(campaign, person, name)
            db.execute("INSERT OR IGNORE INTO person_of VALUES (?, ?)", (old_key, person))
