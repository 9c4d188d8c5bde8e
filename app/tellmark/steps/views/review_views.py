"""Small looks at results: one review, one cell of X, and the p-values of a scored layer."""

from dataclasses import dataclass

import numpy as np

from tellmark.detection.matrix import Bools, Floats, Ints, ints
from tellmark.model.statuses import Status
from tellmark.schemes.base import PoolScheme
from tellmark.schemes.folding import Span
from tellmark.steps.detect.evidence import Evidence, read_evidence
from tellmark.steps.detect.ledger import shown_book
from tellmark.steps.detect.results import hit_statuses, read_results
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import read_scored_verdicts
from tellmark.store.reviews import read_parts, read_text


def read_review(campaign: Campaign, review: int) -> Evidence | None:
    """None for one that has been erased or replaced since it was listed."""
    with campaign.snapshot():
        if not read_parts(campaign, [review]):
            return None
        (result,) = read_results(campaign, [review])
        evidence, text = read_evidence(campaign, result), read_text(campaign, review)
    # A review is shown by the part that carries its watermark, and a later part as it is.
    return (
        evidence
        if text == evidence.text or not result.follows
        else Evidence(result, text, (), None)
    )


def read_cell(
    campaign: Campaign, review: int, layer: int, watermark: int
) -> tuple[Evidence | None, list[Span]]:
    """The review, and where it holds this entry of the pool, whether or not that is its mark."""
    evidence, scheme = read_review(campaign, review), campaign.schemes[layer]
    assert isinstance(scheme, PoolScheme)
    if evidence is None:
        return None, []
    if (text := read_text(campaign, review)) != evidence.text:
        evidence = Evidence(evidence.result, text, (), None)
    return evidence, scheme.spans(text, scheme.watermark(watermark))


@dataclass(frozen=True)
class Scores:
    """The tested reviews of a scored layer, run by run."""

    review_ids: Ints
    p_values: Floats
    thresholds: Floats
    flagged: Bools
    held: Bools


def read_scores(campaign: Campaign, layer: int) -> Scores:
    verdicts = read_scored_verdicts(campaign, shown_book(campaign), layer)
    statuses = hit_statuses(campaign, verdicts)
    found = [statuses.get(each.part_id) if each.is_hit else None for each in verdicts]
    return Scores(
        ints([each.part_id for each in verdicts]),
        np.array([each.p_value for each in verdicts], np.float64),
        np.array([each.threshold for each in verdicts], np.float64),
        np.array([status is Status.FLAGGED for status in found], np.bool_),
        np.array([status is Status.HELD for status in found], np.bool_),
    )
