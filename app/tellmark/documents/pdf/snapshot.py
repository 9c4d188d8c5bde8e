"""A page's pixels and text, from one pass over its content."""

import numpy as np
import pymupdf
from numpy.typing import NDArray

_SCALE = 0.75
_MAX_SIDE = 1500


class Snapshot:
    def __init__(self, page: pymupdf.Page) -> None:
        self.width: float = page.rect.width
        self.height: float = page.rect.height
        self.scale = min(_SCALE, _MAX_SIDE / max(self.width, self.height))
        drawing = page.get_displaylist()
        pixmap = drawing.get_pixmap(
            matrix=pymupdf.Matrix(self.scale, self.scale), colorspace=pymupdf.csGRAY, alpha=False
        )
        self.grey: NDArray[np.uint8] = np.frombuffer(pixmap.samples, np.uint8).reshape(
            pixmap.height, pixmap.width
        )
        self._text = pymupdf.TextPage(drawing.get_textpage(pymupdf.TEXTFLAGS_TEXT))

    def text(self) -> str:
        return str(self._text.extractText())

    def text_boxes(self) -> list[tuple[float, float, float, float]]:
        """Also of text that leaves no ink, such as a scan's OCR layer."""
        return [block[:4] for block in self._text.extractBLOCKS() if block[4].strip()]
