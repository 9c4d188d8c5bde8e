"""Small looks at results: one review, one cell of X, and the p-values of a scored layer."""

from dataclasses import dataclass

import numpy as np

from tellmark.campaign.detect.choosing import TESTABLE
from tellmark.campaign.detect.evidence import Evidence, read_evidence
from tellmark.campaign.detect.ledger import shown_book
from tellmark.campaign.detect.results import read_results, read_text
from tellmark.campaign.store import Campaign
from tellmark.detection.matrix import Bools, Floats, Ints
from tellmark.schemes.base import PoolScheme
from tellmark.schemes.folding import Span


def read_review(campaign: Campaign, review: int) -> Evidence | None:
    """None for one that has been erased or replaced since it was listed."""
    with campaign.snapshot():
        if campaign.db.execute("SELECT 1 FROM reviews WHERE id = ?", (review,)).fetchone() is None:
            return None
        evidence = read_evidence(campaign, read_results(campaign, [review])[0])
        text = read_text(campaign, review)
    # A later text is shown as it is, though its status is that of the first.
    return evidence if text == evidence.text else Evidence(evidence.result, text, (), None)


def read_cell(
    campaign: Campaign, review: int, layer: int, watermark: int
) -> tuple[Evidence | None, list[Span]]:
    """The review, and where it holds this entry of the pool, whether or not that is its mark."""
    evidence, scheme = read_review(campaign, review), campaign.schemes[layer]
    assert isinstance(scheme, PoolScheme)
    return evidence, scheme.spans(evidence.text, scheme.watermark(watermark)) if evidence else []


@dataclass(frozen=True)
class Scores:
    """The tested reviews of a scored layer, run by run."""

    review_ids: Ints
    p_values: Floats
    thresholds: Floats
    flagged: Bools
    held: Bools


def read_scores(campaign: Campaign, layer: int) -> Scores:
    cursor = campaign.db.execute(
        "SELECT review_id, p_value, threshold, status = 'flagged', status = 'held' FROM verdicts"
        " JOIN reviews ON reviews.id = review_id WHERE book = ? AND layer = ?"
        f" AND p_value IS NOT NULL AND {TESTABLE} ORDER BY run_id, review_id",
        (shown_book(campaign), layer),
    )
    ids, p_values, thresholds, flagged, held = np.fromiter(cursor, dtype=(np.float64, 5)).T
    return Scores(ids.astype(np.int64), p_values, thresholds, flagged > 0, held > 0)
