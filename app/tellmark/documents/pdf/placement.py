"""Finds room in a page's margins."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellmark.documents.carriers import Carrier
from tellmark.documents.pdf.snapshot import Snapshot
from tellmark.model.findings import Box

STRETCHES = ((0.07, 0.93), (0.2, 0.8), (0.68, 0.98), (0.02, 0.32))
"""Where a band starts and ends across the page, best first. The narrower ones avoid banners down
the side, a scan's dark edges, and a figure that leaves only a corner free."""

_EDGE = 12  # points left clear at the paper's edge
_GAP = 2.5  # points kept from other text, so that extractors see separate lines
_MARGIN_SHARE = 0.13


@dataclass(frozen=True)
class Need:
    carrier: Carrier
    height: float


class Margins:
    """The rows of a page that are empty across a stretch of its width."""

    def __init__(self, page: Snapshot, stretch: tuple[float, float]) -> None:
        self._page = page
        self._left = page.width * stretch[0]
        self.width = page.width * stretch[1] - self._left
        columns = slice(self._pixel(self._left), self._pixel(self._left + self.width) + 1)
        pixels = page.grey[:, columns]
        paper = pixels.sum(axis=1, dtype=np.uint32) / pixels.shape[1]
        dark = np.ceil(paper - 40).clip(0).astype(np.uint8)
        specks = (pixels < dark[:, None]).sum(axis=1, dtype=np.uint16)
        self._empty: NDArray[np.bool_] = (paper > 170) & (specks <= pixels.shape[1] // 300)
        self._white: NDArray[np.bool_] = pixels.min(axis=1) >= 253
        for (left, top, right, bottom), _ in page.blocks:
            if right > self._left and left < self._left + self.width:
                self._empty[self._rows(top, bottom)] = False

    def _pixel(self, points: float) -> int:
        return max(0, int(points * self._page.scale))

    def _rows(self, top: float, bottom: float) -> slice:
        return slice(self._pixel(top), self._pixel(bottom) + 1)

    def place(self, needs: list[Need], *, any_tint: bool = False) -> list[Box] | None:
        """A band for each need, from the bottom edge up and then from the top edge down."""
        empty = self._empty.copy()
        height = self._page.height
        depth = max(height * _MARGIN_SHARE, min(72, height / 3))
        placed = []
        for need in needs:
            usable = empty if any_tint or need.carrier.visible else empty & self._white
            insets = range(_EDGE, math.floor(depth - need.height))
            for top in [*(height - inset - need.height for inset in insets), *insets]:
                if usable[self._rows(top - _GAP, top + need.height + _GAP)].all():
                    break
            else:
                return None
            empty[self._rows(top, top + need.height)] = False
            placed.append((self._left, top, self._left + self.width, top + need.height))
        return placed
