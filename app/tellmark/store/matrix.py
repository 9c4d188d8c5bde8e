"""X, its candidates and what was tested of it, as arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellmark.model.statuses import Book, Status
from tellmark.store.campaign import Campaign
from tellmark.store.reviews import IS_TESTABLE

Column = NDArray[np.int64]
_STATUS_NUMBER = (
    f"CASE status {' '.join(f'WHEN {s.value!r} THEN {n}' for n, s in enumerate(Status))} END"
)


class CandidateColumns(NamedTuple):
    """Every candidate that may be tested, by part and then by mark. It holds no watermark."""

    parts: Column
    marks: Column
    reviews: Column
    contested: Column
    """The mark is shared, or may be someone else's."""
    statuses: Column
    """Positions in `Status`, as `rows_with` reads them."""
    runs: Column
    """The run that gave each its status, or 0."""

    def rows_with(self, status: Status) -> NDArray[np.bool_]:
        return np.equal(self.statuses, list(Status).index(status))


class EntryColumns(NamedTuple):
    """X by part, then by watermark."""

    parts: Column
    watermarks: Column
    instructed: Column
    literal: Column


def _columns(campaign: Campaign, width: int, query: str, *values: object) -> Column:
    return np.fromiter(campaign._db.execute(query, values), dtype=(np.int64, width)).T


def read_candidate_columns(
    campaign: Campaign, book: Book, layer: int, *, settled: bool = True
) -> CandidateColumns:
    """Without `settled`, it leaves out those that have a final verdict and no entry in X."""
    unsettled = (
        f"(status IS NULL OR status IN ('{Status.WAITING}', '{Status.SET_ASIDE}')"
        " OR +c.part_id IN (SELECT part_id FROM entries WHERE layer = ?3))"
    )
    query = (
        "SELECT c.part_id, c.mark_id, coalesce(follows, parts.id), shared OR doubt IS NOT NULL,"
        f" coalesce({_STATUS_NUMBER}, ?1), coalesce(run_id, 0) FROM candidates AS c"
        " LEFT JOIN verdicts AS v ON (book, v.part_id, v.mark_id, layer) = (?2, c.part_id, c.mark_id, ?3)"
        " CROSS JOIN parts ON parts.id = c.part_id CROSS JOIN marks ON marks.id = c.mark_id"
        f" WHERE {settled or unsettled} AND {IS_TESTABLE} ORDER BY 1, 2"
    )
    waiting = list(Status).index(Status.WAITING)
    return CandidateColumns(*_columns(campaign, 6, query, waiting, book, layer))


def read_entries(campaign: Campaign, layer: int) -> EntryColumns:
    query = (
        "SELECT part_id, watermark, instructed, literal FROM entries WHERE layer = ? ORDER BY 1, 2"
    )
    return EntryColumns(*_columns(campaign, 4, query, layer))


def read_tested_entries(campaign: Campaign, book: Book, layer: int) -> Column:
    """Three rows: the parts, the marks and the watermarks."""
    query = "SELECT part_id, mark_id, watermark FROM tested_entries WHERE book = ? AND layer = ?"
    return _columns(campaign, 3, query, book, layer)
