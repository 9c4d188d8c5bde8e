"""Tests one layer of a scored scheme: each text against its key."""

from typing import Any

import numpy as np

from tellmark.campaign.detect.choosing import TESTABLE
from tellmark.campaign.detect.holding import flag_or_hold
from tellmark.campaign.detect.ledger import GUARANTEED, Run, Spending, spending
from tellmark.campaign.detect.results import read_text
from tellmark.detection.holm import Stepped, allowance, seated_holm
from tellmark.schemes.base import Score, ScoredScheme

_CHUNK = 2_000
_NOT_REACHED = (
    "The budget ran out before this review was tested. This says nothing of its own mark."
)


def test_scored(run: Run, layer: int) -> Spending:
    campaign, db, book = run.campaign, run.campaign.db, run.request.book
    scheme = campaign.schemes[layer]
    assert isinstance(scheme, ScoredScheme)
    waiting = db.execute(
        "SELECT reviews.id, watermarks FROM reviews JOIN marks ON marks.id = mark_id"
        " LEFT JOIN verdicts ON book = ? AND review_id = reviews.id AND layer = ?"
        f" WHERE {TESTABLE} AND (status IS NULL OR status = 'set_aside' AND ?"
        " OR status IN ('not_found', 'set_aside') AND run_id IN (SELECT id FROM runs WHERE alpha < ?))",
        (book, layer, run.request.again, run.alpha),
    ).fetchall()
    scores: list[Score] = []
    for start in range(0, len(waiting), _CHUNK):
        run.progress("Scoring reviews", start, len(waiting))
        chunk = waiting[start : start + _CHUNK]
        texts = [read_text(campaign, review) for review, _ in chunk]
        scores += scheme.score(texts, [keys.split("\n")[layer] for _, keys in chunk])
    p_values = np.array([score.p_value for score in scores if not score.untestable])
    promises = np.array([score.promise for score in scores if not score.untestable])
    share = run.alpha / len(campaign.schemes)
    if book == GUARANTEED:
        before = spending(campaign, book, layer)
        # The allowance depends on how many reviews came, and on nothing that they say.
        allowed = allowance(max(0.0, share - before.alpha), len(waiting), before.reviews)
        stepped = seated_holm(p_values, promises, allowed, scheme.smallest_p)
    else:
        stepped = Stepped(p_values <= share, share, share * len(p_values), promises >= 0)
    steps = zip(stepped.hits.tolist(), stepped.reached.tolist(), strict=True)
    verdicts: list[tuple[Any, ...]] = []
    for (review, _), score in zip(waiting, scores, strict=True):
        if score.untestable:
            verdicts.append((review, "untestable", score.untestable, None, None, None))
            continue
        hit, reached = next(steps)
        if reached:
            status = flag_or_hold(campaign, layer, review) if hit else "not_found"
            verdicts.append(
                (review, status, "", score.p_value, stepped.threshold, score.paper_score)
            )
        else:
            verdicts.append((review, "set_aside", _NOT_REACHED, None, None, None))
    db.executemany(
        "REPLACE INTO verdicts (book, layer, run_id, review_id, status, note, p_value, threshold,"
        f" paper_score) VALUES ({book}, {layer}, {run.number}, ?, ?, ?, ?, ?, ?)",
        verdicts,
    )
    if len(p_values) and stepped.threshold < scheme.smallest_p:
        run.notes.append(
            f"With this many reviews and this alpha, the {scheme.name} scheme can flag no more of them."
        )
    return Spending(len(waiting), 0, stepped.cost)
