"""A page's pixels and text, from one pass over its content."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from tellmark.documents.pdf.objects import written
from tellmark.model.findings import Box

_SCALE = 0.75
_MAX_SIDE = 1500
_GREY_TOLERANCE = 2  # MuPDF draws white slightly off-white inside a transparency group


@contextmanager
def rough_colours() -> Iterator[None]:
    """Ignores colour profiles, which are slow, and change both sides of a comparison alike."""
    mupdf.fz_disable_icc()
    try:
        yield
    finally:
        mupdf.fz_enable_icc()


def changed_pixels(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.maximum(one, other) - np.minimum(one, other) > _GREY_TOLERANCE


class Block(NamedTuple):
    """Lines that belong together: a paragraph or, in a double-spaced manuscript, one line."""

    box: Box
    text: str


class Snapshot:
    """Draws and reads only when asked, and keeps the page as it was when it was taken."""

    def __init__(self, page: pymupdf.Page) -> None:
        area = page.rect
        self.width: float = area.width
        self.height: float = area.height
        self.scale = min(_SCALE, _MAX_SIDE / max(self.width, self.height))
        self._drawing = page.get_displaylist()

    @cached_property
    def grey(self) -> NDArray[np.uint8]:
        return self._pixels(mupdf.fz_device_gray(), alpha=False)

    def inked(self) -> NDArray[np.bool_]:
        """Where anything is painted, even in white."""
        return self._pixels(mupdf.FzColorspace(), alpha=True) > 0

    def _pixels(self, colours: mupdf.FzColorspace, *, alpha: bool) -> NDArray[np.uint8]:
        """Of one channel."""
        scale = mupdf.fz_scale(self.scale, self.scale)
        pixmap = mupdf.fz_new_pixmap_from_display_list(self._drawing.this, scale, colours, alpha)
        samples = np.array(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8)
        return samples.reshape(pixmap.h(), pixmap.w())

    @cached_property
    def _text(self) -> pymupdf.TextPage:
        return pymupdf.TextPage(self._drawing.get_textpage(pymupdf.TEXTFLAGS_TEXT))

    @cached_property
    def _plain_text(self) -> str:
        # Ten times as quick as `extractText`, which measures every letter again.
        text = written(lambda out: out.fz_print_stext_page_as_text(self._text.this))
        return text.decode(errors="replace")

    def text(self) -> str:
        return self._plain_text

    def rows_above(self, bottom: float) -> list[dict[str, Any]]:
        """The rows of text down to there, each with its direction and its spans' sizes."""
        area = mupdf.FzRect(0, 0, self.width, bottom)
        text = mupdf.FzStextPage(area)
        device = mupdf.fz_new_stext_device(text, mupdf.FzStextOptions())
        self._drawing.this.fz_run_display_list(device, mupdf.FzMatrix(), area, mupdf.FzCookie())
        device.fz_close_device()
        blocks = pymupdf.TextPage(text).extractDICT()["blocks"]
        return [row for block in blocks for row in block.get("lines", ())]

    @cached_property
    def blocks(self) -> list[Block]:
        """In the order of the content. Also of text without ink, such as a scan's OCR layer."""
        return [Block(each[:4], each[4]) for each in self._text.extractBLOCKS() if each[4].strip()]
