"""Everything that a run decides before it consults a mark. Nothing here reads a watermark drawn."""

from dataclasses import dataclass

import numpy as np

from tellmark.campaign.ledger import Request, spending
from tellmark.campaign.store import Campaign
from tellmark.detection.matrix import Bools, Budget, Choice, Ints, Matrix, entries_allowed, ints
from tellmark.detection.methods import METHODS
from tellmark.schemes.base import PoolScheme

TESTABLE = (
    "mark_id IS NOT NULL AND follows IS NULL AND untestable = '' AND NOT reviews.permitted"
    " AND reviews.reviewer_key NOT IN (SELECT reviewer_key FROM permitted)"
)
"""SQL over reviews."""


@dataclass(frozen=True)
class Rows:
    review_ids: Ints
    """The review in each row, ascending."""
    matrix: Matrix
    tested: Bools
    """For each entry: it has met the marks already, and so is paid for."""


@dataclass(frozen=True)
class Chosen:
    review_ids: Ints
    matrix: Matrix
    """The open reviews' untested entries."""
    budget: Budget
    choice: Choice


def read_rows(campaign: Campaign, layer: int, book: int, where: str = "1", *values: object) -> Rows:
    """X for the testable reviews. `where` is SQL over reviews and their verdicts in this book."""
    scheme, db = campaign.schemes[layer], campaign.db
    assert isinstance(scheme, PoolScheme)
    review_ids, shared = (
        ints(
            db.execute(
                "SELECT reviews.id, shared FROM reviews JOIN marks ON marks.id = mark_id"
                " LEFT JOIN verdicts ON book = ? AND review_id = reviews.id AND layer = ?"
                f" WHERE {TESTABLE} AND ({where}) ORDER BY reviews.id",
                (book, layer, *values),
            ).fetchall()
        )
        .reshape(-1, 2)
        .T
    )
    cursor = db.execute(
        "SELECT review_id, watermark, instructed, literal, tested & ? FROM entries"
        " WHERE layer = ? AND review_id >= ?",
        (book, layer, int(review_ids[0]) if len(review_ids) else 2**62),
    )
    entries = np.fromiter(cursor, dtype=(np.int64, 5))
    reviews, watermarks, instructed, literal, tested = entries[np.isin(entries[:, 0], review_ids)].T
    distinct, position = np.unique(watermarks, return_inverse=True)
    matrix = Matrix(
        scheme.size,
        ints(np.searchsorted(review_ids, reviews)),
        watermarks,
        instructed > 0,
        literal > 0,
        ints([scheme.family(index) for index in distinct.tolist()])[position],
        np.array([scheme.commonness(index) for index in distinct.tolist()])[position],
        shared > 0,
    )
    return Rows(review_ids, matrix, tested > 0)


def choose(campaign: Campaign, layer: int, request: Request) -> Chosen:
    """What the next run will test in a pool layer. It is the same in a preview and in the run.

    A review is open if it is new, or was set aside under other settings. So the same file again
    spends nothing, and an old review does not take half of the budget every week.
    """
    alpha, book = request.checked_alpha(campaign), request.book
    rows = read_rows(
        campaign,
        layer,
        book,
        "status IS NULL OR status = 'set_aside' AND (? OR run_id NOT IN"
        " (SELECT id FROM runs WHERE method = ? AND alpha = ? AND rho IS ? AND omega IS ?))",
        *(request.again, request.method, alpha, request.rho, request.omega),
    )
    matrix = rows.matrix.only(~rows.tested)
    total = entries_allowed(alpha, matrix.pool_size) // len(campaign.schemes)
    budget = Budget(total, max(0, total - spending(campaign, book, layer).entries))
    (runs,) = campaign.db.execute("SELECT count(*) FROM runs").fetchone()
    rng = np.random.default_rng([campaign.recall("seed"), runs, layer])
    choice = METHODS[request.method].choose(matrix, budget, request.limits, rng)
    return Chosen(rows.review_ids, matrix, budget, choice)
