"""Accounts for every imported row and every copy that went out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tellmark.campaign.store import Campaign
from tellmark.campaign.views.listing import Listing, pack
from tellmark.text import counted, id_key

STATES = {
    "unmatched": "Unmatched",
    "no_review": "No review yet",
    "changed": "Duplicate, changed",
    "repeated": "Duplicate, repeated",
    "no_text": "No text",
    "matched": "Matched",
}
"""The title of each, the most pressing first."""

_SHARED = "The copy is shared by the manuscript's reviewers."
_STRANGERS = "A review came under no name or another name, and may be this one."
_UNMARKED = "The copy is unmarked, so its review cannot be tested."


class Item(NamedTuple):
    id: int
    """The review's; 0 for a copy."""
    state: str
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


def count_states(items: list[Item]) -> dict[str, int]:
    counts = Counter(item.state for item in items)
    return {state: counts[state] for state in STATES if counts[state]}


def _account(items: list[Item], *noun: str) -> str:
    parts = [f"{n:,} {_lower(STATES[state])}" for state, n in count_states(items).items()]
    return counted(len(items), *noun) + (f": {', '.join(reversed(parts))}." if parts else ".")


def _lower(title: str) -> str:
    return title.rpartition(", ")[2].lower()


def reconcile(campaign: Campaign) -> Reconciliation:
    rows: list[Item] = []
    joined: dict[int, dict[str, bool]] = defaultdict(dict)  # by mark and reviewer: it has text
    for review, mark, key, *ids, place, untestable, note, first, same in campaign.db.execute(
        "SELECT r.id, r.mark_id, r.reviewer_key, r.manuscript, r.reviewer, coalesce(m.round, r.round),"
        " r.found_in, r.untestable, r.join_note, first.found_in, first.digest = r.digest"
        " FROM reviews AS r LEFT JOIN marks ON marks.id = r.mark_id"
        " LEFT JOIN manuscripts AS m ON m.id = manuscript_id"
        " LEFT JOIN reviews AS first ON first.id = r.follows ORDER BY r.id"
    ):
        if untestable:
            state, note = "no_text", f"{untestable} {note}".strip()
        elif mark is None:
            state = "unmatched"
        elif first is None:
            state = "matched"
        elif same:
            state, note = "repeated", f"Repeats {first}."
        else:
            state, note = "changed", f"Differs from {first}, which is the text that is tested."
        rows.append(Item._make((review, state, *ids, note, place)))
        if mark is not None:
            joined[mark][key] = joined[mark].get(key, False) or not untestable
    return Reconciliation(rows, [*_marked(campaign, joined), *_unmarked(campaign, rows)])


def _marked(campaign: Campaign, joined: dict[int, dict[str, bool]]) -> Iterator[Item]:
    sharers: dict[int, dict[str, str]] = defaultdict(dict)
    for manuscript, key, reviewer in campaign.db.execute(
        "SELECT manuscript_id, reviewer_key, reviewer FROM assignments AS a WHERE NOT EXISTS"
        " (SELECT 1 FROM marks WHERE issued AND manuscript_id = a.manuscript_id AND reviewer_key = a.reviewer_key)"
        " AND NOT EXISTS"
        " (SELECT 1 FROM unmarked_copies WHERE manuscript_id = a.manuscript_id AND reviewer_key = a.reviewer_key)"
    ):
        sharers[manuscript][key] = reviewer
    for mark, manuscript, name, round_, reviewer in campaign.db.execute(
        "SELECT marks.id, manuscript_id, name, round, reviewer FROM marks"
        " JOIN manuscripts ON manuscripts.id = manuscript_id WHERE issued ORDER BY marks.id"
    ):
        has_text = joined.get(mark, {})
        if reviewer or manuscript not in sharers:
            state = _copy_state(any(has_text.values()) if has_text else None)
            yield Item(0, state, name, reviewer, round_, "" if reviewer else _SHARED)
            continue
        assigned = sharers[manuscript]
        strangers = any(text and key not in assigned for key, text in has_text.items())
        for key, sharer in assigned.items():
            note = f"{_SHARED} {_STRANGERS}" if strangers and key not in has_text else _SHARED
            yield Item(0, _copy_state(has_text.get(key)), name, sharer, round_, note)


def _copy_state(has_text: bool | None) -> str:
    return "no_review" if has_text is None else "matched" if has_text else "no_text"


def _unmarked(campaign: Campaign, rows: list[Item]) -> Iterator[Item]:
    copies = campaign.db.execute(
        "SELECT name, reviewer, round, name_key, alias_key, reviewer_key FROM unmarked_copies"
        " JOIN manuscripts ON manuscripts.id = manuscript_id"
    ).fetchall()
    came = {
        (id_key(row.manuscript), id_key(row.reviewer), row.round, row.state)
        for row in (rows if copies else ())
        if row.state != "matched"
    }
    for name, reviewer, round_, name_key, alias_key, key in copies:
        states = (
            state
            for state in ("unmatched", "no_text")
            for manuscript in (name_key, alias_key)
            for given in (round_, None)
            if (manuscript, key, given, state) in came
        )
        yield Item(0, next(states, "no_review"), name, reviewer, round_, _UNMARKED)


def list_reconciliation(campaign: Campaign) -> tuple[Listing, str]:
    """Every row, and the copies that no row stands for; and the summary."""
    found = reconcile(campaign)
    items = found.rows + [copy for copy in found.copies if copy.state == "no_review"]
    return pack(list(items), list(STATES), count_states(items)), found.summary
