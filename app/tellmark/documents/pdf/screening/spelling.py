"""How much the print under each recognised word looks like that word, set in ordinary type."""

from functools import cache

import numpy as np
import pymupdf

from tellmark.documents.pdf.screening.glyphs import Array, Glyphs
from tellmark.documents.pdf.screening.pixels import Picture

_TYPEFACES = {"tiro": 0.46, "tiit": 0.44, "helv": 0.52, "cour": 0.43}  # their x-heights in ems
_CAPITALS = 1.42  # x-heights
_EM, _BASELINE = 32, 28  # pixels of a specimen
_COLUMNS_IN_AN_EM = 12
_ROWS = np.linspace(-0.4, 1.45, 12)  # x-heights above the baseline
_HEIGHTS = np.linspace(-0.3, 0.9, 25)  # ems, in which the band of small letters is looked for
_ALONG = np.linspace(0, 1, 48)
_FIRST, _LAST = 33, 126
_INK = 0.35  # of a word's darkest point
_LEAD = 0.08  # ems by which a word's ink may start early


def likeness(glyphs: Glyphs, tile: Array, starts: Array, picture: Picture, paper: Array) -> Array:
    """About 0.25 for another word, and from about 0.5 for the same. NaN where it cannot be told.

    The words are the glyphs `tile`, split at `starts`. `paper` is the grey around each.
    """
    counts, chars = np.diff(np.r_[starts, len(tile)]), glyphs.char[tile]
    known = (chars >= _FIRST) & (chars <= _LAST)
    codes = np.where(known, chars - _FIRST, ord("n") - _FIRST)
    ems = np.add.reduceat(_specimens("tiro")[2][codes], starts) / _EM
    widths = np.maximum(4, np.round(ems * _COLUMNS_IN_AN_EM)).astype(int)
    word, offsets = np.repeat(np.arange(len(starts)), widths), np.cumsum(widths) - widths
    share = (np.arange(len(word)) - offsets[word] + 0.5) / widths[word]
    printed = _Print(glyphs, tile, starts, picture, paper)
    seen = [_pattern(printed.columns(word, share, end), word, offsets) for end in printed.ends]
    best = np.zeros(len(starts))
    for typeface in _TYPEFACES:
        expected = _pattern(_typeset(typeface, codes, starts, word, share), word, offsets)
        for nudge in (-1, 0, 1):
            nudged = np.roll(expected, nudge, axis=0)
            for each in seen:
                best = np.maximum(
                    best, np.add.reduceat(np.einsum("ij,ij->i", nudged, each), offsets)
                )
    legible = np.add.reduceat(known, starts, dtype=int) > 0.7 * counts
    return np.where(legible, best, np.nan)


class _Print:
    """Finds each word in the picture, since a recogniser's boxes and sizes are rough.

    Lengths along and across the line are in ems from the word's stated start.
    """

    def __init__(
        self, glyphs: Glyphs, tile: Array, starts: Array, picture: Picture, paper: Array
    ) -> None:
        counts = np.diff(np.r_[starts, len(tile)])
        first, last = tile[starts], tile[starts + counts - 1]
        size = np.maximum(glyphs.height[first], 0.1)
        self._picture, self._paper = picture, paper.astype(np.float32)
        self._start = glyphs.origin[first].astype(np.float32)
        self._forward = (glyphs.direction[first] * size[:, None]).astype(np.float32)

        def ems_to(places: Array) -> Array:
            return np.asarray(((places - self._start) * self._forward).sum(axis=1) / size**2)

        stated = ems_to(glyphs.origin[last]) + glyphs.advance[last] / size
        following = np.roll(self._start, -1, axis=0)
        aside = np.hypot(*(following - self._start).T) / size - ems_to(following)
        to_next = np.where(aside < 0.2, ems_to(following) - 2 * _LEAD, np.inf)
        longest = np.clip(to_next, stated, 1.2 * stated + 1)
        along = -_LEAD + _ALONG * (longest + _LEAD)[:, None]
        words = np.arange(len(first))
        rough = self._ink(np.repeat(words, len(_ALONG)), along.ravel(), _HEIGHTS)
        rough = rough.reshape(*along.shape, -1)
        rough = rough > _INK * rough.max(axis=(1, 2), keepdims=True)
        line = np.unique(glyphs.line[first], return_inverse=True)[1]
        weighed = rough.sum(axis=1) * counts[:, None]
        bands = _bands(np.add.reduceat(weighed, np.flatnonzero(np.diff(line, prepend=-1))))
        self._baseline, band = (each[line] for each in bands)
        within = (self._baseline[:, None] < _HEIGHTS) & (
            (self._baseline + band)[:, None] > _HEIGHTS
        )
        chars = glyphs.char[tile]
        small = np.add.reduceat((chars >= ord("a")) & (chars <= ord("z")), starts, dtype=int)
        in_capitals = np.bincount(line, small) < 0.4 * np.bincount(line, counts)
        self._x_height = band / np.where(in_capitals, _CAPITALS, 1)[line]
        inked = (rough & within[:, None]).any(axis=2)
        self._left, right = (along[words, end] for end in _ends(inked))
        self.ends = right, along[words, _ends(inked & (along <= stated[:, None]))[1]]
        """Where its ink ends: before the next word, or within its own box."""

    def columns(self, word: Array, share: Array, end: Array) -> Array:
        heights = self._baseline[word, None] + _ROWS * self._x_height[word, None]
        return self._ink(word, self._left[word] + share * (end - self._left)[word], heights)

    def _ink(self, word: Array, along: Array, heights: Array) -> Array:
        forward, heights = self._forward[word], heights.astype(np.float32)
        base = self._start[word] + along[:, None].astype(np.float32) * forward
        x, y = base[:, :1] + heights * forward[:, 1:], base[:, 1:] - heights * forward[:, :1]
        return np.asarray(np.abs(self._picture.grey_at(x, y) - self._paper[word, None]))


def _bands(profiles: Array) -> tuple[Array, Array]:
    """Each line's baseline, and the height of its small letters, from its ink at each of _HEIGHTS."""
    middle = (profiles * np.exp(-(((_HEIGHTS - 0.25) / 0.4) ** 2))).argmax(axis=1)[:, None]
    peak, rows = np.take_along_axis(profiles, middle, axis=1), np.arange(len(_HEIGHTS))
    # The neighbouring lines lie beyond the nearest rows that are almost blank.
    blank = profiles < 0.3 * peak
    floor = np.where(blank & (rows < middle), rows, -1).max(axis=1, keepdims=True)
    ceiling = np.where(blank & (rows > middle), rows, len(rows)).min(axis=1, keepdims=True)
    low, high = _ends((profiles >= 0.5 * peak) & (rows > floor) & (rows < ceiling))
    step = _HEIGHTS[1] - _HEIGHTS[0]
    return _HEIGHTS[low] - step / 2, (high - low + 1) * step


def _ends(rows: Array) -> tuple[Array, Array]:
    """Where each row is first and last true."""
    return rows.argmax(axis=1), rows.shape[1] - 1 - rows[:, ::-1].argmax(axis=1)


def _pattern(columns: Array, word: Array, offsets: Array) -> Array:
    """Blurred, and without the band that all words share; each word a unit vector."""
    soft = columns + (np.roll(columns, 1, axis=0) + np.roll(columns, -1, axis=0)) * np.float32(0.8)
    soft[:, 1:-1] += 0.5 * (soft[:, 2:] + soft[:, :-2])
    widths = np.diff(np.r_[offsets, len(word)]).astype(np.float32)
    soft -= (np.add.reduceat(soft, offsets) / widths[:, None])[word]
    length = np.sqrt(np.add.reduceat(np.einsum("ij,ij->i", soft, soft), offsets))
    return np.asarray(soft / np.maximum(length, 1e-6)[word, None])


def _typeset(typeface: str, codes: Array, starts: Array, word: Array, share: Array) -> Array:
    """The columns that lie at these shares of the width of each word's ink."""
    strip, places, widths = _specimens(typeface)
    ends = np.cumsum(widths[codes])
    origins = ends - widths[codes]
    left = origins[starts] + 1
    right = ends[np.r_[starts[1:], len(codes)] - 1] - 1
    x = (left[word] + share * (right - left)[word]).astype(int)
    letter = np.repeat(np.arange(len(codes)), widths[codes])[x]
    return np.asarray(strip[places[codes[letter]] + x - origins[letter]])


@cache
def _specimens(typeface: str) -> tuple[Array, Array, Array]:
    """All the letters side by side as columns of _ROWS, and each one's place and width."""
    text = "".join(map(chr, range(_FIRST, _LAST + 1)))
    font = pymupdf.Font(typeface)
    edges = np.round(np.cumsum([0, *font.char_lengths(text, _EM)])).astype(int)
    with pymupdf.open() as document:
        page = document.new_page(width=int(edges[-1]) + 1, height=_EM + 8)
        page.insert_text((0, _BASELINE), text, fontname=typeface, fontsize=_EM)
        pixmap = page.get_pixmap(colorspace=pymupdf.csGRAY)
    ink = 255 - np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w)
    rows = ink[(_BASELINE - _ROWS * _TYPEFACES[typeface] * _EM).astype(int)].astype(np.float32)
    rows += np.roll(rows, 1, axis=1) + np.roll(rows, -1, axis=1)
    return np.ascontiguousarray(rows.T), edges[:-1], np.diff(edges)
