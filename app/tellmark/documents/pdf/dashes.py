"""Draws dashed lines whole. Their dashes slide when a rewrite starts the path at another corner."""

from typing import Any

import pymupdf
from pymupdf import mupdf


def with_dashes_joined(page: pymupdf.Page) -> pymupdf.DisplayList:
    """The page, and over it each of its dashed lines without the gaps."""
    drawing = mupdf.FzDisplayList(mupdf.fz_bound_page(page.this))
    canvas = mupdf.fz_new_list_device(drawing)
    for device in (canvas, joiner := _Joiner(canvas)):
        mupdf.fz_run_page(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    joiner.fz_close_device()
    canvas.fz_close_device()
    return pymupdf.DisplayList(drawing)


class _Joiner(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self, canvas: mupdf.FzDevice) -> None:
        super().__init__()
        self._canvas = canvas
        self.use_virtual_stroke_path()

    def stroke_path(self, _context: Any, path: Any, stroke: Any, *paint: Any) -> None:
        if stroke.dash_len:
            solid = mupdf.FzStrokeState(mupdf.ll_fz_clone_stroke_state(stroke))
            solid.m_internal.dash_len = 0
            mupdf.ll_fz_stroke_path(self._canvas.m_internal, path, solid.m_internal, *paint)
