"""Where the rows and columns of X fall in the picture, and which of its pixels are lit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tellmark.detection.matrix import Floats, Ints, ints
from tellmark.steps.views.matrix_view import MatrixView

LARGEST_CELL = 26
_DOT = 4
"""Cells smaller than this many pixels share a dot."""
_GAP_FROM = 7


def fitted_cells(bounds: Sequence[int], length: float) -> Floats:
    """A cell size for each group. A small group gets more than its share, or it would vanish."""
    counts = np.diff(bounds)
    weights = np.sqrt(np.maximum(counts, counts.max() / 10)) * (counts > 0)
    cells = np.full(len(counts), float(LARGEST_CELL))
    for group in np.argsort(counts):
        if counts[group]:
            share = max(length, 1) * weights[group] / weights.sum()
            cells[group] = min(LARGEST_CELL, share / counts[group])
            length -= cells[group] * counts[group]
            weights[group] = 0
    return cells


class Axis:
    """Rows or columns, in groups that each have a cell size. Pixels count from the plot's edge."""

    def __init__(self, bounds: Sequence[int], cells: Floats, room: int) -> None:
        self.bounds, self.cells = bounds, cells
        self._edges = np.concatenate(([0], np.cumsum(np.diff(bounds) * cells)))
        self.extent = round(self._edges[-1])
        self.length = max(1, min(room, self.extent))
        self.scroll = 0

    def pixels(self, indices: Floats | Ints) -> Floats:
        return np.interp(indices, self.bounds, self._edges) - self.scroll

    def pixel(self, index: float) -> float:
        return float(self.pixels(np.array([index]))[0])

    def index(self, pixel: float) -> float:
        return float(np.interp(pixel + self.scroll, self._edges, self.bounds))

    def between(self, first_pixel: float, last_pixel: float) -> range:
        end = min(int(self.index(last_pixel)) + 1, self.bounds[-1])
        return range(min(int(self.index(first_pixel)), end - 1), end)

    def roomy(self, size: float) -> list[int]:
        """The visible rows or columns that are at least this large."""
        seen = self.between(0, self.length - 1)
        return [
            index
            for first, end, cell in zip(self.bounds, self.bounds[1:], self.cells, strict=False)
            if cell >= size
            for index in range(max(first, seen.start), min(end, seen.stop))
        ]

    def dots(self) -> tuple[range, Ints, Ints]:
        """The visible indices, the dot of each, and the dot of each pixel. Dot 0 is a gap."""
        seen = self.between(0, self.length)
        edges = self.pixels(np.arange(seen.start, seen.stop + 1))
        is_large = np.diff(edges) >= _DOT
        opens_dot = np.diff((edges[:-1] + self.scroll) // _DOT, prepend=-1) > 0
        # A dot never spans two groups, so nothing discarded shows among the kept.
        opens_dot |= is_large | np.isin(np.arange(seen.start, seen.stop), self.bounds)
        dot_of_index = ints(np.cumsum(opens_dot))
        centres = np.arange(self.length) + 0.5
        under = np.clip(np.searchsorted(edges, centres) - 1, 0, len(seen) - 1)
        is_gap = (np.diff(edges)[under] >= _GAP_FROM) & (centres - edges[under] <= 1)
        return seen, dot_of_index, np.where(is_gap, 0, dot_of_index[under])


def lit_pixels(view: MatrixView, down: Axis, across: Axis) -> NDArray[np.uint8]:
    """The `Entry` at each pixel of the plot, or 0. Only the visible rows' entries are read."""
    rows, dot_of_row, dot_of_y = down.dots()
    columns, dot_of_column, dot_of_x = across.dots()
    height, width = int(dot_of_row[-1]) + 1, int(dot_of_column[-1]) + 1
    column_dots = np.zeros(view.shape[1], np.int64)
    column_dots[columns.start : columns.stop] = dot_of_column
    seen = view.entries_in(rows.start, rows.stop)
    places = (dot_of_row * width)[view.rows[seen] - rows.start] + column_dots[view.columns[seen]]
    dots = np.zeros(height * width, np.uint8)
    np.maximum.at(dots, places, view.entries[seen])
    grid = dots.reshape(height, width)
    grid[:, 0] = 0  # the columns out of sight went here
    return np.ascontiguousarray(grid[dot_of_y][:, dot_of_x])


def entry_near(view: MatrixView, down: Axis, across: Axis, x: float, y: float) -> int | None:
    """The entry under this pixel or close by; of several in one dot, the one that shows."""
    if not (0 <= x <= across.length and 0 <= y <= down.length):
        return None
    exact = view.entry_at(int(down.index(y)), int(across.index(x)))
    rows, columns = down.between(y - _DOT, y + _DOT), across.between(x - _DOT, x + _DOT)
    if exact is not None and len(rows) <= 2 and len(columns) <= 2:
        return exact
    seen = view.entries_in(rows.start, rows.stop)
    held = view.columns[seen]
    near = seen.start + np.flatnonzero((held >= columns.start) & (held < columns.stop))
    if not len(near):
        return None
    near = near[view.entries[near] == view.entries[near].max()]
    off_x, off_y = across.pixels(view.columns[near] + 0.5), down.pixels(view.rows[near] + 0.5)
    return int(near[np.hypot(off_x - x, off_y - y).argmin()])
