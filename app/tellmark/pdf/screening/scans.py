"""Tells a scan's recognised text, which lies on the printed words, from text planted on it."""

import numpy as np

from tellmark.pdf.screening.glyphs import Array, Glyphs
from tellmark.pdf.screening.pixels import Canvas, difference

_INK = 45  # grey levels between print and paper
_SCALE = 2.0
_ALONG = np.linspace(0.02, 0.98, 24)
_BODY = np.array([0.12, 0.22, 0.32, 0.42])  # heights above the baseline, in ems
_BETWEEN_LINES = np.array([-0.3, -0.2, 0.85, 0.95])
_NEAR_GAP = np.linspace(-0.35, 0.35, 15)
_WHOLE_PAGE = 60  # words


def recognised(glyphs: Glyphs, unseen: Array, canvas: Canvas) -> Array:
    """Which of the unseen glyphs spell out print that a picture or drawing shows."""
    found = np.zeros(glyphs.count, bool)
    for tile in canvas.tiles(np.flatnonzero(unseen & ~glyphs.space)):
        starts = np.flatnonzero(np.r_[True, np.diff(glyphs.word[tile]) != 0])
        first, last = tile[starts], tile[np.r_[starts[1:], len(tile)] - 1]
        inked, in_row, parted = _measure(glyphs, tile, first, last, canvas)
        line, font = glyphs.line[first], glyphs.font[first]
        in_layer = np.zeros(len(first), bool)
        for key in np.unique(font):
            own = font == key
            fits = parted[own].mean() > 0.7 or own.sum() >= _WHOLE_PAGE
            in_layer[own] = fits and inked[own].mean() > 0.7 and in_row[own].mean() > 0.6
        # A line in the layer's own font still needs print beneath it.
        words = np.bincount(line)
        on_print = np.bincount(line, inked) >= 0.5 * words
        ill_fitting = (words >= 6) & (np.bincount(line, parted & in_row) < 0.3 * words)
        if (parted & in_row)[in_layer].sum() > 0.8 * in_layer.sum():
            on_print &= ~ill_fitting
        found[tile] = np.isin(glyphs.word[tile], glyphs.word[first[in_layer & on_print[line]]])
    return found


def _measure(
    glyphs: Glyphs, tile: Array, first: Array, last: Array, canvas: Canvas
) -> tuple[Array, Array, Array]:
    """For each word: whether there is ink under it, in a row of its height, ending as it ends."""
    pad = float(np.median(glyphs.height[tile]))
    left, top, right, bottom = glyphs.box(tile)
    box = left - pad, top - pad, right + pad, bottom + pad
    picture = canvas.render(box, _SCALE, without=np.arange(glyphs.count))
    forward, size = glyphs.direction[first], glyphs.height[first, None]
    up = forward[:, ::-1] * (1, -1) * size
    start = glyphs.origin[first]
    end = glyphs.origin[last] + forward * glyphs.advance[last, None]

    def colours(baseline: Array, heights: Array) -> Array:
        return picture.at(baseline[:, :, None] + heights[:, None] * up[:, None, None])

    along = start[:, None] + _ALONG[:, None] * (end - start)[:, None]
    body, between = colours(along, _BODY), colours(along, _BETWEEN_LINES)
    paper = np.median(np.concatenate([body, between], axis=2), axis=(1, 2))[:, None, None]
    in_body = (difference(body, paper) > _INK).mean(axis=(1, 2))
    in_between = (difference(between, paper) > _INK).mean(axis=(1, 2))

    def has_gap(place: Array) -> Array:
        near = place[:, None] + _NEAR_GAP[:, None] * (forward * size)[:, None]
        blank = (difference(colours(near, _BODY), paper) <= _INK).all(axis=2)
        return np.asarray((blank[:, :-3] & blank[:, 1:-2] & blank[:, 2:-1] & blank[:, 3:]).any(1))

    inked = in_body > 0.08
    parted = has_gap(start - 0.1 * forward * size) & has_gap(end + 0.1 * forward * size)
    return inked, inked & (in_body > 1.5 * in_between), inked & parted
