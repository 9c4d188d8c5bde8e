"""Tests one layer of a pool scheme: where X meets the marks."""

import numpy as np

from tellmark.detection.consulting import NO_MARK, consult
from tellmark.detection.matrix import Bools
from tellmark.model.ledger import Spending
from tellmark.model.reviews import Verdict
from tellmark.model.statuses import Status
from tellmark.schemes.base import PoolScheme
from tellmark.steps.detect.choosing import choose
from tellmark.steps.detect.hold_rules import HitJudge
from tellmark.steps.detect.ledger import OpenRun
from tellmark.store import ledger
from tellmark.store.marks import read_watermarks


def test_pool(run: OpenRun, layer: int) -> Spending:
    campaign, book = run.campaign, run.request.book
    scheme = campaign.schemes[layer]
    assert isinstance(scheme, PoolScheme)
    run.progress("Choosing what to test", 0, 0)
    chosen = choose(campaign, layer, run.request)
    matrix, row_count = chosen.matrix, len(chosen.parts)
    if not row_count:
        return Spending(0, 0, 0.0)

    run.progress("Testing", 0, 0)
    consulted = np.unique(matrix.reviews[chosen.choice.order])
    drawn = read_watermarks(campaign, chosen.marks[consulted].tolist(), layer)
    marks = np.full(row_count, NO_MARK)
    marks[consulted] = [scheme.index(drawn[mark]) for mark in chosen.marks[consulted].tolist()]
    outcome = consult(matrix, chosen.choice, marks)

    # No progress from here on: a count of hits, then Cancel, would be a test that nobody paid for.
    def candidates(rows: Bools) -> list[tuple[int, int]]:
        return list(zip(chosen.parts[rows].tolist(), chosen.marks[rows].tolist(), strict=True))

    every_row = np.arange(row_count)
    hit = np.isin(every_row, outcome.hits)
    unfinished = np.isin(every_row, matrix.reviews[~outcome.tested]) & ~hit
    discarded = np.isin(every_row, outcome.discarded_reviews)
    ledger.record_not_found(campaign, book, layer, run.number, candidates(~hit & ~unfinished))
    for in_i in (False, True):
        aside = (
            Verdict(*each, layer, run.number, Status.SET_ASIDE)
            for each in candidates(unfinished & (discarded == in_i))
        )
        ledger.record_verdicts(campaign, book, aside, discarded=in_i)
    judge = HitJudge(run, layer)
    ledger.record_verdicts(campaign, book, [judge.verdict(*each) for each in candidates(hit)])

    tested = matrix.only(outcome.tested)
    cells = (chosen.parts[tested.reviews], tested.watermarks, chosen.marks[tested.reviews])
    ledger.record_tested_entries(campaign, book, layer, np.stack(cells, axis=1).tolist())
    considered = np.unique(matrix.watermarks).tolist()
    ledger.change_discarded_watermarks(
        campaign, book, layer, considered, outcome.discarded_watermarks.tolist()
    )
    run.notes.append(chosen.choice.note)
    return Spending(
        row_count, outcome.cost, outcome.cost / scheme.size, outcome.refunded / scheme.size
    )
