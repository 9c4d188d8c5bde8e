"""Which rows of the campaign are one person's."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from tellmark.campaign.office.mentions import Mentions, is_surname, known_reviewers
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.text import clean_id, id_key

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL whose ? takes `listed(values)`, however many they are."""


def listed(values: Sequence[object]) -> tuple[str]:
    return (json.dumps(values),)


@dataclass(frozen=True)
class Person:
    names: tuple[str, ...]
    keys: tuple[str, ...]
    similar: tuple[str, ...]
    """Other reviewers whose id holds one of these names."""
    on_record: bool
    reviews: tuple[int, ...]
    marks: tuple[int, ...]
    """Their own. A mark that a manuscript's reviewers share is nobody's."""
    manuscripts: tuple[int, ...]


def find_person(campaign: Campaign, names: Sequence[str]) -> Person:
    """`names` are one person's: an id as the office uses it, and any others that they go by."""
    keys = tuple(dict.fromkeys(filter(None, map(id_key, names))))
    if not keys:
        raise TellmarkError("Name the person, as the campaign's list of reviewers does.")
    known = known_reviewers(campaign)
    spelt = (*(known[key] for key in keys if key in known), *map(clean_id, names))
    spelt = tuple(dict.fromkeys(filter(None, spelt)))

    def ids(column: str, table: str) -> set[int]:
        query = f"SELECT {column} FROM {table} WHERE reviewer_key {AMONG}"
        return {number for (number,) in campaign.db.execute(query, listed(keys))}

    named = Mentions(spelt)
    similar = sorted(name for key, name in known.items() if key not in keys and named.are_in(name))
    unmistakable = Mentions((name for name in spelt if not is_surname(name)), similar)
    reviews = ids("id", "reviews") | _documents_named_after(campaign, unmistakable)
    joined = campaign.db.execute(
        "SELECT manuscript_id FROM marks JOIN reviews ON marks.id = mark_id"
        f" WHERE reviews.id {AMONG}",
        listed(sorted(reviews)),
    )
    manuscripts = ids("manuscript_id", "assignments") | ids("manuscript_id", "marks")
    return Person(
        spelt,
        keys,
        tuple(similar),
        bool(reviews) or any(key in known for key in keys),
        tuple(sorted(reviews)),
        tuple(sorted(ids("id", "marks"))),
        tuple(sorted(manuscripts.union(number for (number,) in joined))),
    )


def _documents_named_after(campaign: Campaign, mentions: Mentions) -> set[int]:
    """Reviews that came as a file such as "Ann Lee.docx", from which no reviewer was read."""
    documents = campaign.db.execute(
        "SELECT id, found_in FROM reviews WHERE reviewer_key = ''"
        " AND found_in NOT GLOB '*, [a-z]* [0-9]*'"  # such as "reviews.csv, row 5"
    )
    return {
        review
        for review, where in documents
        if mentions.are_in(where.rpartition(" in ")[0] or where)  # not in the archive's name
    }


def not_on_record(campaign: Campaign, person: Person) -> TellmarkError:
    return TellmarkError(
        f"{campaign.path.name} holds nothing on “{person.names[0]}”; check the name in its list "
        "of reviewers."
    )
