"""Which of their submissions, rounds and people are ours."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from tellmark.model.names import NameKind, kind_of_name
from tellmark.store.merging.pair import Pair, Row, match, without
from tellmark.store.people import merge_people

Twins = list[tuple[Row, Row]]
"""Marks or parts that both copies have, and that neither has given to anyone else."""


def unite_submissions(pair: Pair, twin_marks: Twins) -> None:
    """A shared mark shows that two are one, though one of the copies has renamed it."""
    rounds = pair.both("rounds")
    our_owner, their_owner = ({row["id"]: row["submission_id"] for row in side} for side in rounds)
    anchors = {their_owner[b["round_id"]]: our_owner[a["round_id"]] for a, b in twin_marks}
    ours, theirs = pair.both("submissions")
    for row in ours:
        row["anchor"] = row["id"]
    for row in theirs:
        row["anchor"] = anchors.get(row["id"])
    matches = match(ours, theirs, lambda row: row["anchor"], lambda row: row["key"])
    by_key = {row["key"]: row for row in ours}
    # Renamings come first: they may free an id that another submission has taken since.
    for own, other in sorted(matches, key=lambda each: each[0] is None):
        if own is None and (own := by_key.get(other["key"])) is None:
            pair.carry_stamp(
                "submission", pair.add("submissions", without(other, "anchor")), other["id"]
            )
            continue
        pair.ids["submissions"][other["id"]] = own["id"]
        names = ({"name": row["name"], "key": row["key"]} for row in (own, other))
        name = pair.later("submission", (own["id"], other["id"]), *names)
        if by_key.get(name["key"], own) is own:
            by_key[name["key"]] = by_key.pop(own["key"])
            pair.update("submissions", own, name)
        pair.update("submissions", own, {"title": max(own["title"], other["title"])})
    known = {(row["submission_id"], row["number"]): row["id"] for row in rounds[0]}
    for row in map(pair.translated, rounds[1]):
        place = row["submission_id"], row["number"]
        known[place] = pair.ids["rounds"][row["id"]] = known.get(place) or pair.add("rounds", row)


class _People:
    def __init__(self, people: list[Row], names: list[Row]) -> None:
        self.rows = {row["id"]: row for row in people}
        self.names: dict[int, list[Row]] = defaultdict(list)
        self.holders: dict[str, list[int]] = defaultdict(list)
        for name in names:
            self.names[name["person_id"]].append(name)
            self.holders[name["key"]].append(name["person_id"])
        self.partners: dict[int, set[int]] = defaultdict(set)

    def values(self, person: int, column: str) -> set[str]:
        return {name[column] for name in self.names[person]}

    def addresses(self, person: int) -> set[str]:
        names = self.names[person]
        return {name["key"] for name in names if kind_of_name(name["name"]) is NameKind.ADDRESS}


def unite_people(pair: Pair, twins: Twins) -> None:
    ours, theirs = map(_People, pair.both("people"), pair.both("names"))

    def link(own: int, other: int) -> None:
        ours.partners[own].add(other)
        theirs.partners[other].add(own)

    for a, b in twins:
        if a["person_id"] and b["person_id"] and a["reviewer"] == b["reviewer"]:
            link(a["person_id"], b["person_id"])
    for own, other in _alike(ours, theirs):
        stamps = (
            pair.our_edits.get(("names", str(own)), ""),
            pair.their_edits.get(("names", str(other)), ""),
        )
        if _may_join(theirs, other, ours.partners[own], stamps[1] > stamps[0]) and _may_join(
            ours, own, theirs.partners[other], stamps[0] > stamps[1]
        ):
            link(own, other)

    absorbed: dict[int, int] = {}

    def current(person: int) -> int:
        return current(absorbed[person]) if person in absorbed else person

    ids = pair.ids["people"]
    for other, row in theirs.rows.items():
        kept, *same = sorted(set(map(current, theirs.partners[other]))) or [0]
        for person in same:
            merge_people(pair.ours, kept, person)
            absorbed[person] = kept
        ids[other] = kept or pair.add("people", row)
    for other, row in theirs.rows.items():
        own = ids[other] = current(ids[other])
        pair.carry_stamp("names", own, other)
        (stored,) = pair.ours._rows("SELECT * FROM people WHERE id = ?", own)
        # The copy that knows two people to be one also knows which name that one goes by.
        if len(theirs.partners[other]) > 1:
            pair.update("people", stored, {"name": row["name"]})
        for column in ("permitted",) if len(ours.partners[own]) > 1 else ("name", "permitted"):
            values = ({column: each[column]} for each in (stored, row))
            pair.update("people", stored, pair.later(f"person {column}", (own, other), *values))
        pair.ours._db.executemany(
            f"INSERT OR IGNORE INTO names VALUES ({own:d}, :spelling, :name, :key)",
            theirs.names[other],
        )


def _alike(ours: _People, theirs: _People) -> Iterator[tuple[int, int]]:
    """Pairs that share a name and have no two different addresses, the surest first."""
    pairs = {
        both for key, some in ours.holders.items() for both in product(some, theirs.holders[key])
    }

    def doubt(both: tuple[int, int]) -> tuple[object, ...]:
        own, other = both
        return (
            ours.addresses(own).isdisjoint(theirs.addresses(other)),
            ours.values(own, "spelling").isdisjoint(theirs.values(other, "spelling")),
            own != other,
            sorted(both),
        )

    for own, other in sorted(pairs, key=doubt):
        here, there = ours.addresses(own), theirs.addresses(other)
        if not (here and there) or here & there:
            yield own, other


def _may_join(side: _People, person: int, others: set[int], was_split_off: bool) -> bool:
    """Whether this copy could hold `person` to be one with `others`: not if it tells them apart."""
    others = others - {person}
    keys = side.values(person, "key")
    return not others or not (was_split_off or any(keys & side.values(o, "key") for o in others))
