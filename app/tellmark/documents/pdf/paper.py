"""The page on which Tellmark lays out what has no page of its own, such as a picture."""

import pymupdf

A4 = pymupdf.paper_rect("a4")
_MARGIN = 60
INSIDE_MARGINS = pymupdf.Rect(_MARGIN, _MARGIN, A4.x1 - _MARGIN, A4.y1 - _MARGIN)
