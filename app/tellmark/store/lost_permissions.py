"""Permissions to use a language model, as witnesses keep them and a restored file takes them back.

Each is written as keyed hashes: "name,name" for all reviews, or "name,name anchor,anchor round".
"""

import time
from collections import defaultdict
from collections.abc import Iterator

from tellmark.files import digest
from tellmark.store.campaign import Campaign
from tellmark.store.lost_marks import paper_anchor
from tellmark.store.people import assign, permit_everywhere
from tellmark.store.secret import keyed_hash

_DUE, _STAMP = "permissions due", "permissions changed"
_ROUNDS = (
    "SELECT rounds.id, name, number, (SELECT uid FROM marks WHERE round_id = rounds.id"
    " ORDER BY id LIMIT 1) FROM rounds JOIN submissions ON submissions.id = submission_id"
)


def _name_token(seed: int, key: str) -> str:
    return keyed_hash(seed, f"name {key}").hex()


def _rounds(campaign: Campaign, where: str = "") -> Iterator[tuple[int, list[str], int]]:
    seed = campaign._recall("seed")
    for round_id, name, number, uid in campaign._db.execute(_ROUNDS + where):
        yield round_id, [each.hex() for each in (paper_anchor(seed, name), uid) if each], number


def read_permissions(campaign: Campaign) -> list[str]:
    """Those in force, and those that wait for their reviewer to come in again."""
    seed, db, found = campaign._recall("seed"), campaign._db, set(campaign._recall(_DUE, []))
    given = db.execute(
        "SELECT id, NULL FROM people WHERE permitted"
        " UNION SELECT person_id, round_id FROM assignments WHERE permitted"
    ).fetchall()
    if not given:
        return sorted(found)
    permitted = " WHERE rounds.id IN (SELECT round_id FROM assignments WHERE permitted)"
    scopes = {each: f" {','.join(by)} {n}" for each, by, n in _rounds(campaign, permitted)}
    for person, round_id in given:
        keys = db.execute(
            "SELECT DISTINCT key, EXISTS (SELECT 1 FROM names AS other WHERE other.key = names.key"
            " AND other.person_id != ?1) FROM names WHERE person_id = ?1 ORDER BY key",
            (person,),
        ).fetchall()
        # A namesake must not get it too.
        if own := [key for key, is_shared in keys if not is_shared] or [key for key, _ in keys]:
            found.add(",".join(_name_token(seed, key) for key in own) + scopes.get(round_id, ""))
    return sorted(found)


def permissions_changed_at(campaign: Campaign) -> float:
    return float(campaign._recall(_STAMP, [0])[0])


def stamp_permissions(campaign: Campaign) -> None:
    """Before a commit. By the stamp, a witness from before a withdrawal is known to be stale."""
    listed = digest(" ".join(read_permissions(campaign)).encode())[:16]
    changed_at, before = campaign._recall(_STAMP, [0, digest(b"")[:16]])
    if listed != before:
        campaign._remember(_STAMP, [max(time.time(), changed_at + 0.001), listed])


def note_permissions(campaign: Campaign, permissions: list[str], changed_at: float) -> None:
    """A witness's. They count only if they are newer than this file's."""
    if changed_at > permissions_changed_at(campaign):
        new = set(permissions).difference(read_permissions(campaign))
        campaign._remember(_DUE, sorted(new.union(campaign._recall(_DUE, []))))
        campaign._remember(_STAMP, [changed_at, ""])
        grant_due_permissions(campaign)


def grant_due_permissions(campaign: Campaign) -> None:
    """Each whose reviewer and round the file has by now."""
    if not (due := campaign._recall(_DUE)):
        return
    seed, named = campaign._recall("seed"), defaultdict(set)
    for key, person in campaign._db.execute("SELECT key, person_id FROM names"):
        named[_name_token(seed, key)].add(person)
    rounds: dict[tuple[str, str], int] = {}
    waiting = []
    for permission in due:
        names, *scope = permission.split()
        people = {person for name in names.split(",") for person in named[name]}
        if people and not scope:
            for person in people:
                permit_everywhere(campaign, person)
            continue
        if people:
            rounds = rounds or {(a, str(n)): each for each, by, n in _rounds(campaign) for a in by}
            meant = (rounds.get((anchor, scope[1])) for anchor in scope[0].split(","))
            if round_id := next(filter(None, meant), None):
                for person in people:
                    assign(campaign, round_id, person, True)
                continue
        waiting.append(permission)
    campaign._remember(_DUE, waiting)
