"""A shape for each kind of entry, since colour alone must not tell them apart."""

import numpy as np
from numpy.typing import NDArray

from tellmark.detection.matrix import Bools, Floats, Ints
from tellmark.steps.views.matrix_view import Entry

_SMALLEST = 3
"""A dot of fewer pixels across is filled."""


def shaped(pixels: NDArray[np.uint8], dot_of_y: Ints, dot_of_x: Ints) -> NDArray[np.uint8]:
    """Each dot of `pixels` is filled with its `Entry`. This blanks what lies outside its shape."""
    ys, xs = np.nonzero(pixels)
    (y, height), (x, width) = _within(dot_of_y, ys), _within(dot_of_x, xs)
    pixels[ys, xs] *= _covers(pixels[ys, xs], x, y) | (np.minimum(height, width) < _SMALLEST)
    return pixels


def _within(dot_of_pixel: Ints, pixels: Ints) -> tuple[Floats, Ints]:
    """Where each of these pixels lies in its dot, from -1 to 1, and the dot's size."""
    starts = np.flatnonzero(np.diff(dot_of_pixel, prepend=-1))
    run = np.searchsorted(starts, pixels, "right") - 1
    sizes = np.diff(starts, append=len(dot_of_pixel))[run]
    return (2 * (pixels - starts[run]) + 1) / sizes - 1, sizes


def _covers(entries: NDArray[np.uint8], x: Floats, y: Floats) -> Bools:
    wide, high = np.abs(x), np.abs(y)
    shapes: dict[Entry, Bools] = {
        Entry.FLAGGED: wide <= 1,  # a full square
        Entry.HELD: 2 * wide <= y + 1.25,  # a triangle
        Entry.INNOCENT: np.hypot(x, y) <= 0.75,  # a disc
        Entry.PLANNED: np.minimum(wide, high) <= 0.3,  # a plus
        Entry.UNTESTED: np.maximum(wide, high) >= 0.6,  # a frame
    }
    return np.select([entries == entry for entry in shapes], list(shapes.values()), False)
