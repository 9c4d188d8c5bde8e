"""Finds small print that has ink and contrast, but cannot be read for other letters across it."""

import numpy as np

from tellmark.documents.pdf.screening.glyphs import MAX_CROSSINGS, Array, Glyphs

_FEWEST, _ENOUGH = 8, 20  # letters of a line: half of a short one must be crossed
_PROSE = 40  # letters; two shorter lines are labels, which collide in a crowded figure
_SMALL = 8  # points; larger lines collide by accident in a conversion, and anybody notices
_LARGEST_RATIO = 6  # print can be read through much larger letters, such as a watermark's
_PALEST_RATIO = 0.6
_MAX_PAIRS = 1_000_000


def overprinted(glyphs: Glyphs, seen: Array, darkness: Array) -> Array:
    """Which glyphs are in a small line that lies across print at least as large, and about as dark."""
    found, which = np.zeros(glyphs.count, bool), np.flatnonzero(seen & glyphs.inked)
    starts = np.flatnonzero(np.diff(glyphs.line[which], prepend=-1))
    ends = np.append(starts[1:], len(which))
    long = np.argsort(starts - ends)[: min(MAX_CROSSINGS, (ends - starts >= _FEWEST).sum())]
    height = glyphs.height[which[starts[long]]]
    if len(long) < 2 or height.min() >= _SMALL:
        return found
    centre, reach = glyphs.centre.take(which, axis=0), glyphs.reach.take(which, axis=0)
    left, top = np.minimum.reduceat(centre, starts)[long].T
    right, bottom = np.maximum.reduceat(centre, starts)[long].T
    rim = 0.2 * height
    near = (left[:, None] < right + rim) & (right[:, None] > left - rim)
    near &= (top[:, None] < bottom + rim) & (bottom[:, None] > top - rim)
    is_prose = (ends - starts)[long] >= _PROSE
    near &= is_prose[:, None] | is_prose
    np.fill_diagonal(near, False)
    for number in np.flatnonzero(near.any(axis=1) & (height < _SMALL)):
        own = np.arange(starts[long[number]], ends[long[number]])
        others = np.concatenate([np.arange(starts[n], ends[n]) for n in long[near[number]]])
        others = others[: _MAX_PAIRS // len(own)]
        x, y = (np.abs(centre[own, n, None] - centre[others, n]) < reach[others, n] for n in (0, 1))
        upper, lower = (x & y).nonzero()
        if len(upper) >= _FEWEST:
            crossed = _crossed(glyphs, darkness, which[own[upper]], which[others[lower]])
            found[which[own]] = crossed >= np.clip(len(own) / 2, _FEWEST, _ENOUGH)
    return found


def _crossed(glyphs: Glyphs, darkness: Array, one: Array, other: Array) -> int:
    """Of pairs that lie on each other, how many of the first are spoilt."""
    ratio = glyphs.height[other] / glyphs.height[one]
    # Outlines, shadows and false bold draw the same letter twice.
    twins = one[(glyphs.char[one] == glyphs.char[other]) & (ratio < 1.1)]
    if 2 * len(np.unique(twins)) > len(np.unique(one)):
        return 0
    strong = darkness[other] >= _PALEST_RATIO * darkness[one]
    return len(np.unique(one[strong & (ratio > 0.95) & (ratio < _LARGEST_RATIO)]))
