"""Everything that a run decides before it consults a mark. Nothing here reads a watermark drawn."""

from dataclasses import dataclass

import numpy as np

from tellmark.campaign.detect.ledger import Request, spending
from tellmark.campaign.policy import is_permitted
from tellmark.campaign.store import Campaign
from tellmark.detection.matrix import Bools, Budget, Choice, Ints, Matrix, entries_allowed, ints
from tellmark.detection.methods import METHODS
from tellmark.detection.recycle import ordinariness
from tellmark.schemes.base import PoolScheme

TESTABLE = (
    f"mark_id IS NOT NULL AND follows IS NULL AND untestable = '' AND NOT {is_permitted('reviews')}"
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
    cursor = db.execute(
        f"SELECT reviews.id, shared, coalesce({where}, 0) FROM reviews JOIN marks ON marks.id = mark_id"
        " LEFT JOIN verdicts ON book = ? AND review_id = reviews.id AND layer = ?"
        f" WHERE {TESTABLE} ORDER BY reviews.id",
        (*values, book, layer),
    )
    every_id, shared, wanted = np.fromiter(cursor, dtype=(np.int64, 3)).T
    cursor = db.execute(
        "SELECT review_id, watermark, instructed, literal, tested & ? FROM entries WHERE layer = ?",
        (book, layer),
    )
    entries = np.fromiter(cursor, dtype=(np.int64, 5))
    reviews, watermarks, instructed, literal, tested = entries[np.isin(entries[:, 0], every_id)].T
    rows = ints(np.searchsorted(every_id, reviews))
    distinct, position = np.unique(watermarks, return_inverse=True)
    families = ints([scheme.family(index) for index in distinct.tolist()])[position]
    commonness = np.array([scheme.commonness(index) for index in distinct.tolist()])[position]
    ordinary = ordinariness(rows, instructed > 0, families, commonness, shared[rows] > 0)
    review_ids, kept = every_id[wanted > 0], wanted[rows] > 0
    rows = ints(np.searchsorted(review_ids, reviews))
    matrix = Matrix(
        scheme.size, rows, watermarks, instructed > 0, literal > 0, ordinary, len(review_ids)
    )
    return Rows(review_ids, matrix.only(kept), tested[kept] > 0)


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
