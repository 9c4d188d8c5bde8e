"""Sieves out the few reviews whose status takes judgement. The others are only read or counted."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from tellmark.model.statuses import Book, Status
from tellmark.store.campaign import Campaign, among_or_any
from tellmark.store.reviews import IS_TESTABLE, PERMITTED_REVIEWS


class Sieved(NamedTuple):
    """A part is plain if it is a whole review with one candidate, of which pool layers can only
    say that it waits, was set aside, or lacks its mark."""

    unplain: set[int]
    unfinished: dict[int, Status]
    """The plain parts that wait or were set aside."""


def sieve(campaign: Campaign, book: Book, parts: Collection[int] | None = None) -> Sieved:
    """These parts, or all. Each query is one pass, which is far quicker than asking about each."""
    wanted, values = among_or_any(parts)

    def ids(query: str) -> set[int]:
        return {row[0] for row in campaign._db.execute(query, values * query.count("?"))}

    own = f"FROM parts WHERE id {wanted}"
    candidates = f"FROM candidates WHERE part_id {wanted}"
    verdicts = f"FROM verdicts WHERE book = {book:d} AND part_id {wanted}"
    unplain = set[int]().union(
        ids(f"SELECT id {own} AND (coalesce(follows, gap, mismatch) NOT NULL OR round_id IS NULL)"),
        ids(f"SELECT follows FROM parts WHERE follows {wanted}"),
        ids(f"{PERMITTED_REVIEWS} AND id {wanted} AND follows IS NULL"),
        ids(f"SELECT id {own} EXCEPT SELECT part_id {candidates} ORDER BY 1"),
        ids(f"SELECT part_id {candidates} GROUP BY part_id HAVING count(*) > 1"),
        ids(
            f"SELECT part_id {verdicts} AND (p_value NOT NULL"
            f" OR status NOT IN ('{Status.NOT_FOUND}', '{Status.SET_ASIDE}'))"
        ),
    )
    set_aside = ids(
        f"SELECT part_id {verdicts} AND status = '{Status.SET_ASIDE}' AND EXISTS"
        " (SELECT 1 FROM candidates WHERE (part_id, mark_id) = (verdicts.part_id, verdicts.mark_id))"
    )
    unfinished = dict.fromkeys(set_aside - unplain, Status.SET_ASIDE)
    for layer in range(len(campaign.settings.schemes)):
        untried = ids(
            f"SELECT part_id, mark_id {candidates} EXCEPT"
            f" SELECT part_id, mark_id {verdicts} AND layer = {layer} ORDER BY 1, 2"
        )
        unfinished |= dict.fromkeys(untried - unplain, Status.WAITING)
    return Sieved(unplain, unfinished)


def part_ids(campaign: Campaign) -> list[int]:
    return [part for (part,) in campaign._db.execute("SELECT id FROM parts ORDER BY id")]


def count_testable_parts(campaign: Campaign) -> int:
    query = (
        "SELECT count(*) FROM parts WHERE EXISTS (SELECT 1 FROM candidates WHERE part_id = id)"
        f" AND {IS_TESTABLE}"
    )
    return int(campaign._db.execute(query).fetchone()[0])


def read_facts(campaign: Campaign, parts: Collection[int] | None = None) -> Iterator[Any]:
    """Of these parts, or of all, oldest first: the id, manuscript, reviewer, round number, place,
    and the ids of the writer and the round."""
    wanted, values = among_or_any(parts)
    return campaign._db.execute(
        "SELECT parts.id, manuscript, reviewer, coalesce(number, given_round), found_in, person_id, round_id"
        f" FROM parts LEFT JOIN rounds ON rounds.id = round_id WHERE parts.id {wanted} ORDER BY 1",
        values,
    )
