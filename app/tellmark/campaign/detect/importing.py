"""The import step: store each review once, join it to its mark, and fill its row of X."""

from hashlib import sha256
from itertools import chain
from typing import Any, NamedTuple

from tellmark.campaign.detect.first_texts import FirstTexts
from tellmark.campaign.detect.joining import Join, Joiner
from tellmark.campaign.marks import check_round
from tellmark.campaign.store import Campaign
from tellmark.progress import Progress, silent
from tellmark.reviews.values import Review
from tellmark.schemes.base import PoolScheme
from tellmark.text import now

_CHUNK = 1_000  # SQLite takes 32,766 values in a statement
_REVIEW_ROW = f"({', '.join('?' * 14)})"
_UNMISTAKABLE_LENGTH = 300  # two people can both write "No further comments."


class _Known(NamedTuple):
    id: int
    given_round: int | None
    joined_round: int | None


def import_reviews(
    campaign: Campaign,
    reviews: list[Review],
    *,
    round_: int | None = None,
    progress: Progress = silent,
) -> list[int]:
    """Each review's id, in order. All or nothing; it consults no mark and spends nothing.

    `round_` is for the reviews that do not give their own. `reviews` is emptied on the way, so that
    the memory of a stored text is used again.
    """
    check_round(round_)
    total = len(reviews)
    reviews.reverse()
    ids: list[int] = []
    with campaign.writing():
        importer = _Importer(campaign, round_)
        while reviews:
            if len(ids) % _CHUNK == 0:
                importer.flush()
                progress("Importing reviews", len(ids), total)
            ids.append(importer.add(reviews.pop()))
        importer.flush()
        importer.drop_replaced()
    return ids


class _Importer:
    def __init__(self, campaign: Campaign, round_: int | None) -> None:
        self._db = db = campaign.db
        self._round = round_
        self._joiner, self._firsts = Joiner(campaign), FirstTexts(campaign)
        self._pools = [(n, s) for n, s in enumerate(campaign.schemes) if isinstance(s, PoolScheme)]
        self._permitted = {key for (key,) in db.execute("SELECT reviewer_key FROM permitted")}
        self._known: dict[bytes, list[_Known]] = {}
        for identity, *known in db.execute(
            "SELECT identity, reviews.id, reviews.round, manuscripts.round FROM reviews"
            " LEFT JOIN marks ON marks.id = mark_id LEFT JOIN manuscripts ON manuscripts.id = manuscript_id"
        ):
            self._known.setdefault(identity, []).append(_Known._make(known))
        self._seen: dict[tuple[bytes, int | None], int] = {}
        self._met_again: set[int] = set()
        issued = dict(db.execute("SELECT name, seq FROM sqlite_sequence"))
        self._last_old = self._last = int(issued.get("reviews", 0))
        self._stamp = now(), issued.get("marks", 0)
        self._reviews: list[tuple[Any, ...]] = []
        self._texts: list[tuple[int, bytes]] = []
        self._entries: list[tuple[int, int, int, bool, bool]] = []
        self._newly_permitted: list[tuple[int]] = []

    def add(self, review: Review) -> int:
        text = review.text.encode(errors="replace")
        digest = sha256(text).digest()[:16]
        names = f"{review.manuscript}\n{review.reviewer}\n{bool(review.untestable)}".casefold()
        identity = sha256(names.encode(errors="replace") + digest).digest()[:16]
        seen = identity, review.round
        self._seen[seen] = repeat = self._seen.get(seen, 0) + 1
        if repeat > 1:  # a row that a file has twice is kept twice
            identity += repeat.to_bytes(4)
        known = self._known.get(identity)
        number = self._meet_again(review, known) if known else None
        number = number or self._add_new(review, identity, text, digest)
        if review.permitted or (review.other_ids and self._is_permitted_by_another_name(review)):
            self._newly_permitted.append((number,))
        return number

    def _is_permitted_by_another_name(self, review: Review) -> bool:
        names = (review.reviewer, *(name for _, name in review.other_ids))
        return any(name.casefold() in self._permitted for name in names)

    def _join(self, review: Review) -> Join:
        return self._joiner.join(
            review.manuscript, review.reviewer, review.round or self._round, review.other_ids
        )

    def _meet_again(self, review: Review, rows: list[_Known]) -> int | None:
        """A row that gives no round is the review already joined, whatever round is asked for."""
        for row in rows:
            if row.joined_round and review.round in (None, row.joined_round):
                return row.id
        for row in rows:
            if not row.joined_round and row.given_round == (review.round or self._round):
                if (join := self._join(review)).mark:
                    self.flush()
                    self._firsts.join_late(row.id, join)
                self._met_again.add(row.id)
                return row.id
        return None

    def _add_new(self, review: Review, identity: bytes, text: bytes, digest: bytes) -> int:
        self._last = number = self._last + 1
        join = self._join(review)
        key, first = join.reviewer.casefold(), None
        if join.mark:
            first = self._firsts.follows(
                number, (join.mark, key or digest), bool(review.untestable)
            )
        own = number, identity, digest, review.round or self._round, review.where, review.untestable
        self._reviews.append((*own, *join, key, first, *self._stamp))
        self._texts.append((number, text))
        if not review.untestable:
            for layer, scheme in self._pools:
                for index, instructed in scheme.find(review.text).items():
                    literal = scheme.watermark(index) in review.text
                    self._entries.append((layer, number, index, instructed, literal))
        return number

    def flush(self) -> None:
        db = self._db
        if self._reviews:  # as one statement, since each one also updates the id counter
            db.execute(
                "INSERT OR FAIL INTO reviews (id, identity, digest, round, found_in, untestable, manuscript,"
                " reviewer, mark_id, join_note, reviewer_key, follows, imported_at, last_mark)"
                f" VALUES {', '.join([_REVIEW_ROW] * len(self._reviews))}",
                list(chain.from_iterable(self._reviews)),
            )
        db.executemany("INSERT INTO texts VALUES (?, CAST(? AS TEXT))", self._texts)
        db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, 0)", self._entries)
        db.executemany(
            "UPDATE reviews SET permitted = 1"
            " WHERE NOT permitted AND id IN (?1, (SELECT follows FROM reviews WHERE id = ?1))",
            self._newly_permitted,
        )
        self._firsts.store()
        for written in (self._reviews, self._texts, self._entries, self._newly_permitted):
            written.clear()

    def drop_replaced(self) -> None:
        """An unmatched row goes once the same text has come again with its round or one id put right."""
        if not self._last_old:
            return
        replaced = self._db.execute(
            "SELECT DISTINCT old.id FROM reviews AS old JOIN reviews AS new USING (digest)"
            " WHERE old.mark_id IS NULL AND old.id <= ?1 AND new.mark_id IS NOT NULL AND new.id > ?1"
            " AND (old.manuscript = new.manuscript) + (old.reviewer_key = new.reviewer_key)"
            " + (SELECT length(text) >= ?2 FROM texts WHERE review_id = old.id) >= 2",
            (self._last_old, _UNMISTAKABLE_LENGTH),
        )
        gone = [row for row in replaced if row[0] not in self._met_again]
        self._db.executemany("DELETE FROM reviews WHERE id = ?", gone)
        self._db.executemany("DELETE FROM entries WHERE layer IN (0, 1) AND review_id = ?", gone)
