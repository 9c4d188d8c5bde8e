"""Accounts for every imported row and every copy that went out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from tellmark.model.marks import Distribution
from tellmark.model.reviews import Candidate, Part
from tellmark.model.statuses import Hold
from tellmark.store.campaign import Campaign
from tellmark.store.marks import read_distributions
from tellmark.store.people import read_people
from tellmark.store.reviews import read_candidates, read_parts
from tellmark.store.submissions import round_names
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
        parts = {part.id: part for part in read_parts(campaign)}
        candidates: dict[int, list[Candidate]] = defaultdict(list)
        for candidate in read_candidates(campaign):
            candidates[candidate.part_id].append(candidate)
        rounds, people = round_names(campaign), read_people(campaign)
        distributions = read_distributions(campaign)
    rows = []
    of_round: dict[int | None, list[Part]] = defaultdict(list)
    for part in parts.values():
        state, note = _row_state(part, parts[part.review_id], candidates[part.id])
        number = rounds[part.round_id][1] if part.round_id else part.given_round
        rows.append(
            Item(part.id, state, part.manuscript, part.reviewer, number, note, part.found_in)
        )
        of_round[part.round_id].append(part)
    copies = [
        Item(
            0,
            state,
            rounds[each.round_id][0],
            people[holder].name if holder else "",
            each.number,
            note,
        )
        for submission in distributions.values()
        for each in submission
        for holder, state, note in _copy_states(each, of_round[each.round_id])
    ]
    return Reconciliation(rows, copies)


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


def _copy_states(
    round_: Distribution, parts: list[Part]
) -> Iterator[tuple[int | None, Account, str]]:
    owners = dict.fromkeys(mark.person_id for mark in round_.marks)
    others = [part for part in parts if part.person_id not in round_.assigned]
    strangers = any(part.has_text for part in others)

    def account(
        holder: int, note: str, found: Account = Account.MATCHED
    ) -> tuple[int, Account, str]:
        state = _copy_state([part for part in parts if part.person_id == holder], found)
        return (
            holder,
            state,
            f"{note} {_STRANGERS * (strangers and state is Account.NO_REVIEW)}".strip(),
        )

    for owner in owners:
        if owner:
            yield account(owner, "")
        elif round_.sharers:
            yield from (account(sharer, _SHARED) for sharer in sorted(round_.sharers))
        else:
            yield None, _copy_state(others, Account.MATCHED), _SHARED
    for holder in sorted(round_.unmarked):
        yield account(holder, _UNMARKED, Account.UNMATCHED)


def _copy_state(parts: list[Part], found: Account) -> Account:
    if any(part.has_text for part in parts):
        return found
    return Account.NO_TEXT if parts else Account.NO_REVIEW
