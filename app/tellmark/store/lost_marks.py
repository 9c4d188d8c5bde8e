"""What a campaign knows of marks that it lacks: drawn after its backup, or erased."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from typing import NamedTuple

from tellmark.model.secret import Label
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.store.secret import keyed_hash
from tellmark.text import now

_DAYS_OF_REDRAWING = 30
"""For so long after a loss that nothing witnessed, any mark that is drawn may be a lost one."""
_MARKS = (
    "SELECT label, uid, name, rounds.number, turn, (SELECT other.uid FROM rounds AS any_round"
    " JOIN marks AS other ON other.round_id = any_round.id AND other.id != marks.id"
    " WHERE any_round.submission_id = submissions.id ORDER BY other.id LIMIT 1)"
    " FROM marks JOIN rounds ON rounds.id = round_id"
    " JOIN submissions ON submissions.id = submission_id WHERE NOT presumed AND marks.id "
)


class Trace(NamedTuple):
    """What is kept of a mark. A mark has one for each anchor."""

    token: bytes
    """A keyed hash of its label, or the uid of an imported mark."""
    anchor: bytes
    """Says whose manuscript it is: a keyed hash of the id or, since an id can be changed, the uid
    of the manuscript's oldest other mark."""
    round: int
    turn: int


class LostMark(NamedTuple):
    token: bytes
    round: int
    since: int
    """Parts whose `last_mark` is at least this can carry it. It was the mark's turn; 0 if unknown."""
    erased: bool


def paper_anchor(seed: int, manuscript: str) -> bytes:
    return keyed_hash(seed, f"paper {Label.of(manuscript, 1, '').manuscript}")


def _token(seed: int, label: str | None, uid: bytes) -> bytes:
    return keyed_hash(seed, label) if label else uid


def _stored_traces(campaign: Campaign, which: str, value: object) -> Iterator[Trace]:
    seed = campaign._recall("seed")
    anchor_of = cache(partial(paper_anchor, seed))
    for label, uid, name, number, turn, sibling in campaign._db.execute(_MARKS + which, (value,)):
        token = _token(seed, label, uid)
        for anchor in filter(None, (anchor_of(name), sibling)):
            yield Trace(token, anchor, number, turn)


def _stored_tokens(campaign: Campaign) -> set[bytes]:
    seed = campaign._recall("seed")
    rows = campaign._db.execute("SELECT label, uid FROM marks WHERE NOT presumed")
    return {_token(seed, *row) for row in rows}


def read_traces(campaign: Campaign, after: int) -> Iterator[Trace]:
    """Of the marks that are lost, and of the stored ones with a higher id."""
    query = "SELECT token, anchor, round, since FROM lost_marks WHERE NOT erased"
    yield from map(Trace._make, campaign._db.execute(query))
    yield from _stored_traces(campaign, "> ?", after)


def add_lost_traces(campaign: Campaign, traces: Iterable[Trace], ids: range) -> None:
    """Those of stored marks are left out. `ids` are those that the lost file gave out."""
    stored = _stored_tokens(campaign)
    campaign._db.executemany(
        "INSERT OR IGNORE INTO lost_marks VALUES (?, ?, ?, ?, 0)",
        (
            (token, anchor, number, turn if turn in ids else ids[-1])
            for token, anchor, number, turn in traces
            if token not in stored
        ),
    )


def note_erased_marks(campaign: Campaign, marks: Collection[int]) -> None:
    """Before they are deleted."""
    traces = [each[:3] for each in _stored_traces(campaign, AMONG, as_list(marks))]
    campaign._db.executemany("REPLACE INTO lost_marks VALUES (?, ?, ?, 0, 1)", traces)


def unite_lost_marks(ours: Campaign, theirs: Campaign) -> None:
    """The other copy's mark ids mean nothing here, so any part can carry these."""
    rows = theirs._db.execute("SELECT token, anchor, round, erased FROM lost_marks")
    ours._db.executemany("INSERT OR IGNORE INTO lost_marks VALUES (?, ?, ?, 0, ?)", rows)


def forget_age_of_lost_marks(campaign: Campaign) -> None:
    """For when only the clock can order marks: it does not say when these were first drawn."""
    db, seed, lost = campaign._db, campaign._recall("seed"), LostMarks(campaign).tokens
    db.execute("UPDATE lost_marks SET since = 0 WHERE since")
    dated = db.execute("SELECT id, label FROM marks WHERE since AND label NOT NULL") if lost else ()
    regained = [mark for mark, label in dated if keyed_hash(seed, label) in lost]
    db.execute(f"UPDATE marks SET since = 0 WHERE id {AMONG}", (as_list(regained),))


def unsettle_rounds(
    campaign: Campaign, round_id: int, holder: int | None, since: int, *, is_dated: bool
) -> None:
    """A mark of this round is back. Parts that got another round for want of it are joined afresh.

    Unless the mark `is_dated`, only those that were added to an earlier review since the loss are.
    """
    campaign._db.execute(
        "UPDATE parts SET round_id = NULL"
        " WHERE submission_id = (SELECT submission_id FROM rounds WHERE id = ?1) AND round_id != ?1"
        " AND given_round IS NULL AND (?2 IS NULL OR person_id = ?2) AND last_mark >= ?3"
        " AND NOT EXISTS (SELECT 1 FROM unmarked_copies AS u"
        "  WHERE (u.round_id, u.person_id) = (parts.round_id, parts.person_id))"
        " AND (?4 OR import_id > (SELECT import_id FROM parts AS p WHERE p.id = parts.follows)"
        "  AND (SELECT made_at FROM imports WHERE imports.id = import_id) >= ?5)",
        (round_id, holder, since, is_dated, campaign._recall("unknown marks lost", "")),
    )


def note_lost_marks(campaign: Campaign, *, unknown: bool) -> None:
    """`unknown`: nothing says which marks were drawn, so any label may have been."""
    if campaign._recall("restored at mark") is None:
        campaign._remember("restored at mark", campaign._last_id("marks"))
    if unknown:
        campaign._remember("unknown marks lost", now())


def redrawn_blindly(campaign: Campaign, lost: "LostMarks") -> set[int]:
    """The marks that may stand in for lost ones of which no witness tells."""
    rows = campaign._db.execute(
        "SELECT id, label FROM marks WHERE id > ?1 AND since = ?1 AND label NOT NULL",
        (lost.restored_at,),
    )
    return {mark for mark, label in rows if keyed_hash(lost._seed, label) not in lost.tokens}


def ways_of_naming(campaign: Campaign, last_mark: int) -> set[bool]:
    """Whether each reviewer whom the office had named by then was named by an address."""
    query = (
        "SELECT DISTINCT json_extract(label, '$[2]') LIKE '%@%' FROM marks"
        " WHERE id <= ? AND json_extract(label, '$[2]') != ''"
    )
    return {bool(way) for (way,) in campaign._db.execute(query, (last_mark,))}


def has_entries(campaign: Campaign, part: int) -> bool:
    """Whether it holds any watermark of a pool."""
    query = f"SELECT 1 FROM entries WHERE layer {AMONG} AND part_id = ?"
    layers = as_list(range(len(campaign.schemes)))
    return bool(campaign._db.execute(query, (layers, part)).fetchone())


class SubmissionKeys(NamedTuple):
    papers: set[str]
    """Each id that it has, or under which one of its marks was drawn."""
    tokens: dict[int, bytes]
    """Of its marks, by id."""
    anchors: set[bytes]


def submission_keys(campaign: Campaign, submission: int) -> SubmissionKeys:
    seed, db = campaign._recall("seed"), campaign._db
    names = (
        "SELECT name FROM submissions WHERE id = ?1"
        " UNION SELECT key FROM aliases WHERE submission_id = ?1"
    )
    keys = SubmissionKeys({name for (name,) in db.execute(names, (submission,))}, {}, set())
    for mark, label, uid in db.execute(
        "SELECT marks.id, label, uid FROM rounds JOIN marks ON round_id = rounds.id"
        " WHERE submission_id = ?",
        (submission,),
    ):
        keys.papers.update(json.loads(label)[:1] if label else ())
        keys.tokens[mark] = _token(seed, label, uid)
        keys.anchors.add(uid)
    keys.anchors.update(paper_anchor(seed, paper) for paper in keys.papers)
    return keys


class LostMarks:
    """It keeps what it has looked up, so use one for one transaction."""

    def __init__(self, campaign: Campaign) -> None:
        self._seed = campaign._recall("seed")
        self.restored_at = int(campaign._recall("restored at mark") or 0)
        self._by_anchor: dict[bytes, list[LostMark]] = defaultdict(list)
        self.tokens: dict[bytes, int] = {}
        """Of those that a restore lost, though they may be back by now; each with its `since`."""
        query = "SELECT anchor, token, round, since, erased FROM lost_marks"
        for anchor, *row in campaign._db.execute(query):
            self._by_anchor[anchor].append(mark := LostMark(*row))
            if not mark.erased:
                self.tokens[mark.token] = mark.since
        self.unknown_since = str(campaign._recall("unknown marks lost", ""))
        self.are_unknown = bool(self.unknown_since)
        self.any_are_known = bool(self._by_anchor)

    def __bool__(self) -> bool:
        """Whether there is anything to derive again."""
        return self.are_unknown or bool(self.tokens)

    def __contains__(self, label: Label) -> bool:
        return bool(self.tokens) and keyed_hash(self._seed, label.text) in self.tokens

    def missing_from(self, keys: SubmissionKeys) -> set[LostMark]:
        stored = set(keys.tokens.values())
        known = (mark for anchor in keys.anchors for mark in self._by_anchor.get(anchor, ()))
        return {mark for mark in known if mark.token not in stored}

    def since(self, label: Label) -> int | None:
        """For a mark that may be a lost one, the least `last_mark` of a part that can carry it."""
        if label in self:
            return self.tokens[keyed_hash(self._seed, label.text)]
        lately = datetime.now(UTC) - timedelta(days=_DAYS_OF_REDRAWING)
        if self.unknown_since > lately.strftime("%Y-%m-%d"):
            return self.restored_at
        return None


def parts_near(campaign: Campaign, lost: LostMarks) -> set[int]:
    """The parts of every submission that may lack a mark: a quick first sieve."""
    seed, db = campaign._recall("seed"), campaign._db
    if lost.are_unknown:
        return {part for (part,) in db.execute("SELECT id FROM parts")}
    if not lost.any_are_known:
        return set()
    rows = db.execute(
        "SELECT id, name FROM submissions UNION SELECT submission_id, key FROM aliases"
        " UNION SELECT submission_id, json_extract(label, '$[0]')"
        " FROM marks JOIN rounds ON rounds.id = round_id WHERE label NOT NULL"
    )
    named = {each for each, name in rows if paper_anchor(seed, name) in lost._by_anchor}
    query = (
        f"SELECT id FROM parts WHERE submission_id {AMONG} OR submission_id IN"
        " (SELECT submission_id FROM marks JOIN rounds ON rounds.id = round_id"
        " WHERE uid IN (SELECT anchor FROM lost_marks))"
    )
    return {part for (part,) in db.execute(query, (as_list(named),))}
