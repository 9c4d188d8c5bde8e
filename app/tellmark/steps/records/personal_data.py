"""Gathers one person's data, for them to read."""

from collections.abc import Iterator, Sequence

from tellmark.steps.cases.dossier import found_evidence
from tellmark.steps.detect.results import read_results
from tellmark.steps.people.data_subject import DataSubject, find_subject, not_on_record
from tellmark.steps.people.mentions import ANOTHER_REVIEWER, other_reviewers, other_surnames
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_marks, copies_of_round, unmarked_copies
from tellmark.store.history import read_history
from tellmark.store.reviews import import_time, read_text
from tellmark.store.submissions import round_names
from tellmark.text import now

Row = dict[str, str | int | None]
Section = list[Row]
_MAY_NAME_OTHERS = ("found_in", "reason", "note")


def personal_data(campaign: Campaign, names: Sequence[str]) -> dict[str, Section]:
    """A watermark is given only where a test found it: the others are still secret."""
    person = find_subject(campaign, names)
    if not person.on_record:
        raise not_on_record(campaign, person)
    permitted = any(each.permitted for each in person.people)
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
            for review in (part.id for part in person.parts)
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
    others = other_reviewers(campaign, person.ids, (str(row[column]) for row, column in cells))
    for row, column in cells:
        row[column] = others.replace(str(row[column]), ANOTHER_REVIEWER)
    surnames = other_surnames(campaign, person.ids)
    for row in sections["case_history"]:
        row["note"] = surnames.replace(str(row["note"]), ANOTHER_REVIEWER)
    return sections


def _assignments(campaign: Campaign, person: DataSubject) -> Section:
    names = round_names(campaign)
    return [{"manuscript": names[each][0], "round": names[each][1]} for each in person.rounds]


def _copies(campaign: Campaign, person: DataSubject) -> Iterator[Row]:
    unmarked = [copy for copy in unmarked_copies(campaign) if copy.person_id in person.ids]
    own = copies_of_marks(campaign, [mark.id for mark in person.marks])
    served = {copy.round_id for copy in unmarked} | {copy.mark.round_id for copy in own}
    shared = [
        copy
        for round_id in person.rounds
        for copy in copies_of_round(campaign, round_id)
        if round_id not in served and copy.mark.person_id is None
    ]
    columns, names = ("kind", "manuscript", "round", "made", "sha256"), round_names(campaign)
    for copy in (*own, *shared):
        facts = ("marked", copy.mark.manuscript, copy.mark.round, copy.made_at, copy.digest)
        yield dict(zip(columns, facts, strict=True))
    for each in unmarked:
        facts = ("unmarked", *names[each.round_id], each.made_at, each.digest)
        yield dict(zip(columns, facts, strict=True))


def _reviews(campaign: Campaign, person: DataSubject) -> Iterator[Row]:
    results = read_results(campaign, [part.id for part in person.parts])
    for part, result in zip(person.parts, results, strict=True):
        imported, text = import_time(campaign, part), read_text(campaign, part.id)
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
