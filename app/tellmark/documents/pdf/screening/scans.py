"""Tells a scan's recognised text, which lies on the printed words, from text planted on it."""

import numpy as np

from tellmark.documents.pdf.screening.glyphs import MAX_CROSSINGS, Array, Glyphs, split_where
from tellmark.documents.pdf.screening.pixels import Canvas, Picture, difference
from tellmark.documents.pdf.screening.spelling import likeness

_INK = 45  # grey levels between print and paper
_SCALE = 2.0
_ALONG = np.linspace(0.02, 0.98, 24)
_BODY = np.array([0.12, 0.22, 0.32, 0.42])  # heights above the baseline, in ems
_BETWEEN_LINES = np.array([-0.3, -0.2, 0.85, 0.95])
_NEAR_GAP = np.linspace(-0.35, 0.15, 11)
_FEW, _WHOLE_PAGE = 12, 60  # words
_ALIKE, _UNLIKE = 0.5, 0.3  # likeness to the print
_STRETCH, _FEWEST_LETTERS = 7, 24  # words, and the letters in them


def recognised(glyphs: Glyphs, unseen: Array, canvas: Canvas) -> tuple[Array, Array]:
    """Which of the unseen glyphs spell out print that a picture or drawing shows.

    And which of those lie on print that does not look like their words: misread, or swapped.
    """
    found, unmatched = np.zeros((2, glyphs.count), bool)
    for tile in canvas.tiles(np.flatnonzero(unseen & ~glyphs.space)):
        starts = np.flatnonzero(np.r_[True, np.diff(glyphs.word[tile]) != 0])
        first, last = tile[starts], tile[np.r_[starts[1:], len(tile)] - 1]
        picture = _without_text(glyphs, tile, canvas)
        inked, in_row, parted, paper = _measure(glyphs, first, last, picture)
        line, font = glyphs.line[first], glyphs.font[first]
        in_layer = np.zeros(len(first), bool)
        for key in np.unique(font):
            own = font == key
            in_layer[own] = _is_a_layer(inked[own], in_row[own], parted[own])
        # A line in the layer's own font still needs print beneath it, and print to itself.
        words = np.maximum(np.bincount(line), 1)
        fit = np.bincount(line, in_row & parted) / words
        on_print = np.bincount(line, inked) >= 0.5 * words
        if (fit[line[in_layer]] > 0.8).sum() > 0.7 * in_layer.sum():  # the recogniser is exact
            on_print &= (words < 4) | (fit >= 0.5)
        doubled = np.bincount(line, _on_other_words(glyphs, tile, line, fit)) > 0.5 * words
        if doubled.sum() < 0.25 * on_print.sum():  # more would be a page recognised twice
            on_print &= ~doubled
        fits = in_layer & on_print[line]
        letters = np.diff(np.r_[starts, len(tile)])
        if letters[inked].sum() >= _FEWEST_LETTERS:
            alike = likeness(glyphs, tile, starts, picture, paper)
            weight = np.where(np.isnan(alike) | (letters < 3), 0, letters)
            alike = np.nan_to_num(alike)
            total = np.bincount(line, weight)
            by_line = np.bincount(line, weight * alike) / np.maximum(total, 1)
            fits |= ((by_line > _ALIKE) & (total >= _FEWEST_LETTERS))[line]
            usual = (weight * alike)[fits].sum() / max(1, weight[fits].sum())
            unlike = fits.copy()
            if usual >= _ALIKE and weight[fits].sum() > 0.5 * letters[fits].sum():
                unlike[fits] = _unlike_stretches(alike[fits], weight[fits])
            unmatched[tile] = np.repeat(unlike, letters)
        found[tile] = np.repeat(fits, letters)
    return found, unmatched


def _unlike_stretches(alike: Array, weight: Array) -> Array:
    """Single words are misread, or fail to be found in the print, on every page."""

    def over_stretch(values: Array) -> Array:
        return np.convolve(values, np.ones(_STRETCH))[_STRETCH // 2 :][: len(values)]

    letters = over_stretch(weight)
    middle = (letters >= _FEWEST_LETTERS) & (over_stretch(weight * alike) < _UNLIKE * letters)
    return np.asarray(over_stretch(middle) > 0)


def _without_text(glyphs: Glyphs, tile: Array, canvas: Canvas) -> Picture:
    pad = float(np.median(glyphs.height[tile]))
    left, top, right, bottom = glyphs.box(tile)
    box = left - pad, top - pad, right + pad, bottom + pad
    return canvas.render(box, _SCALE, without=np.arange(glyphs.count))


def _is_a_layer(inked: Array, in_row: Array, parted: Array) -> bool:
    """The fewer words a font has, the better they must fit: a few can do so by chance."""
    if len(inked) < _FEW:
        return len(inked) > 1 and bool((in_row & parted).mean() > 0.7)
    fits = parted.mean() > 0.7 or len(inked) >= _WHOLE_PAGE
    return bool(fits and inked.mean() > 0.7 and in_row.mean() > 0.6)


def _on_other_words(glyphs: Glyphs, tile: Array, line: Array, fit: Array) -> Array:
    """The words that lie across a line which fits the print better, or as well and came first."""
    if len(line) > MAX_CROSSINGS:
        return np.zeros(len(line), bool)
    crossed = glyphs.crossings(split_where(tile, np.diff(glyphs.word[tile]) != 0), 0.7)
    rank = np.round(fit[line] * 4) * glyphs.count - line
    outdone: Array = (crossed & (rank > rank[:, None])).any(axis=1)
    return outdone


def _measure(
    glyphs: Glyphs, first: Array, last: Array, picture: Picture
) -> tuple[Array, Array, Array, Array]:
    """For each word: whether there is ink under it, in a row of its height, after a gap; and the
    grey of the paper."""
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
    # Only a word's start is dependable: recognisers stretch words over the following space.
    near = start[:, None] + _NEAR_GAP[:, None] * (forward * size)[:, None]
    blank = np.asarray(difference(colours(near, _BODY), paper).max(axis=2) <= _INK)
    parted = (blank[:, :-3] & blank[:, 1:-2] & blank[:, 2:-1] & blank[:, 3:]).any(axis=1)
    inked = in_body > 0.08
    return inked, inked & (in_body > 1.5 * in_between), inked & parted, paper[:, 0, 0, 1]
