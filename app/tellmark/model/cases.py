"""A flagged or held review is a case, which a named person decides."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum, auto

from tellmark.model.reviews import Result
from tellmark.model.statuses import CASE_STATUSES

_TIME_TO_REPLY = timedelta(days=14)
_MONTHS = "January February March April May June July August September October November December"


def usual_reply_date() -> date:
    return date.today() + _TIME_TO_REPLY


def spelt_date(day: date) -> str:
    """In English whatever the computer's language, as the letters are."""
    return f"{day.day} {_MONTHS.split()[day.month - 1]} {day.year}"


class CaseState(StrEnum):
    UNDECIDED = auto()
    CONFIRMED = auto()
    DISMISSED = auto()
    WAITING = auto()
    APPEALED = auto()

    @property
    def label(self) -> str:
        return _STATE_LABELS.get(self, self.capitalize())

    @property
    def is_settled(self) -> bool:
        return self in (CaseState.CONFIRMED, CaseState.DISMISSED)


_STATE_LABELS = {CaseState.WAITING: "Waiting for a reply", CaseState.APPEALED: "Under appeal"}


class Action(StrEnum):
    """What an entry of a case's history records."""

    CONFIRMED = auto()
    DISMISSED = auto()
    WAITING = auto()
    APPEALED = auto()
    NOTE = auto()
    AUTHORS_CLEARED = auto()
    """Those who judge the manuscript were told that the hidden line is ours."""
    UNDO = auto()
    CONFLICT = auto()
    """Two copies of the campaign were merged, and had decided differently. It is undecided again."""

    @property
    def label(self) -> str:
        if self is Action.CONFLICT:
            return "Conflicting decisions"
        return DECISIONS[self].label if self in DECISIONS else self.replace("_", " ").capitalize()


DECISIONS = {
    Action.CONFIRMED: CaseState.CONFIRMED,
    Action.DISMISSED: CaseState.DISMISSED,
    Action.WAITING: CaseState.WAITING,
    Action.APPEALED: CaseState.APPEALED,
}
"""The actions that decide a case, and the state that each leaves it in."""


@dataclass(frozen=True, slots=True)
class Event:
    id: int
    action: Action
    note: str
    person: str
    at: str
    undone: bool
    undid: Action | None
    """For an undo, the action that it took back."""
    due_on: date | None = None

    @property
    def stands(self) -> bool:
        return not self.undone and self.action not in (Action.UNDO, Action.CONFLICT)

    @property
    def title(self) -> str:
        if self.undid:
            return f"Undid “{self.undid.label}”"
        due = f", due on {self.due_on}" if self.due_on else ""
        return self.action.label + due + (" (undone)" if self.undone else "")


@dataclass(frozen=True, slots=True)
class Decision:
    state: CaseState
    person: str
    at: str
    due_on: date | None = None
    """When a reply is expected."""


@dataclass(frozen=True, slots=True)
class Case:
    result: Result
    """Its id is the case's number."""
    decision: Decision | None
    reviewer: str
    """The person's name, however the review spelt it."""
    title: str
    authors_to_clear: bool
    """The review reports our line, so its authors may be blamed, and nobody has put that right."""

    @property
    def lapsed(self) -> bool:
        """It is no longer flagged or held, and is listed only because it has a history."""
        return self.result.status not in CASE_STATUSES

    @property
    def state(self) -> CaseState:
        return self.decision.state if self.decision else CaseState.UNDECIDED

    @property
    def unsettled(self) -> bool:
        return not self.state.is_settled if self.decision else not self.lapsed

    @property
    def can_be_appealed(self) -> bool:
        return self.state in (CaseState.CONFIRMED, CaseState.APPEALED)

    @property
    def is_overdue(self) -> bool:
        due_on = self.decision.due_on if self.decision else None
        return due_on is not None and due_on < date.today()


@dataclass(frozen=True)
class ReceiptOpening:
    """What an appeal needs to check one entry of a deposited receipt."""

    number: int
    """0 for a mark that the campaign's one receipt covers."""
    hash: str
    listed_at: str
    last_review: int
    """Reviews with a higher id were imported after it was listed."""
    line: str
