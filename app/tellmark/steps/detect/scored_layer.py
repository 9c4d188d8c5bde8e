"""Tests one layer of a scored scheme: each text against each key that it could follow."""

import numpy as np

from tellmark.batches import in_batches
from tellmark.detection.holm import Stepped, allowance, holm, seated
from tellmark.model.ledger import Spending
from tellmark.model.reviews import Verdict
from tellmark.model.statuses import Book, Status
from tellmark.schemes.base import Score, ScoredScheme
from tellmark.steps.detect.hold_rules import HitJudge
from tellmark.steps.detect.ledger import OpenRun
from tellmark.store import ledger
from tellmark.store.marks import read_watermarks
from tellmark.store.matrix import read_candidate_columns
from tellmark.store.reviews import read_text

_CHUNK = 2_000


def test_scored(run: OpenRun, layer: int) -> Spending:
    campaign, book = run.campaign, run.request.book
    scheme = campaign.schemes[layer]
    assert isinstance(scheme, ScoredScheme)
    waiting = _open_candidates(run, layer)
    scores: list[Score] = []
    for chunk in in_batches(waiting, _CHUNK):
        run.progress("Scoring reviews", len(scores), len(waiting))
        keys = read_watermarks(campaign, [mark for _, mark in chunk], layer)
        texts = [read_text(campaign, part) for part, _ in chunk]
        scores += scheme.score(texts, [keys[mark] for _, mark in chunk])

    promising = [score for score in scores if score.promise and not score.unfit]
    stepped = _step(run, layer, scheme, promising, len(waiting))
    steps = zip(stepped.hits.tolist(), stepped.levels.tolist(), strict=True)
    judge, verdicts = HitJudge(run, layer), []
    for candidate, score in zip(waiting, scores, strict=True):
        tested = (*candidate, layer, run.number)
        if score.unfit:
            verdicts.append(Verdict(*tested, Status.UNTESTABLE, unfit=score.unfit))
            continue
        hit, level = next(steps) if score.promise else (False, scheme.smallest_p)
        figures = score.p_value, level, score.paper_score
        if hit:
            judged = judge.verdict(*candidate)
            verdicts.append(Verdict(*tested, judged.status, judged.hold, None, *figures))
        elif level < max(score.best_p, scheme.smallest_p):
            verdicts.append(Verdict(*tested, Status.SET_ASIDE))
        else:
            verdicts.append(Verdict(*tested, Status.NOT_FOUND, None, None, *figures))
    ledger.record_verdicts(campaign, book, verdicts)
    return Spending(len(waiting), 0, stepped.cost, stepped.refunded)


def _step(
    run: OpenRun, layer: int, scheme: ScoredScheme, scores: list[Score], offered: int
) -> Stepped:
    p_values = np.array([score.p_value for score in scores])
    share = run.alpha / len(run.campaign.schemes)
    if run.request.book is Book.SINGLE:
        return Stepped(p_values <= share, np.full(len(scores), share), share * len(scores), 0.0)
    before = ledger.read_spending(run.campaign, Book.GUARANTEED, layer)
    left = max(0.0, share - before.alpha)
    if scheme.grades is None:
        # The allowance depends on how many reviews came, and on nothing that they say.
        return holm(p_values, allowance(share, left, offered, before.reviews))
    promises = np.array([score.promise for score in scores])
    return seated(p_values, promises, scheme.grades, share, left, scheme.smallest_p)


def _open_candidates(run: OpenRun, layer: int) -> list[tuple[int, int]]:
    """The new ones, those set aside on request, and those that met only a smaller alpha."""
    rows = read_candidate_columns(run.campaign, run.request.book, layer)
    stricter = ledger.runs_stricter_than(run.campaign, run.alpha)
    aside = rows.rows_with(Status.SET_ASIDE)
    is_open = rows.rows_with(Status.WAITING) | aside & run.request.again
    is_open |= (aside | rows.rows_with(Status.NOT_FOUND)) & np.isin(rows.runs, stricter)
    return list(zip(rows.parts[is_open].tolist(), rows.marks[is_open].tolist(), strict=True))
