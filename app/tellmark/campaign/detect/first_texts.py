"""Which of a review's texts is the one that is tested, and joins that are made after the import."""

from collections import defaultdict

from tellmark.campaign.detect.joining import Join, Joiner
from tellmark.campaign.marks import check_round
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.text import clean_id

TOO_EARLY = "It was imported before this mark was drawn."
TESTED_ON_REQUEST = "A later text of this review, tested on request."
HAS_NEW_ENTRIES = (
    "EXISTS (SELECT layer, watermark FROM entries WHERE layer IN (0, 1) AND review_id = r.id"
    " EXCEPT SELECT layer, watermark FROM entries WHERE layer IN (0, 1) AND review_id = r.follows)"
)
"""SQL over reviews AS r: a later text holds pool entries that the first did not."""

_Slot = tuple[int, str | bytes]
"""A mark and its reviewer or, for a review that names nobody, its text's digest."""


class FirstTexts:
    """A row with no text, or one older than its mark, only keeps the place for the real review."""

    def __init__(self, campaign: Campaign) -> None:
        self._db = campaign.db
        self._first: dict[_Slot, int] = {}
        self._stand_ins: dict[_Slot, list[int]] = defaultdict(list)
        self._superseded: list[tuple[int, int]] = []
        for review, mark, key, digest, stands_in in self._db.execute(
            "SELECT id, mark_id, reviewer_key, digest, untestable != '' OR join_note = ? FROM reviews"
            " WHERE mark_id IS NOT NULL AND follows IS NULL",
            (TOO_EARLY,),
        ):
            self.follows(review, (mark, key or digest), stands_in)

    def follows(self, review: int, slot: _Slot, stands_in: bool) -> int | None:
        """The first text's row, if the review has one already; otherwise this row takes its place."""
        first = self._first.get(slot)
        if first is None and stands_in:
            self._stand_ins[slot].append(review)
        elif first is None:
            self._first[slot] = review
            if slot in self._stand_ins:
                self._superseded += [(review, earlier) for earlier in self._stand_ins.pop(slot)]
        return first

    def join_late(self, review: int, join: Join, *, by_hand: bool = False) -> None:
        digest, untestable, last_mark = self._db.execute(
            "SELECT digest, untestable, last_mark FROM reviews WHERE id = ?", (review,)
        ).fetchone()
        drawn_since = self._db.execute(
            "SELECT 1 FROM marks WHERE id = ? AND id > ? AND NOT imported", (join.mark, last_mark)
        ).fetchone()
        if by_hand:
            join = join._replace(note="Joined by hand.")
        elif drawn_since:
            join = join._replace(note=TOO_EARLY)
        key, stands_in = join.reviewer.casefold(), bool(untestable) or join.note == TOO_EARLY
        first = self.follows(review, (join.mark, key or digest), stands_in) if join.mark else None
        self._db.execute(
            "UPDATE reviews SET manuscript = ?, reviewer = ?, mark_id = ?, join_note = ?,"
            " reviewer_key = ?, follows = ? WHERE id = ?",
            (*join, key, first, review),
        )
        self.store()

    def store(self) -> None:
        self._db.executemany("UPDATE reviews SET follows = ? WHERE id = ?", self._superseded)
        self._superseded.clear()


def rejoin(campaign: Campaign) -> None:
    """Joins the unmatched reviews whose marks have come since they were imported."""
    unmatched = campaign.db.execute(
        "SELECT id, manuscript, reviewer, round, join_note FROM reviews WHERE mark_id IS NULL"
    ).fetchall()
    if unmatched:
        with campaign.writing():
            firsts, joiner = FirstTexts(campaign), Joiner(campaign)
            for review, manuscript, reviewer, round_, note in unmatched:
                join = joiner.join(manuscript, reviewer, round_)
                if join.mark or join.note != note:
                    firsts.join_late(review, join)


def correct_join(
    campaign: Campaign, review: int, manuscript: str, reviewer: str, round_: int | None
) -> None:
    """Gives an unmatched review the ids that a person says it has."""
    check_round(round_)
    with campaign.writing() as db:
        if not db.execute(
            "SELECT 1 FROM reviews WHERE id = ? AND mark_id IS NULL", (review,)
        ).fetchone():
            raise TellmarkError("Only an unmatched review can be joined to another copy.")
        join = Joiner(campaign).join(clean_id(manuscript), clean_id(reviewer), round_)
        if join.mark is None:
            raise TellmarkError(join.note)
        db.execute("UPDATE reviews SET round = ? WHERE id = ?", (round_, review))
        FirstTexts(campaign).join_late(review, join, by_hand=True)


def admit_later_texts(campaign: Campaign) -> None:
    """Lets changed reviews be tested, each as a review of its own. Not under a shared mark, where a
    later text may echo a co-reviewer."""
    campaign.db.execute(
        "UPDATE reviews SET follows = NULL, join_note = ? WHERE id IN (SELECT min(r.id) FROM reviews AS r"
        f" JOIN marks ON marks.id = mark_id WHERE follows < r.id AND NOT shared AND {HAS_NEW_ENTRIES}"
        " AND follows NOT IN (SELECT review_id FROM verdicts WHERE status IN ('flagged', 'held'))"
        " AND NOT EXISTS (SELECT 1 FROM reviews AS twin WHERE twin.mark_id = r.mark_id"
        " AND twin.digest = r.digest AND twin.follows IS NULL) GROUP BY follows, digest)",
        (TESTED_ON_REQUEST,),
    )
