"""Renders parts of a page with and without chosen glyphs, to see what they add."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from tellmark.documents.pdf.screening.glyphs import MAX_CROSSINGS, Array, Glyphs
from tellmark.documents.pdf.screening.recording import ITEM, items_at
from tellmark.model.findings import Box

_TILE = 900  # points; a huge page is rendered only around its glyphs
_MAX_PIXELS = 6e6
_MAX_LAYERS = 4
_INSIDE = np.array([(x, y) for x in np.linspace(-0.9, 0.9, 7) for y in np.linspace(-0.9, 0.9, 5)])
_AROUND = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(11) * 2 * np.pi / 11])
_CHANNEL_WEIGHTS = np.array([0.3, 0.59, 0.11], np.float32)


def difference(one: Array, other: Array) -> Array:
    """How unlike two colours look, in grey levels."""
    unlike: Array = np.sqrt(np.square(np.subtract(one, other, dtype=np.float32)) @ _CHANNEL_WEIGHTS)
    return unlike


class Picture:
    def __init__(self, pixmap: pymupdf.Pixmap, scale: float) -> None:
        self._pixmap, self._scale = pixmap, scale

    def at(self, points: Array) -> Array:
        """The colours at these points of the page."""
        pixmap = self._pixmap
        x = np.clip(points[..., 0] * self._scale - pixmap.x, 0, pixmap.w - 1).astype(np.intp)
        y = np.clip(points[..., 1] * self._scale - pixmap.y, 0, pixmap.h - 1).astype(np.intp)
        pixels = np.frombuffer(pixmap.samples_mv, np.uint8).reshape(-1, 3)
        return np.asarray(pixels.take(y * pixmap.w + x, axis=0))

    def grey_at(self, x: Array, y: Array) -> Array:
        """Green stands for the three colours, which is enough to tell print from paper."""
        pixmap = self._pixmap
        across = np.clip(x * self._scale - pixmap.x, 0, pixmap.w - 1).astype(np.intp)
        down = np.clip(y * self._scale - pixmap.y, 0, pixmap.h - 1).astype(np.intp)
        samples = np.frombuffer(pixmap.samples_mv, np.uint8)
        return np.asarray(samples.take(3 * (down * pixmap.w + across) + 1), np.float32)


class Canvas:
    """A page's display list, in which single glyphs can be switched off.

    That writes into MuPDF's memory, so ask `engine_is_understood` first.
    """

    def __init__(self, page: pymupdf.Page, glyphs: Glyphs) -> None:
        self._list, self._glyphs = page.get_displaylist(), glyphs
        finder = _SpanFinder()
        everywhere = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
        mupdf.fz_run_display_list(
            self._list.this, finder, mupdf.FzMatrix(), everywhere, mupdf.FzCookie()
        )
        mupdf.fz_close_device(finder)
        self._addresses, self._texts = finder.addresses, finder.texts

    def render(self, box: Box, scale: float, without: Array | None = None) -> Picture:
        area = pymupdf.Rect(box) + (-2, -2, 2, 2)  # noqa: RUF005
        scale = min(scale, (_MAX_PIXELS / (area.width * area.height)) ** 0.5)
        switched = [] if without is None else list(self._spans(without))
        for span, _, positions in switched:
            span["gid"][positions] = -1
        try:
            pixmap = self._list.get_pixmap(pymupdf.Matrix(scale, scale), alpha=False, clip=area)
        finally:
            for span, original, _ in switched:
                span["gid"] = original["gid"]
        return Picture(pixmap, scale)

    def _spans(self, which: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Each span in the list that draws these glyphs, its true items, and where they are."""
        glyphs = self._glyphs
        numbers, starts = np.unique(glyphs.run[which], return_index=True)
        firsts = np.searchsorted(glyphs.run, numbers)
        for number, first, part in zip(numbers, firsts, np.split(which, starts[1:]), strict=True):
            run = glyphs.runs[number]
            for address in self._addresses.get(_key(run.items, *run.page_matrix[4:]), ()):
                memory = (ctypes.c_char * len(run.items)).from_address(address)
                yield (
                    np.frombuffer(memoryview(memory), ITEM),
                    np.frombuffer(run.items, ITEM),
                    part - first,
                )

    def tiles(self, which: Array) -> Iterator[Array]:
        cell = (self._glyphs.centre[which] // _TILE) @ (1, 1e6)
        return (which[cell == value] for value in np.unique(cell))

    def contrast(self, which: Array) -> tuple[Array, Array]:
        """For each glyph of the page: how far it stands out, and its background's colour."""
        glyphs = self._glyphs
        contrast, background = np.zeros(glyphs.count), np.zeros((glyphs.count, 3))
        for tile in self.tiles(which):
            box = glyphs.box(tile)
            scale = float(np.clip(13 / np.quantile(glyphs.height[tile], 0.05), 1.3, 4))
            whole = self.render(box, scale)
            for layer in _layers(glyphs, tile):
                bare = self.render(box, scale, without=layer)
                centre, reach = glyphs.centre[layer, None], glyphs.reach[layer, None]
                ring = centre + _AROUND * (reach + 0.1 * glyphs.height[layer, None, None])
                behind = np.sort(bare.at(ring), axis=1)[:, len(_AROUND) // 2, None]
                # White letters over black ones change pixels too, but towards the background.
                points = centre + _INSIDE * reach
                gain = difference(whole.at(points), behind) - difference(bare.at(points), behind)
                contrast[layer], background[layer] = gain.max(axis=1), behind[:, 0]
        return contrast, background


def _layers(glyphs: Glyphs, which: Array) -> list[Array]:
    """Parts in which no line lies on another, so that none is credited with another's ink."""
    lines = glyphs.lines(which)
    if len(lines) > MAX_CROSSINGS:
        return [which]
    overlaps = np.tril(glyphs.crossings(lines, 0.6), -1)
    layer = np.zeros(len(lines), int)
    texts = [glyphs.char[line].tobytes() for line in lines]
    for number in np.flatnonzero(overlaps.any(axis=1)):
        others, text = np.flatnonzero(overlaps[number]), texts[number]
        # Outlines, shadows and false bold draw the same words twice: those go together.
        twins = [other for other in others if texts[other] == text]
        free = set(range(_MAX_LAYERS)) - set(layer[others].tolist())
        layer[number] = layer[twins[0]] if twins else min(free, default=_MAX_LAYERS - 1)
    of_glyph = np.repeat(layer, [len(line) for line in lines])
    return [which[of_glyph == number] for number in np.unique(layer)]


def _key(items: bytes, x: float, y: float) -> tuple[bytes, float, float]:
    return items, round(x, 1), round(y, 1)


class _SpanFinder(mupdf.FzDevice2):  # type: ignore[misc]
    """Notes where a display list keeps each span's items."""

    def __init__(self) -> None:
        super().__init__()
        self.addresses: dict[tuple[bytes, float, float], set[int]] = defaultdict(set)
        self.texts: list[mupdf.FzText] = []
        """The addresses are valid for as long as these are held."""
        for name in ("fill_text", "clip_text", "stroke_text", "clip_stroke_text"):
            getattr(self, f"use_virtual_{name}")()

    def fill_text(self, _: Any, text: Any, ctm: Any, *rest: Any) -> None:
        self.texts.append(mupdf.FzText(mupdf.ll_fz_keep_text(text)))
        span = text.head
        while span:
            if length := span.len:
                address = int(span.items.this)
                self.addresses[_key(items_at(address, length), ctm.e, ctm.f)].add(address)
            span = span.next

    def stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, *rest: Any) -> None:
        self.fill_text(_, text, ctm)

    clip_text, clip_stroke_text = fill_text, stroke_text
