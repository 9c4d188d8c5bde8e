"""Listing cases, and recording what people decide."""

from tellmark.errors import TellmarkError
from tellmark.model.cases import DECISIONS, Action, Case, Decision, Event
from tellmark.model.statuses import CASE_STATUSES
from tellmark.steps.detect.ledger import shown_book
from tellmark.steps.detect.results import read_results
from tellmark.store.campaign import Campaign
from tellmark.store.history import append_event, read_history
from tellmark.store.ledger import read_hits
from tellmark.store.reviews import read_parts
from tellmark.text import squeeze

MAX_NOTE = 20_000
MAX_PERSON = 200
_LARGEST_ID = 2**62


def _decision(events: list[Event]) -> Decision | None:
    for event in reversed(events):
        if event.stands and event.action in DECISIONS:
            return Decision(DECISIONS[event.action], event.person, event.at)
    return None


def read_decisions(campaign: Campaign) -> dict[int, Decision]:
    """The decision that stands, by review. Undecided cases have none."""
    return {
        review: decision
        for review, events in read_history(campaign).items()
        if (decision := _decision(events))
    }


def list_cases(campaign: Campaign) -> list[Case]:
    """In the order of their numbers."""
    history = read_history(campaign)
    hits = {hit.part_id for hit in read_hits(campaign, shown_book(campaign))}
    reviews = history.keys() | {part.review_id for part in read_parts(campaign, hits)}
    return [
        Case(result, _decision(history.get(result.id, [])))
        for result in read_results(campaign, sorted(reviews))
        if result.status in CASE_STATUSES or result.id in history
    ]


def find_case(campaign: Campaign, review: int) -> Case:
    """The id of any part leads to the case of its review."""
    for part in read_parts(campaign, [min(max(review, 0), _LARGEST_ID)]):
        (result,) = read_results(campaign, [part.review_id])
        events = read_history(campaign, result.id).get(result.id, [])
        if events or result.status in CASE_STATUSES:
            return Case(result, _decision(events))
    raise TellmarkError(f"{campaign.path.name} has no case {review}; choose one from its list.")


def decision_named(word: str) -> Action:
    for action in DECISIONS:
        if action == word.lower():
            return action
    raise TellmarkError(f"There is no decision “{word}”; choose from {', '.join(DECISIONS)}.")


def decide(campaign: Campaign, review: int, action: Action, person: str, note: str = "") -> Case:
    action = decision_named(action)
    with campaign.writing():
        case = find_case(campaign, review)
        if action is Action.CONFIRMED:
            check_stands(case, "it cannot be confirmed")
        return _record(campaign, case, action, person, note)


def add_note(campaign: Campaign, review: int, person: str, note: str) -> Case:
    if not note.strip():
        raise TellmarkError("The note is empty; write it first.")
    with campaign.writing():
        return _record(campaign, find_case(campaign, review), Action.NOTE, person, note)


def undo(campaign: Campaign, review: int, person: str, event: int | None = None) -> Case:
    """Takes back the latest decision or note that stands. Both stay in the history.

    `event` is the one that the person was shown, in case a colleague has added another since.
    """
    with campaign.writing():
        case = find_case(campaign, review)
        number = case.result.id
        standing = [
            each.id for each in read_history(campaign, number).get(number, []) if each.stands
        ]
        if not standing:
            raise TellmarkError(f"Case {number} has no decision or note to undo.")
        if event not in (None, standing[-1]):
            raise TellmarkError(f"Case {number} has changed meanwhile; read its history again.")
        return _record(campaign, case, Action.UNDO, person, "", standing[-1])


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
) -> Case:
    person = staff_name(person)
    if len(note) > MAX_NOTE:
        raise TellmarkError(f"A note can have at most {MAX_NOTE:,} characters; split it.")
    append_event(campaign, case.result.id, action, person, note.strip(), undoes)
    return find_case(campaign, case.result.id)
