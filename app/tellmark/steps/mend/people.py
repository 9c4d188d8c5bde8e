"""Renaming, merging and splitting reviewers."""

from collections.abc import Collection

from tellmark.errors import TellmarkError
from tellmark.model.mends import MendKind
from tellmark.model.people import Person
from tellmark.steps.detect.corrections import one_submission
from tellmark.steps.mend.recording import Mended, checked_name, mending
from tellmark.steps.people.directory import Directory
from tellmark.store import mends, people
from tellmark.store.campaign import Campaign
from tellmark.text import clean_id


def find_person(campaign: Campaign, who: int | str) -> Person:
    """By number, or by any of their names. "#12" is a number, which tells namesakes apart."""
    if isinstance(who, str) and who.startswith("#") and who[1:].isdecimal():
        who = int(who[1:])
    number = who if isinstance(who, int) else Directory(campaign).named(clean_id(who))
    for person in people.read_people(campaign, [number or 0]).values():
        return person
    raise TellmarkError(f"{campaign.path.name} has no reviewer “{who}”; choose one from its list.")


def manuscripts_of(campaign: Campaign, who: int | str) -> list[str]:
    return list(mends.submissions_of_person(campaign, find_person(campaign, who).id).values())


def rename_person(campaign: Campaign, who: int | str, name: str, staff: str) -> Mended:
    """The name that lists and letters show. They are still found by their earlier ones."""
    name = checked_name(name, "new name")
    with mending(campaign, MendKind.RENAME_PERSON, staff) as mended:
        person = find_person(campaign, who)
        if (holders := Directory(campaign).fitting(name)) and person.id not in holders:
            raise TellmarkError(
                f"Another reviewer goes by “{name}”; merge the two if they are one person, "
                "or add an initial."
            )
        mends.rename_person(campaign, person.id, name)
        people.add_name(campaign, person.id, name)
        mended.subject, mended.outcome = person.name, name
    return mended


def merge_people(campaign: Campaign, absorbed: int | str, kept: int | str, staff: str) -> Mended:
    with mending(campaign, MendKind.MERGE_PEOPLE, staff) as mended:
        gone, stays = find_person(campaign, absorbed), find_person(campaign, kept)
        if gone.id == stays.id:
            raise TellmarkError(f"Both are the reviewer {stays.name} already; choose two.")
        Directory(campaign).merge(stays.id, gone.id)
        mended.subject, mended.outcome = gone.name, stays.name
        if gone.permitted != stays.permitted:
            mended.notices.append(
                "One of them may use a language model, and that now holds for both."
            )
    return mended


def split_person(
    campaign: Campaign,
    who: int | str,
    staff: str,
    *,
    names: Collection[str] = (),
    manuscripts: Collection[str] = (),
    name: str = "",
) -> Mended:
    """A second person takes these names, with the copies and reviews that bear them, and all that
    belongs to these manuscripts. They are called `name`, or by the first name that they take."""
    with mending(campaign, MendKind.SPLIT_PERSON, staff) as mended:
        person = find_person(campaign, who)
        taken = _own_names(person, names)
        left = [each for each in person.names if each not in taken]
        if not left:
            raise TellmarkError(f"{person.name} must keep a name; leave one of them out.")
        submissions = _own_submissions(campaign, person, manuscripts)
        if not taken and not submissions:
            raise TellmarkError("Choose the names or the manuscripts that are the other person's.")
        name = checked_name(name or next(iter(taken), person.name), "other person's name")
        other = people.add_person(campaign, name)
        mends.split_person(campaign, person.id, other, taken, submissions)
        people.add_name(campaign, other, name)
        if person.name in taken:
            mends.rename_person(campaign, person.id, left[0])
        mended.subject, mended.outcome = left[0] if person.name in taken else person.name, name
        if person.permitted:
            mended.notices.append("Both may use a language model, until you withdraw that.")
    return mended


def _own_names(person: Person, names: Collection[str]) -> list[str]:
    own = {name.casefold(): name for name in person.names}
    for name in names:
        if clean_id(name).casefold() not in own:
            raise TellmarkError(
                f"{person.name} does not go by “{name}”; choose from {'; '.join(person.names)}."
            )
    return [own[clean_id(name).casefold()] for name in names]


def _own_submissions(campaign: Campaign, person: Person, manuscripts: Collection[str]) -> list[int]:
    own = mends.submissions_of_person(campaign, person.id)
    found = {name: one_submission(campaign, clean_id(name))[0] for name in manuscripts}
    for name, submission in found.items():
        if submission not in own:
            raise TellmarkError(f"{person.name} is no reviewer of {name}; leave it out.")
    return list(found.values())
