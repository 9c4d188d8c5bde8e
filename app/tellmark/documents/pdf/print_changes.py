"""Whether two drawings of a page show the same print, down to one digit.

Redrawn fonts move ink by a pixel at any scale, and a changed letter moves it by a distance. So each
place that differs is drawn again enlarged, where only a real change remains.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce
from operator import or_

import numpy as np
import pymupdf
from numpy.typing import NDArray

from tellmark.model.findings import Box

Grey = NDArray[np.uint8]

_OVERVIEW, _CLOSE_UP = 2, 6  # pixels a point
_LONGEST_SIDE = 4_000  # pixels of an overview
_SHEET, _TILE, _RIM = 864, 24, 6  # points
_CLEAR_CHANGE = 80  # grey levels; converting a colour stays below it
_WANDER = 2  # pixels of a close-up by which a redrawn letter's edge may move
_SPECK = 12  # pixels of a close-up
_FURTHEST_SHIFT = 2  # points
_ALONG, _ACROSS = 24, 3  # pixels of a close-up, to each side, that must drift together
_OTHER_TYPEFACE = 1.5  # points by which one letter may differ between two
_MOST_PICTURES = 300


class Prints:
    """A page of a rewritten file and of its manuscript, but for the `ignored` boxes."""

    def __init__(
        self,
        now: pymupdf.Page,
        before: pymupdf.Page,
        ignored: Sequence[Box],
        draw: Callable[[pymupdf.Page], pymupdf.DisplayList] = pymupdf.Page.get_displaylist,
    ) -> None:
        self._pages, self._ignored = (now, before), ignored
        self._drawings = draw(now), draw(before)
        self._area = now.rect & before.rect
        self._scale = min(_OVERVIEW, _LONGEST_SIDE / max(self._area.width, self._area.height))

    def differ(self, retyped: Sequence[pymupdf.Rect] = ()) -> bool:
        """Print that is `retyped` may be in another typeface."""
        coarse = [(box, _OTHER_TYPEFACE) for box in retyped]
        for tile, one, other in self._close_ups():
            grains = [size for box, size in (*coarse, *self._new_pictures) if box.intersects(tile)]
            step = math.ceil(max(grains, default=0) * _CLOSE_UP) or 1
            if _changed(one, other, step):
                one, other = _aligned(one, other)
                if _changed(one, other, step) and (step > 1 or not _drifted(one, other)):
                    return True
        return False

    def _close_ups(self) -> Iterator[tuple[pymupdf.Rect, Grey, Grey]]:
        """Of each tile that differs. Many are drawn at once, since a picture is unpacked each time."""
        strays = _strays(*self._drawn(self._area, self._scale), 1)
        corners = np.unique(np.argwhere(strays) // (_TILE * self._scale), axis=0) * _TILE
        sheets: dict[tuple[float, float], list[pymupdf.Rect]] = defaultdict(list)
        for top, left in corners.tolist():
            tile = pymupdf.Rect(left - _RIM, top - _RIM, left + _TILE + _RIM, top + _TILE + _RIM)
            sheets[top // _SHEET, left // _SHEET].append(tile)
        for tiles in sheets.values():
            area = reduce(or_, tiles)
            one, other = self._drawn(area, _CLOSE_UP)
            for tile in tiles:
                left, top, right, bottom = ((tile - (*area.tl, *area.tl)) * _CLOSE_UP).irect
                yield tile, one[top:bottom, left:right], other[top:bottom, left:right]

    @cached_property
    def _new_pictures(self) -> list[tuple[pymupdf.Rect, float]]:
        """Those that the rewrite has made, and the size in points of the details that each lacks."""
        now, before = map(_pictures, self._pages)
        found = []
        for box, pixels in now:
            size = math.sqrt(abs(box) / max(1, pixels))
            there = [its for place, its in before if abs(place & box) > 0.7 * abs(place | box)]
            if pixels not in there and size > 1 / _CLOSE_UP:
                # A picture that was made smaller is also compressed, which smears it further.
                found.append((box, min(3 * size, _RIM) if there else min(size, 1)))
        return found

    def _drawn(self, area: pymupdf.Rect, scale: float) -> tuple[Grey, Grey]:
        enlarged = pymupdf.Matrix(scale, scale)
        frame = (area * enlarged).irect
        one, other = (_grey(drawing, enlarged, frame) for drawing in self._drawings)
        for box in self._ignored:
            left, top, right, bottom = (
                max(0, round(edge * scale) - start)
                for edge, start in zip(box, 2 * (frame.x0, frame.y0), strict=True)
            )
            one[top:bottom, left:right] = other[top:bottom, left:right] = 255
        return one, other


def _pictures(page: pymupdf.Page) -> list[tuple[pymupdf.Rect, int]]:
    """Each one's place, and how many pixels it has."""
    return [
        (pymupdf.Rect(each["bbox"]) * page.rotation_matrix, each["width"] * each["height"])
        for each in page.get_image_info()[:_MOST_PICTURES]
    ]


def _grey(drawing: pymupdf.DisplayList, matrix: pymupdf.Matrix, frame: pymupdf.IRect) -> Grey:
    """Exactly the frame, white where the page does not reach."""
    pixmap = drawing.get_pixmap(matrix, pymupdf.csGRAY, False, pymupdf.Rect(frame) * ~matrix)
    framed = pymupdf.Pixmap(pymupdf.csGRAY, frame, False)
    framed.clear_with(255)
    framed.copy(pixmap, frame)
    return np.frombuffer(framed.samples, np.uint8).reshape(framed.h, framed.w).copy()


def _changed(one: Grey, other: Grey, step: int) -> bool:
    """Of two close-ups, in cells of `step` pixels."""
    if step == 1:
        strays = _strays(one, other, _WANDER, hairlines=True)[_WANDER:-_WANDER, _WANDER:-_WANDER]
    else:
        strays = _strays(_shrunk(one, step), _shrunk(other, step), 1)[1:-1, 1:-1]
    return bool(np.count_nonzero(strays) >= max(2, _SPECK / step))


def _drifted(one: Grey, other: Grey) -> bool:
    """Whether each line of text has only slid along itself, as where letters' widths are rounded."""
    return any(_unexplained(*pair) < _SPECK for pair in ((one, other), (one.T, other.T)))


def _unexplained(one: Grey, other: Grey) -> int:
    """How many strays lie where no sideways shift makes the print around them agree."""
    most = _FURTHEST_SHIFT * _CLOSE_UP
    width, inner = one.shape[1] - 2 * most, np.s_[_WANDER:-_WANDER, _WANDER:-_WANDER]
    middle = one[:, most:-most]
    left = _strays(middle, other[:, most:-most], _WANDER, hairlines=True)[inner]
    for start in range(0, 2 * most + 1, _WANDER):
        strays = _strays(middle, other[:, start : start + width], _WANDER, hairlines=True)[inner]
        left &= _spread(_spread(strays, _ALONG).T, _ACROSS).T
    return int(np.count_nonzero(left))


def _spread(chosen: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
    """Along each row."""
    before = np.pad(chosen, ((0, 0), (reach + 1, reach))).cumsum(axis=1, dtype=np.int16)
    return before[:, 2 * reach + 1 :] > before[:, : chosen.shape[1]]


def _shrunk(grey: Grey, step: int) -> Grey:
    rows, columns = (side // step for side in grey.shape)
    cells = grey[: rows * step, : columns * step].reshape(rows, step, columns, step)
    return np.asarray(cells.mean(axis=(1, 3)), np.uint8)


def _strays(one: Grey, other: Grey, reach: int, *, hairlines: bool = False) -> NDArray[np.bool_]:
    """Where either has ink, and the other has none within so many pixels."""
    strays = np.zeros(one.shape, bool)
    for inked, blank in ((one, other), (other, one)):
        darkest = _darkest_nearby(blank, reach).astype(np.int16)
        if hairlines:  # which a redrawn font can make much paler
            lightest = ~_darkest_nearby(~blank, reach)
            darkest -= lightest - darkest
        strays |= darkest - inked > _CLEAR_CHANGE
    return strays


def _darkest_nearby(grey: Grey, reach: int) -> Grey:
    grey = np.pad(grey, reach, constant_values=255)
    for _ in range(reach):
        rows = np.minimum(np.minimum(grey[:-2], grey[1:-1]), grey[2:])
        grey = np.minimum(np.minimum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
    return grey


def _aligned(one: Grey, other: Grey) -> tuple[Grey, Grey]:
    """Cut so that they lie on each other. A rewrite may round the page's size, and fit it in."""
    most = _FURTHEST_SHIFT * _CLOSE_UP
    spectra = [np.fft.rfft2(255.0 - each) for each in (one, other)]
    fits = np.fft.irfft2(spectra[0] * spectra[1].conj(), one.shape)
    near = np.roll(fits, (most, most), (0, 1))[: 2 * most + 1, : 2 * most + 1]
    down, right = (int(each) - most for each in np.unravel_index(near.argmax(), near.shape))
    return (
        one[max(down, 0) : min(down, 0) or None, max(right, 0) : min(right, 0) or None],
        other[max(-down, 0) : min(-down, 0) or None, max(-right, 0) : min(-right, 0) or None],
    )
