"""Each flagged or held review is a case, which a named person decides."""

from dataclasses import dataclass

from tellmark.campaign.detect.ledger import shown_book
from tellmark.campaign.detect.results import STATUSES, Result, read_results
from tellmark.campaign.office.history import STATES, Event, append, read_history
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.text import squeeze

CASE_STATUSES = ("flagged", "held")
UNDECIDED = "Undecided"
MAX_NOTE = 20_000
MAX_PERSON = 200


@dataclass(frozen=True, slots=True)
class Decision:
    state: str
    """One of STATES."""
    person: str
    at: str

    @property
    def title(self) -> str:
        return STATES[self.state]


@dataclass(frozen=True, slots=True)
class Case:
    result: Result
    """Its id is the case's number."""
    decision: Decision | None

    @property
    def lapsed(self) -> bool:
        """It is no longer flagged or held, and is listed only because it has a history."""
        return self.result.status not in CASE_STATUSES

    @property
    def state(self) -> str:
        return self.decision.state if self.decision else "undecided"

    @property
    def state_title(self) -> str:
        return self.decision.title if self.decision else UNDECIDED

    @property
    def status_title(self) -> str:
        return STATUSES[self.result.status][0]

    @property
    def unsettled(self) -> bool:
        return self.state == "waiting" or (self.decision is None and not self.lapsed)


def _decision(events: list[Event]) -> Decision | None:
    for event in reversed(events):
        if event.stands and event.action in STATES:
            return Decision(event.action, event.person, event.at)
    return None


def read_decisions(campaign: Campaign) -> dict[int, Decision]:
    """The decision that stands, by the id of the review's first text. Undecided cases have none."""
    return {
        review: decision
        for review, events in read_history(campaign).items()
        if (decision := _decision(events))
    }


def list_cases(campaign: Campaign) -> list[Case]:
    """In the order of their numbers."""
    db = campaign.db
    worked_on = {review for (review,) in db.execute("SELECT review_id FROM history")}
    hits = db.execute(
        "SELECT review_id FROM verdicts WHERE book = ? AND status IN (?, ?)",
        (shown_book(campaign), *CASE_STATUSES),
    )
    decisions = read_decisions(campaign)
    return [
        Case(result, decisions.get(result.id))
        for result in read_results(campaign, sorted(worked_on.union(hit for (hit,) in hits)))
        if result.status in CASE_STATUSES or result.id in worked_on
    ]


def find_case(campaign: Campaign, review: int) -> Case:
    """The id of a later text leads to the case of the first."""
    row = campaign.db.execute(
        "SELECT coalesce(follows, id) FROM reviews WHERE id = ?", (min(max(review, 0), 2**62),)
    ).fetchone()
    if row:
        (result,) = read_results(campaign, [row[0]])
        events = read_history(campaign, result.id).get(result.id, [])
        if events or result.status in CASE_STATUSES:
            return Case(result, _decision(events))
    raise TellmarkError(f"{campaign.path.name} has no case {review}; choose one from its list.")


def decide(campaign: Campaign, review: int, state: str, person: str, note: str = "") -> Case:
    if state not in STATES:
        raise TellmarkError(f"There is no decision “{state}”; choose from {', '.join(STATES)}.")
    with campaign.writing():
        case = find_case(campaign, review)
        if state == "confirmed":
            check_stands(case, "it cannot be confirmed")
        return _record(campaign, case, state, person, note)


def add_note(campaign: Campaign, review: int, person: str, note: str) -> Case:
    if not note.strip():
        raise TellmarkError("The note is empty; write it first.")
    with campaign.writing():
        return _record(campaign, find_case(campaign, review), "note", person, note)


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
        return _record(campaign, case, "undo", person, "", standing[-1])


def check_stands(case: Case, consequence: str) -> None:
    if case.lapsed:
        raise TellmarkError(
            f"Case {case.result.id} is no longer flagged or held (its status is "
            f"“{case.status_title}”), so {consequence}."
        )


def _record(
    campaign: Campaign, case: Case, action: str, person: str, note: str, undoes: int | None = None
) -> Case:
    person = squeeze(person)
    if not 0 < len(person) <= MAX_PERSON:
        raise TellmarkError(
            f"The history needs your name; give one of 1 to {MAX_PERSON} characters."
        )
    if len(note) > MAX_NOTE:
        raise TellmarkError(f"A note can have at most {MAX_NOTE:,} characters; split it.")
    append(campaign, case.result.id, action, person, note.strip(), undoes)
    return find_case(campaign, case.result.id)
