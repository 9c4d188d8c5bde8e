"""Tests one layer of a pool scheme: where X meets the marks."""

import numpy as np

from tellmark.campaign.detect.choosing import choose
from tellmark.campaign.detect.holding import flag_or_hold
from tellmark.campaign.detect.ledger import GUARANTEED, Run, Spending
from tellmark.detection.consulting import NO_MARK, consult
from tellmark.schemes.base import PoolScheme

_BUDGET_GONE = (
    "The error budget is used up, so further reviews that hold a possible watermark will be set aside; "
    "start a new campaign for new manuscripts."
)


def test_pool(run: Run, layer: int) -> Spending:
    campaign, db, book = run.campaign, run.campaign.db, run.request.book
    scheme = campaign.schemes[layer]
    assert isinstance(scheme, PoolScheme)
    run.progress("Choosing what to test", 0, 0)
    chosen = choose(campaign, layer, run.request)
    matrix, review_ids = chosen.matrix, chosen.review_ids
    if not len(review_ids):
        return Spending(0, 0, 0.0)

    run.progress("Testing", 0, 0)
    marks = np.full(len(review_ids), NO_MARK)
    for row in np.unique(matrix.reviews[chosen.choice.order]).tolist():
        (watermarks,) = db.execute(
            "SELECT watermarks FROM reviews JOIN marks ON marks.id = mark_id WHERE reviews.id = ?",
            (int(review_ids[row]),),
        ).fetchone()
        marks[row] = scheme.index(watermarks.split("\n")[layer])
    outcome = consult(matrix, chosen.choice, marks)

    statuses = np.full(len(review_ids), "not_found", dtype=object)
    statuses[matrix.reviews[~outcome.tested]] = "set_aside"
    # No progress here: a count of hits, followed by Cancel, would be a test that nobody paid for.
    for row in outcome.hits.tolist():
        statuses[row] = flag_or_hold(campaign, layer, int(review_ids[row]))
    discarded = np.isin(np.arange(len(review_ids)), outcome.discarded_reviews)
    db.executemany(
        "REPLACE INTO verdicts (book, layer, run_id, review_id, status, discarded)"
        f" VALUES ({book}, {layer}, {run.number}, ?, ?, ?)",
        zip(review_ids.tolist(), statuses.tolist(), discarded.tolist(), strict=True),
    )
    tested = matrix.only(outcome.tested)
    db.executemany(
        f"UPDATE entries SET tested = tested | {book}"
        f" WHERE layer = {layer} AND review_id = ? AND watermark = ?",
        zip(review_ids[tested.reviews].tolist(), tested.watermarks.tolist(), strict=True),
    )
    # What this run decides of a watermark replaces what an earlier run did.
    db.executemany(
        f"DELETE FROM discarded_watermarks WHERE book = {book} AND layer = {layer} AND watermark = ?",
        zip(np.unique(matrix.watermarks).tolist()),
    )
    db.executemany(
        f"INSERT INTO discarded_watermarks VALUES ({book}, {layer}, ?)",
        zip(outcome.discarded_watermarks.tolist()),
    )
    run.notes.append(chosen.choice.note)
    if book == GUARANTEED and outcome.cost >= chosen.budget.left:
        run.notes.append(_BUDGET_GONE)
    return Spending(len(review_ids), outcome.cost, outcome.cost / scheme.size)
