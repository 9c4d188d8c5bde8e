"""Each review's one status, and the reason for it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tellmark.campaign.detect.first_texts import HAS_NEW_ENTRIES
from tellmark.campaign.detect.ledger import SINGLE, shown_book
from tellmark.campaign.policy import is_permitted
from tellmark.campaign.store import Campaign

STATUSES = {
    "flagged": ("Flagged", "Carries the watermark of its own copy."),
    "held": (
        "Held",
        "Carries its mark but seems to quote or report the instruction; a person should read it.",
    ),
    "set_aside": (
        "Set aside",
        "Holds something that could be a watermark, but the error budget did not allow a test. "
        "This says nothing of its own mark.",
    ),
    "not_found": (
        "Mark not found",
        "Its mark is not there. This is no proof that a person wrote it.",
    ),
    "permitted": (
        "Permitted",
        "The reviewer was allowed to use a language model, so it was not tested.",
    ),
    "untestable": ("Untestable", "It has no text that can be tested."),
    "unmatched": ("Unmatched", "No marked copy belongs to it."),
    "waiting": ("Not tested yet", "Imported, and waiting for the next test."),
}
"""The title and the meaning of each."""

_LATER_TEXT = (
    "A later text, with possible watermarks that were not tested; only the first text, in {}, was."
)
_PRECEDENCE = ("held", "flagged", "set_aside", "not_found", "untestable")


class Verdict(NamedTuple):
    """What one layer found."""

    layer: int
    status: str
    note: str
    p_value: float | None
    threshold: float | None
    paper_score: float | None


class Result(NamedTuple):
    id: int
    manuscript: str
    reviewer: str
    round: int | None
    status: str
    reason: str
    found_in: str
    mark_id: int | None
    follows: int | None
    """The row that has this review's first text, if this row repeats or changes it."""
    verdicts: tuple[Verdict, ...]


def read_results(campaign: Campaign, ids: list[int] | None = None) -> list[Result]:
    """For these reviews in this order, or for every row ever imported."""
    if ids is not None and not ids:
        return []
    db, book, schemes = campaign.db, shown_book(campaign), campaign.settings.schemes
    wanted = "1" if ids is None else "r.id IN (SELECT value FROM json_each(:ids))"
    values = {"ids": json.dumps(ids), "book": book}
    rows = db.execute(
        "SELECT r.id, r.manuscript, r.reviewer, coalesce(m.round, r.round), r.found_in, r.mark_id,"
        f" r.follows, r.untestable, r.join_note, {is_permitted('r')} OR first.permitted, first.found_in,"
        f" first.digest = r.digest, CASE WHEN first.digest != r.digest THEN {HAS_NEW_ENTRIES} END"
        " FROM reviews AS r LEFT JOIN marks ON marks.id = r.mark_id"
        " LEFT JOIN manuscripts AS m ON m.id = manuscript_id"
        f" LEFT JOIN reviews AS first ON first.id = r.follows WHERE {wanted} ORDER BY r.id",
        values,
    ).fetchall()
    verdicts: dict[int, tuple[Verdict, ...]] = defaultdict(tuple)
    for review, *verdict in db.execute(
        "SELECT review_id, layer, status, note, p_value, threshold, paper_score FROM verdicts"
        " WHERE book = :book AND review_id IN"
        f" (SELECT coalesce(follows, id) FROM reviews AS r WHERE {wanted})",
        values,
    ):
        verdicts[review] += (Verdict._make(verdict),)
    results = {}
    for row in rows:
        review, mark, follows = row[0], row[5], row[6]
        untestable, note, permitted, first, same, has_new_entries = row[7:]
        found: tuple[Verdict, ...] = ()
        if untestable:
            status, reason = "untestable", untestable
        elif mark is None:
            status, reason = "unmatched", note
        else:
            found = () if permitted else verdicts[follows or review]
            status, reason = _judge(found, schemes, book, "permitted" if permitted else "waiting")
            if has_new_entries and status == "not_found":
                status, reason = "set_aside", _LATER_TEXT.format(first)
            elif follows:
                how = (
                    "Repeats" if same else "Another text; the status is that of the one tested, in"
                )
                reason = f"{how} {first}. {reason}"
            if note:
                reason += f" {note}"
        results[review] = Result._make((*row[:4], status, reason, *row[4:7], found))
    return [results[review] for review in ids] if ids else list(results.values())


def _judge(
    verdicts: tuple[Verdict, ...], schemes: tuple[str, ...], book: int, untested: str
) -> tuple[str, str]:
    if not verdicts:
        return untested, STATUSES[untested][1]
    best = (
        verdicts[0]
        if len(verdicts) == 1
        else min(verdicts, key=lambda v: _PRECEDENCE.index(v.status))
    )
    status, reason = best.status, best.note or STATUSES[best.status][1]
    if status in ("flagged", "held"):
        fired = [schemes[v.layer] for v in verdicts if v.status in ("flagged", "held")]
        reason += f" Found by the {' and the '.join(fired)} scheme."
        if book == SINGLE:
            reason += " The single method bounds this review's error only, not the campaign's."
    return status, reason


def tally(results: Iterable[Result]) -> dict[str, int]:
    """How many reviews have each status, in the order of STATUSES. A repeated row counts once."""
    counts = Counter(result.status for result in results if result.follows is None)
    return {status: counts[status] for status in STATUSES if counts[status]}


def read_text(campaign: Campaign, review: int) -> str:
    (text,) = campaign.db.execute(
        "SELECT text FROM texts WHERE review_id = ?", (review,)
    ).fetchone()
    return str(text)
