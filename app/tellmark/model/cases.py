"""A flagged or held review is a case, which a named person decides."""

from dataclasses import dataclass
from enum import StrEnum, auto

from tellmark.model.reviews import Result
from tellmark.model.statuses import CASE_STATUSES


class CaseState(StrEnum):
    UNDECIDED = auto()
    CONFIRMED = auto()
    DISMISSED = auto()
    WAITING = auto()

    @property
    def label(self) -> str:
        return "Waiting for a reply" if self is CaseState.WAITING else self.capitalize()


class Action(StrEnum):
    """What an entry of a case's history records."""

    CONFIRMED = auto()
    DISMISSED = auto()
    WAITING = auto()
    NOTE = auto()
    UNDO = auto()

    @property
    def label(self) -> str:
        return DECISIONS[self].label if self in DECISIONS else self.capitalize()


DECISIONS = {
    Action.CONFIRMED: CaseState.CONFIRMED,
    Action.DISMISSED: CaseState.DISMISSED,
    Action.WAITING: CaseState.WAITING,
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

    @property
    def stands(self) -> bool:
        return not self.undone and self.action is not Action.UNDO

    @property
    def title(self) -> str:
        if self.undid:
            return f"Undid “{self.undid.label}”"
        return self.action.label + (" (undone)" if self.undone else "")


@dataclass(frozen=True, slots=True)
class Decision:
    state: CaseState
    person: str
    at: str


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
    def state(self) -> CaseState:
        return self.decision.state if self.decision else CaseState.UNDECIDED

    @property
    def unsettled(self) -> bool:
        return self.state is CaseState.WAITING or (self.decision is None and not self.lapsed)


@dataclass(frozen=True)
class ReceiptOpening:
    """What an appeal needs to check one entry of a deposited receipt."""

    number: int
    hash: str
    listed_at: str
    last_review: int
    """Reviews with a higher id were imported after it was listed."""
    line: str
