"""The import step: store each review once, join it to its mark, and fill its row of X."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sized
from hashlib import sha256
from typing import Any

from tellmark.campaign.joining import Join, Joiner
from tellmark.campaign.marks import check_round
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.progress import Progress, silent
from tellmark.reviews.values import Review
from tellmark.schemes.base import PoolScheme
from tellmark.text import clean_id, now

_CHUNK = 1_000
_Slot = tuple[int, str | bytes]
"""A mark and its reviewer or, for a review that names nobody, its text's digest."""


def import_reviews(
    campaign: Campaign,
    reviews: Iterable[Review],
    *,
    round_: int | None = None,
    progress: Progress = silent,
) -> list[int]:
    """Each review's id, in order. All or nothing; it consults no mark and spends nothing.

    `round_` is for the reviews that do not give their own.
    """
    check_round(round_)
    total = len(reviews) if isinstance(reviews, Sized) else 0
    ids: list[int] = []
    with campaign.writing():
        importer = _Importer(campaign)
        for review in reviews:
            if len(ids) % _CHUNK == 0:
                importer.flush()
                progress("Importing reviews", len(ids), total)
            ids.append(importer.add(review, review.round or round_))
        importer.flush()
        importer.drop_replaced()
    return ids


def rejoin(campaign: Campaign) -> None:
    """Joins the unmatched reviews whose marks have been made since they were imported."""
    unmatched = campaign.db.execute(
        "SELECT id, manuscript, reviewer, round, digest, untestable, join_note FROM reviews"
        " WHERE mark_id IS NULL"
    ).fetchall()
    if unmatched:
        with campaign.writing():
            firsts, joiner = _Firsts(campaign), Joiner(campaign)
            for review, manuscript, reviewer, round_, digest, untestable, note in unmatched:
                join = joiner.join(manuscript, reviewer, round_)
                if join.mark or join.note != note:
                    firsts.store_join(review, join, digest, untestable)


def correct_join(
    campaign: Campaign, review: int, manuscript: str, reviewer: str, round_: int | None
) -> None:
    """Gives an unmatched review the ids that a person says it has."""
    check_round(round_)
    with campaign.writing() as db:
        row = db.execute(
            "SELECT digest, untestable FROM reviews WHERE id = ? AND mark_id IS NULL", (review,)
        ).fetchone()
        if row is None:
            raise TellmarkError("Only an unmatched review can be joined to another copy.")
        join = Joiner(campaign).join(clean_id(manuscript), clean_id(reviewer), round_)
        if join.mark is None:
            raise TellmarkError(join.note)
        db.execute("UPDATE reviews SET round = ? WHERE id = ?", (round_, review))
        _Firsts(campaign).store_join(review, join._replace(note="Joined by hand."), *row)


class _Firsts:
    """The first text of each review, which is the one that is tested."""

    def __init__(self, campaign: Campaign) -> None:
        self._db = campaign.db
        self._first: dict[_Slot, int] = {}
        self._textless: dict[_Slot, list[int]] = defaultdict(list)
        self.superseded: list[tuple[int, int]] = []
        for review, mark, key, digest, untestable in self._db.execute(
            "SELECT id, mark_id, reviewer_key, digest, untestable FROM reviews"
            " WHERE mark_id IS NOT NULL AND follows IS NULL"
        ):
            self.follows(review, (mark, key or digest), untestable)

    def follows(self, review: int, slot: _Slot, untestable: str) -> int | None:
        first = self._first.get(slot)
        if first is None and untestable:
            self._textless[slot].append(review)
        elif first is None:
            self._first[slot] = review
            if slot in self._textless:
                self.superseded += [(review, textless) for textless in self._textless.pop(slot)]
        return first

    def store_join(self, review: int, join: Join, digest: bytes, untestable: str) -> None:
        key = join.reviewer.casefold()
        first = self.follows(review, (join.mark, key or digest), untestable) if join.mark else None
        self._db.execute(
            "UPDATE reviews SET manuscript = ?, reviewer = ?, mark_id = ?, join_note = ?,"
            " reviewer_key = ?, follows = ? WHERE id = ?",
            (*join, key, first, review),
        )
        if self.superseded:
            self.store_superseded()

    def store_superseded(self) -> None:
        self._db.executemany("UPDATE reviews SET follows = ? WHERE id = ?", self.superseded)
        self.superseded.clear()


class _Importer:
    def __init__(self, campaign: Campaign) -> None:
        self._db = db = campaign.db
        self._joiner, self._firsts, self._now = Joiner(campaign), _Firsts(campaign), now()
        self._pools = [(n, s) for n, s in enumerate(campaign.schemes) if isinstance(s, PoolScheme)]
        self._known = {
            identity: (review, mark)
            for identity, review, mark in db.execute("SELECT identity, id, mark_id FROM reviews")
        }
        self._seen: Counter[bytes] = Counter()
        last = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'reviews'").fetchone()
        self._last_old = self._last = last[0] if last else 0
        self._reviews: list[tuple[Any, ...]] = []
        self._texts: list[tuple[int, bytes]] = []
        self._entries: list[tuple[int, int, int, bool, bool]] = []

    def add(self, review: Review, round_: int | None) -> int:
        text = review.text.encode(errors="replace")
        digest = sha256(text).digest()[:16]
        row = f"{review.manuscript}\n{review.reviewer}\n{round_}\n{bool(review.untestable)}\n"
        identity = sha256(row.casefold().encode(errors="replace") + digest).digest()[:16]
        self._seen[identity] += 1
        if (repeat := self._seen[identity]) > 1:  # a row that a file has twice is kept twice
            identity += repeat.to_bytes(4)
        number, mark = self._known.get(identity, (0, None))
        if number and review.permitted:
            self._db.execute("UPDATE reviews SET permitted = 1 WHERE id = ?", (number,))
        if mark:
            return int(number)
        join = self._joiner.join(review.manuscript, review.reviewer, round_, review.other_ids)
        if number:
            if join.mark:
                self.flush()
                self._firsts.store_join(number, join, digest, review.untestable)
            return int(number)
        self._last = number = self._last + 1
        key = join.reviewer.casefold()
        first = (
            self._firsts.follows(number, (join.mark, key or digest), review.untestable)
            if join.mark
            else None
        )
        self._reviews.append(
            (
                *(
                    number,
                    identity,
                    join.manuscript,
                    join.reviewer,
                    key,
                    round_,
                    digest,
                    review.where,
                ),
                *(review.untestable, review.permitted, self._now, join.mark, first, join.note),
            )
        )
        self._texts.append((number, text))
        if first is None and not review.untestable:
            for layer, scheme in self._pools:
                for index, instructed in scheme.find(review.text).items():
                    literal = scheme.watermark(index) in review.text
                    self._entries.append((layer, number, index, instructed, literal))
        return int(number)

    def flush(self) -> None:
        db = self._db
        db.executemany(f"INSERT INTO reviews VALUES ({', '.join('?' * 14)})", self._reviews)
        db.executemany("INSERT INTO texts VALUES (?, CAST(? AS TEXT))", self._texts)
        db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, 0)", self._entries)
        self._firsts.store_superseded()
        for written in (self._reviews, self._texts, self._entries):
            written.clear()

    def drop_replaced(self) -> None:
        """An unmatched row goes once the same text has come again with its round or name put right."""
        old = self._db.execute(
            "SELECT id, identity, digest, manuscript, reviewer_key FROM reviews"
            " WHERE mark_id IS NULL AND id <= ? AND untestable = ''",
            (self._last_old,),
        ).fetchall()
        if not old:
            return
        joined = set()
        for digest, manuscript, key in self._db.execute(
            "SELECT digest, manuscript, reviewer_key FROM reviews WHERE mark_id IS NOT NULL AND id > ?",
            (self._last_old,),
        ):
            joined |= {(digest, "manuscript", manuscript), (digest, "reviewer", key)}
        gone = [
            (review,)
            for review, identity, digest, manuscript, key in old
            if identity[:16] not in self._seen
            and joined & {(digest, "manuscript", manuscript), (digest, "reviewer", key)}
        ]
        self._db.executemany("DELETE FROM reviews WHERE id = ?", gone)
        for layer, _ in self._pools:
            self._db.executemany(
                f"DELETE FROM entries WHERE layer = {layer} AND review_id = ?", gone
            )
