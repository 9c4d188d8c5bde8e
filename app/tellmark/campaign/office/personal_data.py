"""Gathers one person's data, for them to read."""

from collections.abc import Iterator, Sequence

from tellmark.campaign.copies import read_copies
from tellmark.campaign.detect.results import read_results
from tellmark.campaign.office.dossier import found_evidence
from tellmark.campaign.office.history import read_history
from tellmark.campaign.office.mentions import ANOTHER_REVIEWER, other_reviewers
from tellmark.campaign.office.people import AMONG, Person, find_person, listed, not_on_record
from tellmark.campaign.store import Campaign
from tellmark.text import now

Row = dict[str, str | int | None]
Section = list[Row]
_MAY_NAME_OTHERS = ("found_in", "reason", "note")


def personal_data(campaign: Campaign, names: Sequence[str]) -> dict[str, Section]:
    """A watermark is given only where a test found it: the others are still secret."""
    person = find_person(campaign, names)
    if not person.on_record:
        raise not_on_record(campaign, person)
    permitted = campaign.db.execute(
        f"SELECT 1 FROM permitted WHERE reviewer_key {AMONG}", listed(person.keys)
    ).fetchone()
    sections: dict[str, Section] = {
        "person": [
            {
                "name": ", ".join(person.names),
                "may_use_a_model": "yes" if permitted else "no",
                "exported": now(),
            }
        ],
        "assignments": _assignments(campaign, person),
        "copies": list(_copies(campaign, person)),
        "reviews": list(_reviews(campaign, person)),
        "case_history": [
            {
                "review": review,
                "at": event.at,
                "by": event.person,
                "action": event.title,
                "note": event.note,
            }
            for review in person.reviews
            for event in read_history(campaign, review).get(review, ())
        ],
    }
    cells = [
        (row, column)
        for section in sections.values()
        for row in section
        for column in _MAY_NAME_OTHERS
        if column in row
    ]
    others = other_reviewers(campaign, person.names, (str(row[column]) for row, column in cells))
    for row, column in cells:
        row[column] = others.replace(str(row[column]), ANOTHER_REVIEWER)
    return sections


def _assignments(campaign: Campaign, person: Person) -> Section:
    rows = campaign.db.execute(
        f"SELECT name, round FROM manuscripts WHERE id {AMONG} ORDER BY id",
        listed(person.manuscripts),
    )
    return [{"manuscript": name, "round": round_} for name, round_ in rows]


def _copies(campaign: Campaign, person: Person) -> Iterator[Row]:
    unmarked = campaign.db.execute(
        "SELECT manuscript_id, name, round, made_at, digest FROM unmarked_copies"
        f" JOIN manuscripts ON id = manuscript_id WHERE reviewer_key {AMONG}",
        listed(person.keys),
    ).fetchall()
    own = read_copies(campaign, f"mark_id {AMONG}", *listed(person.marks))
    served = {row[0] for row in unmarked} | {copy.mark.manuscript_id for copy in own}
    shared = read_copies(
        campaign,
        f"mark_id IN (SELECT id FROM marks WHERE reviewer_key = '' AND manuscript_id {AMONG})",
        *listed([number for number in person.manuscripts if number not in served]),
    )
    columns = ("kind", "manuscript", "round", "made", "sha256")
    for copy in (*own, *shared):
        facts = ("marked", copy.mark.manuscript, copy.mark.round, copy.made_at, copy.digest)
        yield dict(zip(columns, facts, strict=True))
    for _, *row in unmarked:
        yield dict(zip(columns, ("unmarked", *row), strict=True))


def _reviews(campaign: Campaign, person: Person) -> Iterator[Row]:
    for result in read_results(campaign, list(person.reviews)):
        imported, text = campaign.db.execute(
            "SELECT imported_at, text FROM reviews JOIN texts ON review_id = id WHERE id = ?",
            (result.id,),
        ).fetchone()
        found = found_evidence(campaign, result).found
        yield {
            "review": result.id,
            "manuscript": result.manuscript,
            "round": result.round,
            "found_in": result.found_in,
            "imported": imported,
            "status": result.status,
            "reason": result.reason,
            "watermark_found": " and ".join(each.watermark for each in found),
            "text": text,
        }
