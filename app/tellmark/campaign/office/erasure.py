"""Removes one person from the campaign file. The ledger names nobody, so it is left as it is."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tellmark.campaign.copies import read_copies
from tellmark.campaign.office.mentions import ERASED, Mentions, is_surname
from tellmark.campaign.office.people import AMONG, Person, find_person, listed, not_on_record
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.progress import Progress, silent
from tellmark.text import counted

_TOO_LONG_FOR_CHANCE = 200
"""Two people may both write "I recommend acceptance", but no text of this many characters."""
_WRITTEN = {
    "history": ("note", "person"),
    "reviews": ("found_in", "join_note", "untestable"),
    "copies": ("confirmed_by", "source_member"),
}
_STORED_PATHS = {"copies": ("file", "source"), "unmarked_copies": ("file",)}


@dataclass(frozen=True)
class Erased:
    reviews: int
    marks: int
    history: int
    mentions: int
    """Places in other people's records where the name now reads "[erased]"."""
    left_in_reviews: int
    """Other people's reviews that still hold the name, since it is also a word or a surname."""
    similar: tuple[str, ...]
    """Reviewers who were kept, though their id holds this name."""
    files: tuple[Path, ...]
    """Their own marked copies, which stay on disk."""

    @property
    def sentences(self) -> list[str]:
        said = [
            f"Erased {counted(self.reviews, 'review')}, {counted(self.marks, 'mark')} and "
            f"{counted(self.history, 'entry', 'entries')} of case history, and removed the name "
            f"from {counted(self.mentions, 'other place')}."
        ]
        if self.left_in_reviews:
            said.append(
                f"The name was left in {counted(self.left_in_reviews, 'review')} by other people, "
                "where it may be an ordinary word or a citation."
            )
        if self.similar:
            said.append(f"Kept as other people: {', '.join(self.similar[:5])}.")
        said.append(
            "Backups, reports, copies and the files that you imported are not changed, and "
            "importing those again would bring the person back."
        )
        return said


def erase_person(campaign: Campaign, names: Sequence[str], progress: Progress = silent) -> Erased:
    """All or nothing. `names` are as for `find_person`."""
    with campaign.writing() as db:
        person = find_person(campaign, names)
        campaign.remember("erasing", True)  # lifts the history's guard: see schema.sql
        files = {
            copy.file for copy in read_copies(campaign, f"mark_id {AMONG}", *listed(person.marks))
        }
        reviews, history = _delete_reviews(campaign, person)
        _delete_assignments(campaign, person)
        mentions = _scrub_records(campaign, Mentions(person.names, person.similar))
        changed, left = _scrub_reviews(campaign, person, progress)
        db.execute("DELETE FROM meta WHERE key = 'erasing'")
    _compact(campaign)
    if not (person.on_record or mentions or changed):
        raise not_on_record(campaign, person)
    counts = (reviews, len(person.marks), history, mentions + changed, left)
    return Erased(*counts, person.similar, tuple(sorted(files)))


def _delete_reviews(campaign: Campaign, person: Person) -> tuple[int, int]:
    db = campaign.db
    # Their text may also have come under no name, or under a mistyped one that joined nothing.
    strays = db.execute(
        "SELECT r.id FROM reviews AS own JOIN reviews AS r USING (digest)"
        f" JOIN texts ON review_id = own.id WHERE own.id {AMONG} AND own.untestable = ''"
        " AND (r.reviewer_key = '' OR r.mark_id IS NULL)"
        " AND (lower(r.manuscript) = lower(own.manuscript) OR length(text) >= ?)",
        (*listed(person.reviews), _TOO_LONG_FOR_CHANCE),
    )
    firsts = listed([*person.reviews, *(review for (review,) in strays)])
    rows = db.execute(f"SELECT id FROM reviews WHERE id {AMONG} OR follows {AMONG}", firsts * 2)
    reviews = [review for (review,) in rows]
    among = listed(reviews)
    if db.execute(
        "SELECT 1 FROM reviews JOIN marks ON marks.id = mark_id WHERE shared AND follows IS NULL"
        f" AND untestable = '' GROUP BY manuscript_id HAVING count(*) > 1 AND max(reviews.id {AMONG})",
        among,
    ).fetchone():
        campaign.remember("shared reviews erased", True)  # the guarantee's wording depends on it
    history = db.execute(f"DELETE FROM history WHERE review_id {AMONG}", among).rowcount
    for table in ("entries", "verdicts", "texts"):
        db.execute(f"DELETE FROM {table} WHERE review_id {AMONG}", among)
    db.execute(f"DELETE FROM reviews WHERE id {AMONG}", among)
    db.execute(
        "DELETE FROM discarded_watermarks"
        " WHERE (layer, watermark) NOT IN (SELECT layer, watermark FROM entries)"
    )
    return len(reviews), history


def _delete_assignments(campaign: Campaign, person: Person) -> None:
    db = campaign.db
    for table in ("marks", "assignments", "unmarked_copies", "permitted"):
        db.execute(f"DELETE FROM {table} WHERE reviewer_key {AMONG}", listed(person.keys))
    searches = [f"cryptic search {mark}" for mark in person.marks]
    db.execute(f"DELETE FROM meta WHERE key {AMONG}", listed(searches))


def _cells(
    campaign: Campaign, columns: dict[str, tuple[str, ...]]
) -> Iterator[tuple[str, int, str]]:
    """For each cell: the SQL that changes it, its row, and its text."""
    for table, names in columns.items():
        for name in names:
            query = f"SELECT rowid, {name} FROM {table} WHERE {name} != ''"
            for row, text in campaign.db.execute(query).fetchall():
                yield f"UPDATE {table} SET {name} = ? WHERE rowid = ?", row, text


def _scrub_records(campaign: Campaign, mentions: Mentions) -> int:
    db, before = campaign.db, campaign.db.total_changes
    for update, row, text in _cells(campaign, _WRITTEN):
        if mentions.are_in(text):
            db.execute(update, (mentions.replace(text, ERASED), row))
    for update, row, stored in _cells(campaign, _STORED_PATHS):
        ways = json.loads(stored)
        if any(map(mentions.are_in, ways)):
            db.execute(update, (json.dumps([mentions.replace(way, ERASED) for way in ways]), row))
    for update, row, stored in _cells(campaign, {"manuscripts": ("findings",)}):
        findings = json.loads(stored)
        if any(mentions.are_in(finding["text"]) for finding in findings):
            scrubbed = [f | {"text": mentions.replace(f["text"], ERASED)} for f in findings]
            db.execute(update, (json.dumps(scrubbed), row))
    # An unmatched row may have taken a file's whole name for its manuscript.
    for review, name in db.execute(
        "SELECT id, manuscript FROM reviews WHERE mark_id IS NULL"
    ).fetchall():
        if mentions.are_in(name):
            db.execute(
                "UPDATE reviews SET manuscript = ? WHERE id = ?",
                (mentions.replace(name, ERASED), review),
            )
    if letters := campaign.recall("letters"):
        campaign.remember("letters", {k: mentions.replace(v, ERASED) for k, v in letters.items()})
    return db.total_changes - before


def _scrub_reviews(campaign: Campaign, person: Person, progress: Progress) -> tuple[int, int]:
    """How many of the others' reviews lost the name, and how many keep it.

    Those are evidence, so a name that may be an ordinary word is not cut out of them.
    """
    db, named = campaign.db, Mentions(person.names, person.similar)
    (total,) = db.execute("SELECT count(*) FROM texts").fetchone()
    holding = {}
    for done, (review, manuscript, text) in enumerate(
        db.execute(
            "SELECT review_id, manuscript_id, text FROM texts JOIN reviews ON reviews.id = review_id"
            " LEFT JOIN marks ON marks.id = mark_id"
        )
    ):
        if done % 1_000 == 0:
            progress("Looking for the name in other reviews", done, total)
        if named.are_in(text):
            holding[review] = manuscript, text
    elsewhere = [text for m, text in holding.values() if m and m not in person.manuscripts]
    sure = Mentions(
        (name for name in person.names if not _is_a_word(name, elsewhere)), person.similar
    )
    changed = left = 0
    for review, (_, text) in holding.items():
        scrubbed = sure.replace(text, ERASED)
        if scrubbed != text:
            db.execute("UPDATE texts SET text = ? WHERE review_id = ?", (scrubbed, review))
            changed += 1
        left += named.are_in(scrubbed)
    return changed, left


def _is_a_word(name: str, reviews_of_other_manuscripts: list[str]) -> bool:
    return is_surname(name) or (
        name.isalpha() and any(map(Mentions([name]).are_in, reviews_of_other_manuscripts))
    )


def _compact(campaign: Campaign) -> None:
    """Deleting zeroes a row, but not the stale copies that moving it between pages once left."""
    try:
        campaign.db.execute("VACUUM")
    except sqlite3.OperationalError as error:
        raise TellmarkError(
            f"The person is erased, but {campaign.path.name} could not be rewritten to clear the "
            f"last traces ({error}); close other windows, free some space, and erase them again."
        ) from error
