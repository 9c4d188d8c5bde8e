"""Listing cases, and recording what people decide."""

from collections.abc import Mapping, Sequence
from datetime import date

from tellmark.errors import TellmarkError
from tellmark.model.cases import (
    DECISIONS,
    Action,
    Case,
    CaseState,
    Decision,
    Event,
    usual_reply_date,
)
from tellmark.model.names import NameKind, kind_of_name
from tellmark.model.people import Person
from tellmark.model.reviews import Result
from tellmark.model.statuses import CASE_STATUSES, Hold, Status
from tellmark.steps.detect.ledger import shown_book
from tellmark.steps.detect.results import read_results
from tellmark.store.campaign import Campaign
from tellmark.store.history import append_event, read_history, read_titles
from tellmark.store.ledger import read_hits
from tellmark.store.people import read_people
from tellmark.store.reviews import read_parts
from tellmark.text import squeeze

MAX_NOTE = 20_000
MAX_PERSON = 200
_LARGEST_ID = 2**62


def _decision(events: list[Event]) -> Decision | None:
    for event in reversed(events):
        if event.action is Action.CONFLICT:
            break
        if event.stands and event.action in DECISIONS:
            return Decision(DECISIONS[event.action], event.person, event.at, event.due_on)
    return None


def read_decisions(campaign: Campaign) -> dict[int, Decision]:
    """The decision that stands, by review. Undecided cases have none."""
    return {
        review: decision
        for review, events in read_history(campaign).items()
        if (decision := _decision(events))
    }


def dismissed_flags(results: Sequence[Result], decisions: dict[int, Decision]) -> int:
    """How many of these reviews are flagged, though a person has dismissed the case."""
    dismissed = {review for review, made in decisions.items() if made.state is CaseState.DISMISSED}
    return sum(each.id in dismissed and each.status is Status.FLAGGED for each in results)


def list_cases(campaign: Campaign) -> list[Case]:
    """In the order of their numbers."""
    history = read_history(campaign)
    hits = {hit.part_id for hit in read_hits(campaign, shown_book(campaign))}
    reviews = history.keys() | {part.review_id for part in read_parts(campaign, hits)}
    return _cases(campaign, sorted(reviews), history)


def find_case(campaign: Campaign, review: int) -> Case:
    """The id of any part leads to the case of its review."""
    for part in read_parts(campaign, [min(max(review, 0), _LARGEST_ID)]):
        for case in _cases(campaign, [part.review_id], read_history(campaign, part.review_id)):
            return case
    raise TellmarkError(f"{campaign.path.name} has no case {review}; choose one from its list.")


def find_cases(campaign: Campaign, reviews: Sequence[int]) -> list[Case]:
    """Each once."""
    cases = (find_case(campaign, review) for review in reviews)
    return list({case.result.id: case for case in cases}.values())


def _cases(campaign: Campaign, reviews: list[int], history: dict[int, list[Event]]) -> list[Case]:
    results = read_results(campaign, reviews)
    people = read_people(campaign, {result.person_id or 0 for result in results})
    titles = read_titles(campaign, reviews)
    cleared = {
        review
        for review, events in history.items()
        if any(event.stands and event.action is Action.AUTHORS_CLEARED for event in events)
    }
    return [
        Case(
            result,
            _decision(history.get(result.id, [])),
            _name(people[result.person_id]) if result.person_id else result.reviewer,
            titles.get(result.id, ""),
            result.hold is Hold.REPORTED and result.id not in cleared,
        )
        for result in results
        if result.status in CASE_STATUSES or result.id in history
    ]


def _name(person: Person) -> str:
    """Someone first met under an address or an id is called by their name, once it is known."""
    if person.name.isalpha() and person.name.istitle():
        return person.name
    names = (person.name, *person.names)
    return next((name for name in names if kind_of_name(name) is NameKind.FULL_NAME), person.name)


def decision_named(word: str) -> Action:
    for action in DECISIONS:
        if action == word.lower():
            return action
    raise TellmarkError(f"There is no decision “{word}”; choose from {', '.join(DECISIONS)}.")


def decide(
    campaign: Campaign,
    review: int,
    action: Action,
    person: str,
    note: str = "",
    due_on: date | None = None,
) -> Case:
    return decide_all(campaign, [review], action, person, note, due_on)[0]


def decide_all(
    campaign: Campaign,
    reviews: Sequence[int],
    action: Action,
    person: str,
    note: str = "",
    due_on: date | None = None,
) -> list[Case]:
    """All or none. `due_on` is when a reply is expected: in two weeks, unless it is given."""
    action = decision_named(action)
    if due_on and DECISIONS[action].is_settled:
        raise TellmarkError(f"A case that is {action} awaits no reply; leave the date out.")
    if due_on and due_on < date.today():
        raise TellmarkError(f"The reply date {due_on} has passed; give a later one.")
    if action is Action.WAITING:
        due_on = due_on or usual_reply_date()
    with campaign.writing():
        cases = find_cases(campaign, reviews)
        if action is Action.CONFIRMED:
            check_one_reviewer(cases, "confirm each person's separately")
        for case in cases:
            if action is Action.CONFIRMED:
                check_stands(case, "it cannot be confirmed")
            if action is Action.APPEALED and not case.can_be_appealed:
                raise TellmarkError(
                    f"Case {case.result.id} is not confirmed, so there is nothing to appeal against."
                )
        return [_record(campaign, case, action, person, note, due_on=due_on) for case in cases]


def add_note(campaign: Campaign, review: int, person: str, note: str) -> Case:
    return note_all(campaign, [review], person, note)[0]


def note_all(campaign: Campaign, reviews: Sequence[int], person: str, note: str) -> list[Case]:
    if not note.strip():
        raise TellmarkError("The note is empty; write it first.")
    with campaign.writing():
        cases = find_cases(campaign, reviews)
        return [_record(campaign, case, Action.NOTE, person, note) for case in cases]


def clear_authors(campaign: Campaign, reviews: Sequence[int], person: str) -> list[Case]:
    """Records that those who judge the manuscript now know that the reported line is ours."""
    with campaign.writing():
        cases = [case for case in find_cases(campaign, reviews) if case.authors_to_clear]
        if not cases:
            raise TellmarkError(
                "No authors wait to be cleared here; choose a case that asks for it."
            )
        return [_record(campaign, case, Action.AUTHORS_CLEARED, person, "") for case in cases]


def undo(campaign: Campaign, review: int, person: str, event: int | None = None) -> Case:
    return undo_all(campaign, {review: event}, person)[0]


def undo_all(campaign: Campaign, shown: Mapping[int, int | None], person: str) -> list[Case]:
    """Takes back each case's latest decision or note that stands. Both stay in the history.

    `shown` has the event that the person saw for each case, since a colleague may have added one.
    """
    with campaign.writing():
        undone = []
        for case in find_cases(campaign, list(shown)):
            number = case.result.id
            events = read_history(campaign, number).get(number, [])
            standing = [each.id for each in events if each.stands]
            if not standing:
                raise TellmarkError(f"Case {number} has no decision or note to undo.")
            if shown.get(number) not in (None, standing[-1]):
                raise TellmarkError(f"Case {number} has changed meanwhile; read its history again.")
            undone.append(_record(campaign, case, Action.UNDO, person, "", standing[-1]))
        return undone


def are_of_one_reviewer(cases: Sequence[Case]) -> bool:
    """Reviews that name nobody may be anybody's."""
    return len({case.result.person_id or -case.result.id for case in cases}) == 1


def check_one_reviewer(cases: Sequence[Case], cure: str) -> None:
    if not are_of_one_reviewer(cases):
        raise TellmarkError(f"These cases are not all one reviewer's; {cure}.")


def check_stands(case: Case, consequence: str) -> None:
    if case.lapsed:
        raise TellmarkError(
            f"Case {case.result.id} is no longer flagged or held (its status is "
            f"“{case.result.status.label}”), so {consequence}."
        )


def staff_name(typed: str) -> str:
    if not 0 < len(name := squeeze(typed)) <= MAX_PERSON:
        raise TellmarkError(
            f"The history needs your name; give one of 1 to {MAX_PERSON} characters."
        )
    return name


def _record(
    campaign: Campaign,
    case: Case,
    action: Action,
    person: str,
    note: str,
    undoes: int | None = None,
    due_on: date | None = None,
) -> Case:
    person = staff_name(person)
    if len(note) > MAX_NOTE:
        raise TellmarkError(f"A note can have at most {MAX_NOTE:,} characters; split it.")
    append_event(campaign, case.result.id, action, person, note.strip(), undoes, due_on)
    return find_case(campaign, case.result.id)
