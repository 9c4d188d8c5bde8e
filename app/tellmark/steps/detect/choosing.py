"""Everything that a run decides before it consults a mark. Nothing here reads a watermark drawn.

A row of X is a candidate: one part of a review, against one mark that it could carry.
"""

from dataclasses import dataclass, replace

import numpy as np

from tellmark.detection.matrix import Bools, Budget, Choice, Ints, Matrix, ints
from tellmark.detection.methods import METHODS
from tellmark.detection.recycle import ordinariness
from tellmark.model.statuses import Book, Status
from tellmark.schemes.base import PoolScheme
from tellmark.steps.detect.ledger import Request, pool_budget
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import read_runs
from tellmark.store.matrix import (
    CandidateColumns,
    read_candidate_columns,
    read_entries,
    read_tested_entries,
)
from tellmark.store.meta import campaign_seed


@dataclass(frozen=True)
class Rows:
    candidates: CandidateColumns
    matrix: Matrix
    tested: Bools
    """For each entry: it has met the mark already, and so is paid for."""
    deputies: Ints
    """For each entry, the one that is tested for it: itself, or its like in another part."""


@dataclass(frozen=True)
class Chosen:
    parts: Ints
    marks: Ints
    """With `parts`, the candidate in each row."""
    matrix: Matrix
    """The open candidates' untested entries."""
    budget: Budget
    choice: Choice


def read_rows(campaign: Campaign, layer: int, book: Book, *, settled: bool = True) -> Rows:
    """X for every candidate that may be tested. Without `settled`, finished empty rows are left out."""
    scheme = campaign.schemes[layer]
    assert isinstance(scheme, PoolScheme)
    candidates = read_candidate_columns(campaign, book, layer, settled=settled)
    stored = read_entries(campaign, layer)
    first, end = (
        np.searchsorted(stored.parts, candidates.parts, side) for side in ("left", "right")
    )
    counts = end - first
    rows = np.repeat(np.arange(len(counts)), counts)
    at = np.arange(len(rows)) + (first - (np.cumsum(counts) - counts))[rows]
    watermarks, instructed = stored.watermarks[at], stored.instructed[at] > 0

    distinct, position = np.unique(watermarks, return_inverse=True)
    families = ints([scheme.family(index) for index in distinct.tolist()])[position]
    commonness = np.array([scheme.commonness(index) for index in distinct.tolist()])[position]
    # A text that may carry someone else's mark must not move another entry in the order.
    contested = np.isin(candidates.parts, candidates.parts[candidates.contested > 0])
    ordinary = ordinariness(rows, instructed, families, commonness, contested[rows])
    literal = stored.literal[at] > 0
    matrix = Matrix(scheme.size, rows, watermarks, instructed, literal, ordinary, len(counts))

    cells = np.stack((candidates.parts[rows], candidates.marks[rows], watermarks))
    paid = read_tested_entries(campaign, book, layer)
    labels = _labels(np.concatenate((cells, paid), axis=1))
    tested = np.isin(labels[: len(rows)], labels[len(rows) :])
    cells[0] = candidates.reviews[rows]
    deputies = _deputies(_labels(cells), tested, instructed)
    return Rows(candidates, matrix, tested[deputies], deputies)


def _labels(columns: Ints) -> Ints:
    """A number for each column, the same for columns that are alike."""
    order = np.lexsort(columns)
    starts = np.any(np.diff(columns[:, order], axis=1, prepend=-1), axis=0)
    labels = np.empty(len(order), np.int64)
    labels[order] = np.cumsum(starts) - 1
    return labels


def _deputies(labels: Ints, tested: Bools, instructed: Bools) -> Ints:
    """An entry that several parts of a review hold is paid for once, in its most telling form."""
    order = np.lexsort((~instructed, ~tested, labels))
    _, firsts = np.unique(labels[order], return_index=True)
    return ints(order[firsts][labels])


def choose(campaign: Campaign, layer: int, request: Request) -> Chosen:
    """What the next run will test in a pool layer. It is the same in a preview and in the run.

    A candidate is open if it is new, or was set aside under other settings. So the same file again
    spends nothing, and an old review does not take half of the budget every week.
    """
    alpha, book = request.checked_alpha(campaign), request.book
    rows, runs = read_rows(campaign, layer, book, settled=False), read_runs(campaign)
    candidates, whole = rows.candidates, rows.matrix
    settings = (request.method, alpha, request.rho, request.omega)
    alike = [run.number for run in runs if (run.method, run.alpha, run.rho, run.omega) == settings]
    retried = request.again | ~np.isin(candidates.runs, alike)
    is_open = (
        candidates.rows_with(Status.WAITING) | candidates.rows_with(Status.SET_ASIDE) & retried
    )
    # A new part also reopens an older one that was set aside with an entry that both hold.
    deputies = whole.reviews[rows.deputies[is_open[whole.reviews] & ~rows.tested]]
    is_open[deputies] |= candidates.rows_with(Status.SET_ASIDE)[deputies]
    wanted = is_open[whole.reviews] & ~rows.tested & (rows.deputies == np.arange(len(whole)))
    kept = whole.only(wanted)
    matrix = replace(
        kept, reviews=(np.cumsum(is_open) - 1)[kept.reviews], review_count=int(is_open.sum())
    )
    budget = pool_budget(campaign, book, layer, alpha)
    rng = np.random.default_rng([campaign_seed(campaign), len(runs), layer])
    choice = METHODS[request.method].choose(matrix, budget, request.limits, rng)
    return Chosen(candidates.parts[is_open], candidates.marks[is_open], matrix, budget, choice)
