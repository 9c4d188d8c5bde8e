"""Brings a campaign of an earlier release up to today's format."""

import sqlite3
from collections import defaultdict
from functools import partial
from importlib.resources import files

from tellmark.errors import TellmarkError
from tellmark.model.names import name_key
from tellmark.model.secret import primes_from, public_id
from tellmark.model.statuses import Gap
from tellmark.store.backup import (
    Occasion,
    automatic_path,
    back_up,
    is_automatic_backup,
    list_backups,
)
from tellmark.store.campaign import Campaign
from tellmark.store.people import add_name, add_person
from tellmark.store.secret import keyed_hash, secret_values
from tellmark.store.soundness import check_pages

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
    """Backs the file up, then converts it."""
    if read_version(campaign) == FORMAT_VERSION:
        return
    check_pages(campaign)
    if is_automatic_backup(campaign.path):
        raise TellmarkError(f"{campaign.path.name} is from an earlier Tellmark; restore it first.")
    name = public_id(campaign._recall("seed"))
    earlier = [
        each for each in list_backups([campaign.path], name) if each.occasion is Occasion.UPGRADE
    ]
    back_up(campaign, automatic_path(campaign.path, name, Occasion.UPGRADE))
    for each in earlier:  # from a try that was killed
        each.file.unlink(missing_ok=True)
    convert(campaign)


def convert(campaign: Campaign) -> None:
    """In one transaction. Foreign keys must still be off."""
    campaign._db.execute("PRAGMA secure_delete = ON")
    with Campaign.writing(campaign):  # unguarded: the guards read today's tables
        if read_version(campaign) == 1:  # a colleague may have upgraded it meanwhile
            _from_format_1(campaign)


def read_version(campaign: Campaign) -> int:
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
    db.execute("INSERT INTO meta SELECT * FROM old_meta")
    seed = campaign._recall("seed")
    for key, value in secret_values(seed, primes_from(seed)).items():
        campaign._remember(key, value)
    _find_people(campaign)
    db.create_function("keyed_hash", 1, partial(keyed_hash, seed))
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
