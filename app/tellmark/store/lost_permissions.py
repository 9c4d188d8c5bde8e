"""Permissions to use a language model, as witnesses keep them and a restored file takes them back.

Each is written as keyed hashes: "name,name" for all reviews, or "name,name anchor,anchor round".
A withdrawal is written down too: a witness that merely lacks a permission may never have heard of it.
Both are dated, and the later one holds.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.store.lost_marks import paper_anchor
from tellmark.store.people import assign, permit_everywhere, withdraw_permission
from tellmark.store.secret import keyed_hash

_DUE, _STAMP, _WITHDRAWN = "permissions due", "permissions dated", "permission withdrawn "
_GIVEN = "permissions given"
_ROUNDS = (
    "SELECT rounds.id, name, number, (SELECT uid FROM marks WHERE round_id = rounds.id"
    " ORDER BY id LIMIT 1) FROM rounds JOIN submissions ON submissions.id = submission_id"
)


def _name_token(seed: int, key: str) -> str:
    return keyed_hash(seed, f"name {key}").hex()


def _rounds(
    campaign: Campaign, where: str = "", *values: str
) -> Iterator[tuple[int, list[str], int]]:
    seed = campaign._recall("seed")
    for round_id, name, number, uid in campaign._db.execute(_ROUNDS + where, values):
        yield round_id, [each.hex() for each in (paper_anchor(seed, name), uid) if each], number


def _written(campaign: Campaign, given: list[tuple[int, int | None]]) -> Iterator[str]:
    """Each is a person, and a round or None for all."""
    seed = campaign._recall("seed")
    rounds = _rounds(campaign, f" WHERE rounds.id {AMONG}", as_list(each for _, each in given))
    scopes: dict[int | None, str] = {each: f" {','.join(by)} {n}" for each, by, n in rounds}
    for person, round_id in given:
        keys = campaign._db.execute(
            "SELECT DISTINCT key, EXISTS (SELECT 1 FROM names AS other WHERE other.key = names.key"
            " AND other.person_id != ?1) FROM names WHERE person_id = ?1 ORDER BY key",
            (person,),
        ).fetchall()
        # A namesake must not get it too.
        if own := [key for key, is_shared in keys if not is_shared] or [key for key, _ in keys]:
            yield ",".join(_name_token(seed, key) for key in own) + scopes.get(round_id, "")


class _Reader:
    """Finds in this file whom and what a written permission means."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._named = campaign, defaultdict[str, set[int]](set)
        seed = campaign._recall("seed")
        for key, person in campaign._db.execute("SELECT key, person_id FROM names"):
            self._named[_name_token(seed, key)].add(person)

    @cached_property
    def _round_ids(self) -> dict[tuple[str, str], int]:
        return {(a, str(n)): each for each, by, n in _rounds(self._campaign) for a in by}

    def meant(self, permission: str) -> list[tuple[int, int | None]]:
        """Nothing, if the file lacks the reviewer or the round."""
        names, *scope = permission.split()
        people = {person for name in names.split(",") for person in self._named[name]}
        if not people or not scope:
            return [(person, None) for person in people]
        rounds = (self._round_ids.get((anchor, scope[1])) for anchor in scope[0].split(","))
        round_id = next(filter(None, rounds), None)
        return [(person, round_id) for person in people if round_id]


def _permissions(campaign: Campaign) -> list[str]:
    """Those in force, and those that wait for their reviewer to come in again."""
    given = campaign._db.execute(
        "SELECT id, NULL FROM people WHERE permitted"
        " UNION SELECT person_id, round_id FROM assignments WHERE permitted"
    ).fetchall()
    return sorted({*campaign._recall(_DUE, []), *(_written(campaign, given) if given else ())})


def read_permissions(campaign: Campaign) -> dict[str, float]:
    """When each was given, as of the last commit."""
    return dict(campaign._recall(_GIVEN, {}))


def read_withdrawals(campaign: Campaign) -> dict[str, float]:
    """When each permission was last withdrawn."""
    rows = campaign._db.execute("SELECT key, value FROM meta WHERE key GLOB ?", (f"{_WITHDRAWN}*",))
    return {key.removeprefix(_WITHDRAWN): float(at) for key, at in rows}


def withdraw_for_good(campaign: Campaign, person: int, round_id: int | None) -> None:
    """For one round, or for all, so that no restore brings it back."""
    withdraw_permission(campaign, person, round_id)
    at = _next_stamp(campaign)
    for permission in _written(campaign, [(person, round_id)]):
        _keep_withdrawal(campaign, permission, at)
    campaign._remember(_STAMP, at)


def _keep_withdrawal(campaign: Campaign, withdrawn: str, at: float) -> None:
    campaign._remember(_WITHDRAWN + withdrawn, at)
    if due := campaign._recall(_DUE):
        campaign._remember(_DUE, [each for each in due if not _covers(withdrawn, each)])


def _covers(withdrawn: str, permission: str) -> bool:
    ours, theirs = (
        [set(field.split(",")) for field in each.split()] for each in (withdrawn, permission)
    )
    return len(ours) <= len(theirs) and all(a & b for a, b in zip(ours, theirs, strict=False))


def _next_stamp(campaign: Campaign) -> float:
    return max(time.time(), permissions_changed_at(campaign) + 0.001)


def permissions_changed_at(campaign: Campaign) -> float:
    return float(campaign._recall(_STAMP, 0))


def stamp_permissions(campaign: Campaign) -> None:
    """Before a commit, dates the new ones."""
    before, current = read_permissions(campaign), set(_permissions(campaign))
    if current == before.keys():
        return
    stamp, gone = _next_stamp(campaign), before.keys() - current

    def given_at(permission: str) -> float:
        """It is written anew, but not given anew, when its reviewer gains a name."""
        same = (old for old in gone if _covers(old, permission) and _covers(permission, old))
        return before.get(permission) or max((before[old] for old in same), default=stamp)

    campaign._remember(_GIVEN, {each: given_at(each) for each in sorted(current)})
    campaign._remember(_STAMP, stamp)


def note_permissions(
    campaign: Campaign, given: dict[str, float], withdrawals: dict[str, float], changed_at: float
) -> None:
    """A witness's. One that is older than this file may still list an erased person's permission,
    so it gives only those that its own withdrawals would take away."""
    ours, known = read_permissions(campaign), read_withdrawals(campaign)
    missed = {each: at for each, at in withdrawals.items() if at > known.get(each, 0)}
    is_newer = changed_at > permissions_changed_at(campaign)
    if not (missed or is_newer):
        return
    reader = _Reader(campaign)
    for withdrawn, at in missed.items():
        _keep_withdrawal(campaign, withdrawn, at)
        for person, round_id in reader.meant(withdrawn):
            withdraw_permission(campaign, person, round_id)
    for each, at in given.items():
        if is_newer or any(_covers(withdrawn, each) for withdrawn in missed):
            ours[each] = max(at, ours.get(each, 0))
    known |= missed
    standing = {
        each: at
        for each, at in ours.items()
        if not any(when > at and _covers(withdrawn, each) for withdrawn, when in known.items())
    }
    due = {*standing.keys() - _permissions(campaign), *campaign._recall(_DUE, [])}
    campaign._remember(_DUE, sorted(due))
    campaign._remember(_GIVEN, standing)
    campaign._remember(_STAMP, max(changed_at, _next_stamp(campaign) if missed else 0))
    grant_due_permissions(campaign)


def grant_due_permissions(campaign: Campaign) -> None:
    """Each whose reviewer and round the file has by now."""
    if not (due := campaign._recall(_DUE)):
        return
    reader = _Reader(campaign)
    meant = {permission: reader.meant(permission) for permission in due}
    for person, round_id in chain.from_iterable(meant.values()):
        if round_id:
            assign(campaign, round_id, person, True)
        else:
            permit_everywhere(campaign, person)
    campaign._remember(_DUE, [permission for permission in due if not meant[permission]])
