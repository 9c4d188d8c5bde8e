"""Long lists, packed so that the window takes them in at once and its garbage collector ignores them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from operator import itemgetter
from typing import Any, Self

import numpy as np

from tellmark.detection.matrix import Ints, ints
from tellmark.model.statuses import Status
from tellmark.steps.detect.reconciliation import Account, count_states, reconcile
from tellmark.steps.detect.results import read_results, tally
from tellmark.store.campaign import Campaign


@dataclass(frozen=True)
class Texts:
    """A column of one-line texts, with each distinct one stored once."""

    lines: bytes
    starts: Ints
    line_of_row: Ints

    @classmethod
    def of(cls, values: Iterable[object]) -> Self:
        numbers: dict[object, int] = defaultdict(count().__next__)
        rows = np.fromiter(map(numbers.__getitem__, values), np.int64)
        texts = ["" if value is None else str(value).replace("\n", " ") for value in numbers]
        lines = "\n".join([*texts, ""]).encode(errors="replace")
        ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
        return cls(lines, np.append(0, ends + 1), rows)

    def in_order(self, rows: Ints) -> Self:
        return replace(self, line_of_row=self.line_of_row[rows])

    def __len__(self) -> int:
        return len(self.line_of_row)

    def __getitem__(self, row: int) -> str:
        line = self.line_of_row[row]
        return self.lines[self.starts[line] : self.starts[line + 1] - 1].decode()


@dataclass(frozen=True)
class Listing:
    """Reviews or copies, each in one of a few named states."""

    ids: Ints
    """The review in each row, or 0."""
    names: tuple[str, ...]
    states: Ints
    """Positions in `names`."""
    manuscripts: Texts
    reviewers: Texts
    rounds: Texts
    notes: Texts
    places: Texts
    counts: dict[str, int]

    def state(self, row: int) -> str:
        return self.names[int(self.states[row])]

    def matching(self, state: str | None) -> Ints:
        """The rows in this state, or in any."""
        if state:
            return np.flatnonzero(self.states == self.names.index(state))
        return np.arange(len(self.ids))


ListLine = tuple[int, str, str, str, int | None, str, str]
"""A review's id, its state, manuscript, reviewer, round, a note, and where it was found."""


def pack(lines: Sequence[ListLine], names: Sequence[str], counts: Mapping[Any, int]) -> Listing:
    """In the order of `names`, and as given within each."""
    rank = {name: number for number, name in enumerate(names)}
    ranks = ints([rank[line[1]] for line in lines])
    order = np.argsort(ranks, kind="stable")
    manuscripts, reviewers, rounds, notes, places = (
        Texts.of(map(itemgetter(field), lines)).in_order(order) for field in range(2, 7)
    )
    ids, states = ints([line[0] for line in lines])[order], ranks[order]
    return Listing(
        ids, tuple(names), states, manuscripts, reviewers, rounds, notes, places, dict(counts)
    )


def list_reviews(campaign: Campaign) -> Listing:
    """Each review once, flags first. Its further parts are in the reconciliation."""
    results = [result for result in read_results(campaign) if result.follows is None]
    lines = [
        (r.id, r.status, r.manuscript, r.reviewer, r.round, r.reason, r.found_in) for r in results
    ]
    return pack(lines, list(Status), tally(results))


def list_reconciliation(campaign: Campaign) -> tuple[Listing, str]:
    """Every row, and the copies that no row stands for; and the summary."""
    found = reconcile(campaign)
    items = found.rows + [copy for copy in found.copies if copy.state is Account.NO_REVIEW]
    return pack(items, list(Account), count_states(items)), found.summary
