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
    "SELECT label, uid, name, rounds.number, (SELECT other.uid FROM rounds AS any_round"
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


class LostMark(NamedTuple):
    token: bytes
    round: int
    since: int
    """Parts whose `last_mark` is at least this can carry it."""
    erased: bool


def paper_anchor(seed: int, manuscript: str) -> bytes:
    return keyed_hash(seed, f"paper {Label.of(manuscript, 1, '').manuscript}")


def _token(seed: int, label: str | None, uid: bytes) -> bytes:
    return keyed_hash(seed, label) if label else uid


def _stored_traces(campaign: Campaign, which: str, value: object) -> Iterator[Trace]:
    seed = campaign._recall("seed")
    anchor_of = cache(partial(paper_anchor, seed))
    for label, uid, name, number, sibling in campaign._db.execute(_MARKS + which, (value,)):
        token = _token(seed, label, uid)
        for anchor in filter(None, (anchor_of(name), sibling)):
            yield Trace(token, anchor, number)


def _stored_tokens(campaign: Campaign) -> set[bytes]:
    seed = campaign._recall("seed")
    rows = campaign._db.execute("SELECT label, uid FROM marks WHERE NOT presumed")
    return {_token(seed, *row) for row in rows}


def read_traces(campaign: Campaign, after: int) -> Iterator[Trace]:
    """Of the marks that are lost, and of the stored ones with a higher id."""
    query = "SELECT token, anchor, round FROM lost_marks WHERE NOT erased"
    yield from map(Trace._make, campaign._db.execute(query))
    yield from _stored_traces(campaign, "> ?", after)


def add_lost_traces(campaign: Campaign, traces: Iterable[Trace], since: int) -> None:
    """Those of stored marks are left out."""
    stored = _stored_tokens(campaign)
    campaign._db.executemany(
        "INSERT OR IGNORE INTO lost_marks VALUES (?, ?, ?, ?, 0)",
        ((*each, since) for each in traces if each.token not in stored),
    )


def note_erased_marks(campaign: Campaign, marks: Collection[int]) -> None:
    """Before they are deleted."""
    traces = list(_stored_traces(campaign, AMONG, as_list(marks)))
    campaign._db.executemany("REPLACE INTO lost_marks VALUES (?, ?, ?, 0, 1)", traces)


def unite_lost_marks(ours: Campaign, theirs: Campaign) -> None:
    """The other copy's mark ids mean nothing here, so any part can carry these."""
    rows = theirs._db.execute("SELECT token, anchor, round, erased FROM lost_marks")
    ours._db.executemany("INSERT OR IGNORE INTO lost_marks VALUES (?, ?, ?, 0, ?)", rows)


def note_lost_marks(campaign: Campaign, *, unknown: bool) -> None:
    """`unknown`: nothing says which marks were drawn, so any label may have been."""
    if campaign._recall("restored at mark") is None:
        campaign._remember("restored at mark", campaign._last_id("marks"))
    if unknown:
        campaign._remember("unknown marks lost", now())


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
        self.tokens: set[bytes] = set()
        """Of those that a restore lost, though they may be back by now."""
        query = "SELECT anchor, token, round, since, erased FROM lost_marks"
        for anchor, *row in campaign._db.execute(query):
            self._by_anchor[anchor].append(mark := LostMark(*row))
            if not mark.erased:
                self.tokens.add(mark.token)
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
        """For a mark that may be a lost one, the newest mark at the time of the restore."""
        lately = datetime.now(UTC) - timedelta(days=_DAYS_OF_REDRAWING)
        if label in self or self.unknown_since > lately.strftime("%Y-%m-%d"):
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
