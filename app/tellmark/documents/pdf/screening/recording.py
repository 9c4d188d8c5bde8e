"""Records what a page draws, in order, without rendering it."""

import ctypes
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from pymupdf import mupdf

from tellmark.model.findings import Box

ITEM = np.dtype(
    [("x", "f4"), ("y", "f4"), ("advance", "f4"), ("gid", "i4"), ("char", "i4"), ("code", "i4")]
)
"""MuPDF's fz_text_item. Reading whole arrays of them keeps Python out of the per-glyph work.

`engine_is_understood` checks this layout against the MuPDF that is installed.
"""

MAX_GLYPHS = 400_000
MAX_PAINTS = 3_000
EVERYWHERE: Box = (-1e30, -1e30, 1e30, 1e30)
_RGB = mupdf.ll_fz_device_rgb()
Colour = tuple[float, float, float]


@dataclass(frozen=True)
class State:
    """The clips, masks and groups in force."""

    clip: Box = EVERYWHERE
    alpha: float = 1.0
    shaped_clip: bool = False
    blended: bool = False


class TextRun(NamedTuple):
    """Glyphs of one font, size and colour."""

    items: bytes
    font: int
    vertical: bool
    glyph_matrix: tuple[float, ...]
    page_matrix: tuple[float, ...]
    colour: Colour | None
    """None when the text is not painted."""
    alpha: float
    filled: bool
    clips: bool
    state: State
    paints_before: int


class Paint(NamedTuple):
    box: Box
    pale: bool
    """A plain light colour, on which dark text shows."""
    stroked: bool


@dataclass
class Label:
    """Marked content's ActualText or description, and the runs that it stands for."""

    replaces: bool
    text: str
    first_run: int
    end_run: int


@dataclass
class Recording:
    runs: list[TextRun] = field(default_factory=list)
    paints: list[Paint] = field(default_factory=list)
    """The first MAX_PAINTS shapes and pictures."""
    labels: list[Label] = field(default_factory=list)
    fonts: dict[int, mupdf.FzFont] = field(default_factory=dict)
    glyph_count: int = 0


def record(page: pymupdf.Page) -> Recording:
    """Runs the page itself: a display list would leave out text that is clipped away."""
    device = _Recorder()
    mupdf.fz_run_page(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return device.recording


def items_at(address: int, count: int) -> bytes:
    return ctypes.string_at(address, count * ITEM.itemsize)


def _box(rect: Any) -> Box:
    return rect.x0, rect.y0, rect.x1, rect.y1


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    """Each public method is a callback of MuPDF's fz_device, with its arguments."""

    def __init__(self) -> None:
        super().__init__()
        self.recording = Recording()
        self._states = [State()]
        self._colours: dict[tuple[int, bytes], Colour] = {}
        self._open_labels: list[Label] = []
        for name in vars(_Recorder):
            if not name.startswith("_"):
                getattr(self, f"use_virtual_{name}")()

    def _rgb(self, space: Any, colour: Any, params: Any) -> Colour:
        if not space:
            return 0, 0, 0
        key = int(space.this), ctypes.string_at(int(colour), 4 * space.n)
        if key not in self._colours:
            red, green, blue, _ = mupdf.ll_fz_convert_color(space, colour, _RGB, None, params)
            self._colours[key] = red, green, blue
        return self._colours[key]

    def _text(
        self,
        text: Any,
        ctm: Any,
        colour: Colour | None = None,
        alpha: float = 1,
        *,
        filled: bool = False,
        clips: bool = False,
    ) -> None:
        recording, state, span = self.recording, self._states[-1], text.head
        to_page = ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f
        rest = to_page, colour, alpha * state.alpha, filled, clips, state, len(recording.paints)
        while span and recording.glyph_count <= MAX_GLYPHS:
            if length := span.len:
                font, trm = span.font, span.trm
                if (key := int(font.this)) not in recording.fonts:
                    recording.fonts[key] = mupdf.FzFont(mupdf.ll_fz_keep_font(font))
                matrix = trm.a, trm.b, trm.c, trm.d
                items = items_at(int(span.items.this), length)
                recording.runs.append(TextRun._make((items, key, span.wmode, matrix, *rest)))
                recording.glyph_count += length
            span = span.next

    def fill_text(self, _: Any, text: Any, ctm: Any, *ink: Any) -> None:
        space, colour, alpha, params = ink
        self._text(text, ctm, self._rgb(space, colour, params), alpha, filled=True)

    def stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, *ink: Any) -> None:
        space, colour, alpha, params = ink
        self._text(text, ctm, self._rgb(space, colour, params), alpha)

    def ignore_text(self, _: Any, text: Any, ctm: Any) -> None:
        self._text(text, ctm)

    def clip_text(self, _: Any, text: Any, ctm: Any, scissor: Any) -> None:
        self._text(text, ctm, clips=True)
        self._push(shaped_clip=True)

    def clip_stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, scissor: Any) -> None:
        self.clip_text(_, text, ctm, scissor)

    def _paint(self, rect: Any, *, pale: bool = False, stroked: bool = False) -> None:
        if len(self.recording.paints) < MAX_PAINTS:
            box = _intersection(_box(rect), self._states[-1].clip)
            self.recording.paints.append(Paint(box, pale and not self._states[-1].blended, stroked))

    def fill_path(self, _: Any, path: Any, even_odd: int, ctm: Any, *ink: Any) -> None:
        if len(self.recording.paints) < MAX_PAINTS:
            pale = min(self._rgb(ink[0], ink[1], ink[3])) > 0.7
            self._paint(mupdf.ll_fz_bound_path(path, None, ctm), pale=pale)

    def stroke_path(self, _: Any, path: Any, stroke: Any, ctm: Any, *ink: Any) -> None:
        if len(self.recording.paints) < MAX_PAINTS:
            self._paint(mupdf.ll_fz_bound_path(path, stroke, ctm), stroked=True)

    def fill_image(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        self._paint(mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, ctm))

    fill_image_mask = fill_image

    def fill_shade(self, _: Any, shade: Any, ctm: Any, *rest: Any) -> None:
        self._paint(mupdf.ll_fz_bound_shade(shade, ctm))

    def begin_tile(self, *_: Any) -> int:
        self._paint(mupdf.fz_infinite_rect)  # a pattern repeats over the whole clip
        self._push(blended=True)
        return 0

    def _push(self, **changes: Any) -> None:
        self._states.append(replace(self._states[-1], **changes))

    def clip_path(self, _: Any, path: Any, even_odd: int, ctm: Any, scissor: Any) -> None:
        now = self._states[-1]
        clip = _intersection(_box(mupdf.ll_fz_bound_path(path, None, ctm)), now.clip)
        shaped = now.shaped_clip or not mupdf.ll_fz_path_is_rect(path, ctm)
        self._states.append(State(clip, now.alpha, shaped, now.blended))

    def clip_stroke_path(self, *_: Any) -> None:
        self._push(shaped_clip=True)

    clip_image_mask = clip_stroke_path

    def begin_mask(self, *_: Any) -> None:
        self._push(blended=True)  # ended by pop_clip, after the masked content

    def begin_group(self, _: Any, area: Any, space: Any, isolated: int, *mixing: Any) -> None:
        knockout, blend_mode, alpha = mixing
        now = self._states[-1]
        self._push(alpha=now.alpha * alpha, blended=now.blended or bool(knockout or blend_mode))

    def pop_clip(self, *_: Any) -> None:
        if len(self._states) > 1:
            self._states.pop()

    end_group = end_tile = pop_clip

    def begin_metatext(self, _: Any, meta: int, text: str | None) -> None:
        start = len(self.recording.runs)
        label = Label(meta == mupdf.FZ_METATEXT_ACTUALTEXT, text or "", start, start)
        self._open_labels.append(label)
        self.recording.labels.append(label)

    def end_metatext(self, _: Any) -> None:
        if self._open_labels:
            self._open_labels.pop().end_run = len(self.recording.runs)


def _intersection(one: Box, other: Box) -> Box:
    return (
        max(one[0], other[0]),
        max(one[1], other[1]),
        min(one[2], other[2]),
        min(one[3], other[3]),
    )
