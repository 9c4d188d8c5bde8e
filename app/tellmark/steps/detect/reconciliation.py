"""Accounts for every imported row and every copy that went out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from tellmark.model.reviews import Candidate, Part
from tellmark.model.statuses import Hold
from tellmark.store.accounts import CopyKind, came_back, copy_holders, unusual_parts
from tellmark.store.campaign import Campaign
from tellmark.store.results import read_facts
from tellmark.store.reviews import read_candidates, read_parts
from tellmark.text import counted


class Account(StrEnum):
    """What became of a row or a copy, the most pressing first."""

    UNMATCHED = auto()
    DOUBTFUL = auto()
    NO_REVIEW = auto()
    CHANGED = auto()
    REPEATED = auto()
    NO_TEXT = auto()
    MATCHED = auto()

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.capitalize())


_LABELS = {
    Account.DOUBTFUL: "In doubt",
    Account.NO_REVIEW: "No review yet",
    Account.CHANGED: "Further text",
    Account.NO_TEXT: "No text",
}
_SHARED = "The copy is shared by the manuscript's reviewers."
_STRANGERS = "A review came under no name or another name, and may be this one."
_UNMARKED = "The copy is unmarked, so its review cannot be tested."
_WRITER_IN_DOUBT = "Who wrote it is in doubt, so it is tested against every copy of its manuscript."
_ROUND_IN_DOUBT = "Its round is in doubt, so it is tested against the copies of each round."
_WHEN_REVIEWED: dict[int, tuple[Account, str]] = {
    CopyKind.OWN: (Account.MATCHED, ""),
    CopyKind.SHARED: (Account.MATCHED, _SHARED),
    CopyKind.UNMARKED: (Account.UNMATCHED, _UNMARKED),
}


class Item(NamedTuple):
    id: int
    """The part's; 0 for a copy."""
    state: Account
    manuscript: str
    reviewer: str
    round: int | None
    note: str
    found_in: str = ""


@dataclass(frozen=True)
class Reconciliation:
    rows: list[Item]
    copies: list[Item]
    """One for each reviewer of a shared copy, where the reviewers are known."""

    @property
    def summary(self) -> str:
        return f"{_account(self.rows, 'imported row')} {_account(self.copies, 'copy', 'copies')}"


def count_states(items: list[Item]) -> dict[Account, int]:
    counts = Counter(item.state for item in items)
    return {state: counts[state] for state in Account if counts[state]}


def _account(items: list[Item], *noun: str) -> str:
    parts = [f"{n:,} {state.label.lower()}" for state, n in count_states(items).items()]
    return counted(len(items), *noun) + (f": {', '.join(reversed(parts))}." if parts else ".")


def reconcile(campaign: Campaign) -> Reconciliation:
    with campaign.snapshot():
        return Reconciliation(_rows(campaign), list(_copies(campaign)))


def _rows(campaign: Campaign) -> list[Item]:
    parts = read_parts(campaign, unusual_parts(campaign))
    firsts = {p.id: p for p in read_parts(campaign, {part.review_id for part in parts})}
    candidates: dict[int, list[Candidate]] = defaultdict(list)
    for candidate in read_candidates(campaign, [part.id for part in parts]):
        candidates[candidate.part_id].append(candidate)
    states = {p.id: _row_state(p, firsts[p.review_id], candidates[p.id]) for p in parts}
    rows, usual = [], (Account.MATCHED, "")
    for part, manuscript, reviewer, number, place, _, _ in read_facts(campaign):
        state, note = states.get(part, usual)
        rows.append(Item(part, state, manuscript, reviewer, number, note, place))
    return rows


def _row_state(part: Part, first: Part, candidates: list[Candidate]) -> tuple[Account, str]:
    mismatch = part.mismatch.sentence(part.manuscript) if part.mismatch else ""
    if part.gap and not part.has_text:
        return Account.NO_TEXT, f"{part.gap.sentence} {mismatch}".strip()
    if mismatch:
        return Account.UNMATCHED, mismatch
    if part.follows and part.digest == first.digest:
        return Account.REPEATED, f"Repeats {first.found_in}."
    if part.follows:
        return Account.CHANGED, f"Belongs to the review in {first.found_in}, and is tested with it."
    if all(candidate.doubt is Hold.WRITER for candidate in candidates):
        return Account.DOUBTFUL, _WRITER_IN_DOUBT
    return (Account.MATCHED, "") if part.round_id else (Account.DOUBTFUL, _ROUND_IN_DOUBT)


def _copies(campaign: Campaign) -> Iterator[Item]:
    has_text = came_back(campaign)
    for round_id, holder, kind, manuscript, reviewer, number in copy_holders(campaign):
        state, note = _WHEN_REVIEWED[kind]
        if (round_id, holder) not in has_text:
            state = Account.NO_REVIEW
            if has_text.get((round_id, None)):
                note = f"{note} {_STRANGERS}".strip()
        elif not has_text[round_id, holder]:
            state = Account.NO_TEXT
        yield Item(0, state, manuscript, reviewer, number, note)
