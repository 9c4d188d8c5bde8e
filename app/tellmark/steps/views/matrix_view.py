"""X as a person is shown it: what was tested, or what the next test would do.

The only marks read here are those that a test has already found.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tellmark.detection.consulting import foresee
from tellmark.detection.matrix import Bools, Ints, ints
from tellmark.model.statuses import Book, Status
from tellmark.schemes.base import PoolScheme
from tellmark.steps.detect.choosing import Rows, choose, read_rows
from tellmark.steps.detect.ledger import Request, shown_book
from tellmark.steps.detect.results import hit_statuses
from tellmark.steps.views.listing import Texts
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import read_discarded_parts, read_discarded_watermarks, read_hits
from tellmark.store.marks import read_watermarks
from tellmark.store.results import count_testable_parts, read_facts


class Entry(IntEnum):
    """What became of an entry. Where several share a dot of the picture, the highest shows."""

    UNTESTED = 1
    PLANNED = 2
    INNOCENT = 3
    FLAGGED = 4
    HELD = 5


@dataclass(frozen=True)
class MatrixView:
    """Without empty rows and columns. I is the last rows, and J the last columns."""

    layer: int
    book: Book
    preview: Request | None
    rows: Ints
    """For each entry, as are `columns` and `entries`; sorted by row, then column."""
    columns: Ints
    entries: NDArray[np.uint8]
    review_ids: Ints
    manuscripts: Texts
    reviewers: Texts
    found_rows: int
    """The first rows: the flagged and held reviews."""
    kept_rows: int
    watermark_ids: Ints
    watermarks: Texts
    holders: Ints
    """For each column, how many reviews hold it."""
    kept_columns: int
    empty_rows: int
    empty_columns: int
    note: str

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.review_ids), len(self.watermark_ids)

    def entries_in(self, first_row: int, end_row: int) -> slice:
        return slice(*np.searchsorted(self.rows, (first_row, end_row)).tolist())

    def entry_at(self, row: int, column: int) -> int | None:
        within = self.entries_in(row, row + 1)
        at = within.start + int(np.searchsorted(self.columns[within], column))
        return at if at < within.stop and self.columns[at] == column else None

    def review_name(self, row: int) -> str:
        return " · ".join(filter(None, (self.manuscripts[row], self.reviewers[row])))


@dataclass
class _Fates:
    entries: NDArray[np.uint8]
    discarded_reviews: Ints
    """Review ids."""
    discarded_watermarks: Ints
    note: str = ""


def read_matrix(campaign: Campaign, layer: int, preview: Request | None = None) -> MatrixView:
    """With `preview`, as that test would leave it if it found nothing. Looking spends nothing."""
    if preview:
        preview.checked_alpha(campaign)
    book = preview.book if preview else shown_book(campaign)
    with campaign.snapshot():
        rows = read_rows(campaign, layer, book, settled=False)
        fates = _recorded(campaign, layer, book, rows)
        holders = np.unique(rows.candidates.parts[rows.matrix.reviews]).tolist()
        names = [facts[:3] for facts in read_facts(campaign, holders)]
        testable = count_testable_parts(campaign)
    if preview:
        _foresee(campaign, layer, preview, rows, fates)
    return _arrange(campaign, layer, rows, fates, names, testable, book, preview)


def _pool(campaign: Campaign, layer: int) -> PoolScheme:
    scheme = campaign.schemes[layer]
    assert isinstance(scheme, PoolScheme)
    return scheme


def _recorded(campaign: Campaign, layer: int, book: Book, rows: Rows) -> _Fates:
    matrix, scheme, candidates = rows.matrix, _pool(campaign, layer), rows.candidates
    entries = np.where(rows.tested, Entry.INNOCENT, Entry.UNTESTED).astype(np.uint8)
    hits = [hit for hit in read_hits(campaign, book) if hit.layer == layer]
    statuses = hit_statuses(campaign, hits)
    watermarks = read_watermarks(campaign, [hit.mark_id for hit in hits], layer)
    parts = candidates.parts[matrix.reviews]
    for hit in hits:
        its = np.arange(*np.searchsorted(parts, (hit.part_id, hit.part_id + 1)))
        own = its[matrix.watermarks[its] == scheme.index(watermarks[hit.mark_id])]
        entries[own] = Entry.FLAGGED if statuses[hit.part_id] is Status.FLAGGED else Entry.HELD
    in_i, in_j = (
        ints([each for its_layer, each in read(campaign, book) if its_layer == layer])
        for read in (read_discarded_parts, read_discarded_watermarks)
    )
    return _Fates(entries, in_i, in_j)


def _foresee(campaign: Campaign, layer: int, request: Request, rows: Rows, fates: _Fates) -> None:
    """Lays the next run over the record, as `testing` would."""
    chosen = choose(campaign, layer, request)
    outcome = foresee(chosen.matrix, chosen.choice)
    planned = chosen.matrix.only(outcome.tested)
    watermarks = np.union1d(rows.matrix.watermarks, planned.watermarks)

    def cells(review_ids: Ints, held: Ints) -> Ints:
        return review_ids * len(watermarks) + ints(np.searchsorted(watermarks, held))

    is_planned = np.isin(
        cells(rows.candidates.parts[rows.matrix.reviews], rows.matrix.watermarks),
        cells(chosen.parts[planned.reviews], planned.watermarks),
    )
    fates.entries[is_planned] = Entry.PLANNED
    fates.discarded_reviews = np.union1d(
        np.setdiff1d(fates.discarded_reviews, chosen.parts),
        chosen.parts[outcome.discarded_reviews],
    )
    fates.discarded_watermarks = np.union1d(
        np.setdiff1d(fates.discarded_watermarks, chosen.matrix.watermarks),
        outcome.discarded_watermarks,
    )
    fates.note = chosen.choice.note


def _places(*keys: Ints | Bools) -> tuple[Ints, Ints]:
    """The order that sorts by these keys, the first ruling, and each item's place in it."""
    order = np.lexsort(keys[::-1])
    return order, np.argsort(order)


def _arrange(
    campaign: Campaign,
    layer: int,
    rows: Rows,
    fates: _Fates,
    names: list[tuple[int, str, str]],
    testable: int,
    book: Book,
    preview: Request | None,
) -> MatrixView:
    """Finds come first and form a diagonal; the other columns go from common to rare."""
    # A part that could carry several marks has one row, which shows the least that was tested.
    cells = np.stack((rows.candidates.parts[rows.matrix.reviews], rows.matrix.watermarks))
    order = np.lexsort((fates.entries, *cells))
    shown = np.zeros(len(order), np.bool_)
    shown[order] = np.any(np.diff(cells[:, order], axis=1, prepend=-1), axis=0)
    fates = replace(fates, entries=fates.entries[shown])
    matrix, scheme = rows.matrix.only(shown), _pool(campaign, layer)
    review_ids, row_of = np.unique(cells[0, shown], return_inverse=True)
    watermarks, column_of = matrix.columns()
    is_find = fates.entries >= Entry.FLAGGED
    in_i = np.isin(review_ids, fates.discarded_reviews)
    in_j = np.isin(watermarks, fates.discarded_watermarks)
    found_row = np.isin(np.arange(len(review_ids)), row_of[is_find]) & ~in_i
    found_as = np.zeros(len(watermarks), np.int64)
    np.maximum.at(found_as, column_of[is_find], fates.entries[is_find])
    holders = np.bincount(column_of, minlength=len(watermarks))

    column_order, column_place = _places(in_j, -found_as, -holders)
    columns = column_place[column_of]
    anchor = np.zeros(len(review_ids), np.int64)
    np.maximum.at(anchor, row_of, columns)
    anchor[row_of[is_find]] = columns[is_find]
    row_order, row_place = _places(in_i, ~found_row, anchor)
    entry_order = np.lexsort((columns, row_place[row_of]))

    named = {review: ids for review, *ids in names}
    ids = [named[review] for review in review_ids[row_order].tolist()]
    return MatrixView(
        layer=layer,
        book=book,
        preview=preview,
        rows=row_place[row_of][entry_order],
        columns=columns[entry_order],
        entries=fates.entries[entry_order],
        review_ids=review_ids[row_order],
        manuscripts=Texts.of(manuscript for manuscript, _ in ids),
        reviewers=Texts.of(reviewer for _, reviewer in ids),
        found_rows=int(found_row.sum()),
        kept_rows=int((~in_i).sum()),
        watermark_ids=watermarks[column_order],
        watermarks=Texts.of(map(scheme.watermark, watermarks[column_order].tolist())),
        holders=holders[column_order],
        kept_columns=int((~in_j).sum()),
        empty_rows=testable - len(review_ids),
        empty_columns=scheme.size - len(watermarks),
        note=fates.note,
    )
