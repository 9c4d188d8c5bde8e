"""The test step: consults the marks, and records what that cost, in one transaction."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tellmark.campaign.choosing import TESTABLE, choose
from tellmark.campaign.importing import rejoin
from tellmark.campaign.ledger import GUARANTEED, Request, Spending, spending
from tellmark.campaign.marks import instruction
from tellmark.campaign.store import Campaign
from tellmark.detection.consulting import NO_MARK, consult
from tellmark.detection.holm import Stepped, allowance, seated_holm
from tellmark.progress import Progress, silent
from tellmark.schemes.base import PoolScheme, Score, ScoredScheme
from tellmark.text import now

_CHUNK = 2_000
_NOT_REACHED = (
    "The budget ran out before this review was tested. This says nothing of its own mark."
)
_BUDGET_GONE = (
    "The error budget is used up, so further reviews that hold a pool entry will be set aside; "
    "start a new campaign for new manuscripts."
)


@dataclass
class _Run:
    campaign: Campaign
    request: Request
    alpha: float
    number: int
    progress: Progress
    notes: list[str] = field(default_factory=list)


def run_test(
    campaign: Campaign, request: Request | None = None, progress: Progress = silent
) -> None:
    """Tests the reviews that are waiting. With none waiting it records and spends nothing."""
    request = request or Request()
    with campaign.writing() as db:
        alpha = request.checked_alpha(campaign)
        rejoin(campaign)
        (last,) = db.execute("SELECT coalesce(max(id), 0) FROM runs").fetchone()
        run = _Run(campaign, request, alpha, last + 1, progress)
        costs = [
            (_test_pool if isinstance(scheme, PoolScheme) else _test_scored)(run, layer)
            for layer, scheme in enumerate(campaign.schemes)
        ]
        campaign.remember("method", request.method)
        if any(cost.reviews for cost in costs):
            settings = (request.book, request.method, alpha, request.rho, request.omega)
            db.execute(
                "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (run.number, *settings, " ".join(filter(None, run.notes)), now()),
            )
            db.executemany(
                "INSERT INTO ledger VALUES (?, ?, ?, ?, ?)",
                (
                    (run.number, n, cost.reviews, cost.entries, cost.alpha)
                    for n, cost in enumerate(costs)
                ),
            )


def _test_pool(run: _Run, layer: int) -> Spending:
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
        marks[row] = scheme.index(_watermarks(campaign, int(review_ids[row]))[layer])
    outcome = consult(matrix, chosen.choice, marks)

    statuses = np.full(len(review_ids), "not_found", dtype=object)
    statuses[matrix.reviews[~outcome.tested]] = "set_aside"
    for done, row in enumerate(outcome.hits.tolist()):
        run.progress("Reading the reviews that carry their mark", done, len(outcome.hits))
        statuses[row] = _flag_or_hold(campaign, layer, int(review_ids[row]))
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


def _test_scored(run: _Run, layer: int) -> Spending:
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
            status = _flag_or_hold(campaign, layer, review) if hit else "not_found"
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


def read_text(campaign: Campaign, review: int) -> str:
    (text,) = campaign.db.execute(
        "SELECT text FROM texts WHERE review_id = ?", (review,)
    ).fetchone()
    return str(text)


def _watermarks(campaign: Campaign, review: int) -> tuple[str, ...]:
    (watermarks,) = campaign.db.execute(
        "SELECT watermarks FROM reviews JOIN marks ON marks.id = mark_id WHERE reviews.id = ?",
        (review,),
    ).fetchone()
    return tuple(watermarks.split("\n"))


def _flag_or_hold(campaign: Campaign, layer: int, review: int) -> str:
    watermarks, settings = _watermarks(campaign, review), campaign.settings
    (mark,) = campaign.db.execute("SELECT mark_id FROM reviews WHERE id = ?", (review,)).fetchone()
    hidden = campaign.db.execute(
        "SELECT DISTINCT json_extract(value, '$.text') FROM copies, json_each(lines) WHERE mark_id = ?",
        (mark,),
    )
    instructions = [text for (text,) in hidden] or [
        instruction(campaign.schemes, settings, watermarks, mark)
    ]
    reported = campaign.schemes[layer].reported(
        read_text(campaign, review), watermarks[layer], instructions
    )
    return "held" if reported else "flagged"
