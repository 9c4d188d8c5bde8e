"""One copy gave a mark or a review to another person or round. The other's rows must follow."""

from collections.abc import Sequence
from typing import NamedTuple

from tellmark.store.campaign import Campaign
from tellmark.store.mends import absorb_submission, move_round
from tellmark.store.merging.pair import Pair, Row
from tellmark.store.people import merge_people


class Move(NamedTuple):
    before: Row
    after: Row
    """Each has our ids."""
    is_theirs: bool


class Holdings:
    """What one copy held before the merge, under our ids."""

    def __init__(self, campaign: Campaign, pair: Pair | None = None) -> None:
        def read(query: str) -> set[tuple[object, ...]]:
            rows = campaign._rows(query)
            return {tuple((pair.translated(row) if pair else row).values()) for row in rows}

        self.rounds = read("SELECT id AS round_id FROM rounds")
        self.people = read("SELECT id AS person_id FROM people")
        self.names = read("SELECT person_id, spelling FROM names")
        self.assignments = read("SELECT round_id, person_id FROM assignments")


def follow_moves(pair: Pair, moves: Sequence[Move], ours: Holdings) -> None:
    if not moves:
        return
    campaign, theirs = pair.ours, Holdings(pair.theirs, pair)
    rounds, people = {}, {}
    for before, after, is_theirs in moves:
        mover = theirs if is_theirs else ours
        round_, person, heir = before["round_id"], before["person_id"], after["person_id"]
        if round_ and after["round_id"] and (round_,) not in mover.rounds:
            rounds[round_] = after["round_id"]
        if not (person and heir) or person == heir:
            continue
        if (person,) not in mover.people:
            people[person] = heir
            continue
        if (round_, person) not in mover.assignments and (round_, heir) in mover.assignments:
            query = "DELETE FROM assignments WHERE round_id = ? AND person_id = ?"
            campaign._db.execute(query, (round_, person))
        campaign._db.executemany(
            "DELETE FROM names WHERE person_id = ? AND spelling = ?",
            ((person, n) for p, n in mover.names if p == heir and (person, n) not in mover.names),
        )
    for person, heir in people.items():
        if heir not in people:
            merge_people(campaign, heir, person)
    for round_, target in rounds.items():
        if target not in rounds:
            _fold_round(campaign, round_, target)


def _fold_round(campaign: Campaign, round_: int, target: int) -> None:
    query = "SELECT submission_id, number FROM rounds WHERE id = ?"
    (old, was), (new, becomes) = (
        campaign._db.execute(query, (r,)).fetchone() for r in (round_, target)
    )
    move_round(campaign, round_, target)
    if not campaign._rows("SELECT 1 FROM rounds WHERE submission_id = ?", old):
        absorb_submission(campaign, new, old, becomes - was)
