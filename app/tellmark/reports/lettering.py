"""Words that ReportLab cannot set, such as Arabic, Hebrew, Hindi or Thai, as small pictures.

These scripts need joined letters or a right-to-left order. MuPDF does both, and has their fonts.
"""

import base64
import textwrap
import unicodedata
from functools import lru_cache
from html import escape

import pymupdf

_LETTERS_PER_PICTURE = 28  # a picture cannot wrap, so it must fit a narrow column
_SIZE, _ABOVE, _BELOW = 40, 46, 18  # in pixels: the type, and the room on each side of its baseline


def can_draw(char: str) -> bool:
    return unicodedata.category(char)[0] != "C" and bool(
        pymupdf.Font("helv").has_glyph(ord(char), fallback=True)
    )


def pictures(text: str, size: float) -> str:
    """ReportLab's markup for this text, in type of `size` points."""
    pieces = textwrap.wrap(text, _LETTERS_PER_PICTURE)
    # Side by side, the pieces of a right-to-left text would stand in the wrong order.
    gap = "<br/>" if unicodedata.bidirectional(text[0]) in ("R", "AL") else " "
    scale = size / _SIZE
    return gap.join(
        f'<img src="data:image/png;base64,{data}" width="{width * scale:.2f}"'
        f' height="{(_ABOVE + _BELOW) * scale:.2f}" valign="{-_BELOW * scale:.2f}"/>'
        for data, width in map(_draw, pieces)
    )


@lru_cache(1_000)
def _draw(text: str) -> tuple[str, int]:
    with pymupdf.open() as document:
        page = document.new_page(width=100 * _SIZE, height=4 * _SIZE)
        style = f"font: {_SIZE}px sans-serif; margin: {_SIZE}px"
        page.insert_htmlbox(page.rect, f'<p style="{style}">{escape(text)}</p>')
        spans = page.get_texttrace()
        left = min(span["bbox"][0] for span in spans) - 2
        right = max(span["bbox"][2] for span in spans) + 2
        baseline = spans[0]["chars"][0][2][1]
        picture = page.get_pixmap(
            clip=(left, baseline - _ABOVE, right, baseline + _BELOW), alpha=True
        )
    return base64.b64encode(picture.tobytes("png")).decode(), picture.width
