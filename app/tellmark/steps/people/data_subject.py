"""Which records of the campaign are one person's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tellmark.errors import TellmarkError
from tellmark.model.marks import Mark
from tellmark.model.people import Person
from tellmark.model.reviews import Part
from tellmark.steps.people.directory import Directory
from tellmark.steps.people.mentions import Mentions, is_surname
from tellmark.store.campaign import Campaign
from tellmark.store.marks import marks_of_people
from tellmark.store.people import assigned_to_submission, read_assigned, read_people
from tellmark.store.personal import names_of_others, parts_of_people, unsigned_documents
from tellmark.store.reviews import parts_of_review
from tellmark.text import clean_id

_REVIEW_NUMBER = re.compile(r"review (\d{1,9})", re.I)


@dataclass(frozen=True)
class DataSubject:
    names: tuple[str, ...]
    people: tuple[Person, ...]
    """Several, if the campaign did not know that the names are one person's."""
    similar: tuple[str, ...]
    """Other reviewers whose id holds one of these names."""
    parts: tuple[Part, ...]
    marks: tuple[Mark, ...]
    """Their own. A mark that a manuscript's reviewers share is nobody's."""
    rounds: tuple[int, ...]

    @property
    def ids(self) -> list[int]:
        return [person.id for person in self.people]

    @property
    def on_record(self) -> bool:
        return bool(self.people or self.parts)


def find_subject(campaign: Campaign, names: Sequence[str]) -> DataSubject:
    """`names` are one person's: an id as the office uses it, and any others that they go by."""
    given = list(filter(None, map(clean_id, names)))
    if not given:
        raise TellmarkError("Name the person, as the campaign's list of reviewers does.")
    directory = Directory(campaign)
    for name in filter(directory.is_several_people, given):
        raise TellmarkError(
            f"“{name}” is someone else on each manuscript; split that reviewer, then name the one meant."
        )
    ids = dict.fromkeys(filter(None, map(directory.named, given)))
    return subject_of(campaign, list(ids), given)


def find_review(campaign: Campaign, names: Sequence[str]) -> DataSubject | None:
    """For "review 12" in place of a name: that review alone, if its writer is in doubt."""
    asked = _REVIEW_NUMBER.fullmatch(clean_id(names[0])) if len(names) == 1 else None
    if not asked or Directory(campaign).fitting(asked[0]):
        return None
    if not (parts := parts_of_review(campaign, int(asked[1]))):
        raise TellmarkError(f"{campaign.path.name} has no review {asked[1]}; check the number.")
    if is_by_its_reviewer(campaign, parts[0]):
        raise TellmarkError(
            f"Review {asked[1]} is by one of its manuscript's reviewers; erase them by their name."
        )
    return DataSubject((), (), (), tuple(parts), (), ())


def is_by_its_reviewer(campaign: Campaign, part: Part) -> bool:
    return part.person_id in assigned_to_submission(campaign, part.submission_id or 0)


def subject_of(campaign: Campaign, ids: list[int], given: list[str]) -> DataSubject:
    found = read_people(campaign, ids)
    people = tuple(found[each] for each in ids if each in found)
    known = (name for person in people for name in (person.name, *person.names))
    spelt = tuple(dict.fromkeys((*known, *given)))
    named = Mentions(spelt)
    others = names_of_others(campaign, ids)
    similar = sorted(name for name in others if name not in spelt and named.are_in(name))
    unmistakable = Mentions((name for name in spelt if not is_surname(name)), similar)
    unsigned = (
        part for part in unsigned_documents(campaign) if _is_named_after(part, unmistakable)
    )
    parts = sorted({*parts_of_people(campaign, ids), *unsigned}, key=lambda part: part.id)
    rounds = {each.round_id for each in read_assigned(campaign, ids)}
    rounds.update(part.round_id for part in parts if part.round_id)
    marks = marks_of_people(campaign, ids)
    return DataSubject(
        spelt, people, tuple(similar), tuple(parts), tuple(marks), tuple(sorted(rounds))
    )


def _is_named_after(part: Part, mentions: Mentions) -> bool:
    """True of a file such as "Ann Lee.docx"."""
    file_name = part.found_in.rpartition(" in ")[0] or part.found_in  # not the archive's name
    return mentions.are_in(file_name)


def not_on_record(campaign: Campaign, subject: DataSubject) -> TellmarkError:
    return TellmarkError(
        f"{campaign.path.name} holds nothing on “{subject.names[0]}”; check the name in its list "
        "of reviewers."
    )
