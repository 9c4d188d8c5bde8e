"""Turns users' text into ReportLab's markup, in fonts that have its characters."""

import io
import re
import unicodedata
from functools import cache
from html import escape
from importlib.resources import files
from itertools import groupby

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from tellmark.reports.characters import is_invisible, printable, stand_in

REGULAR, BOLD = "LiberationSans-Regular", "LiberationSans-Bold"
_FALLBACK = "TellmarkFallback"
_HEBREW = re.compile(r"[\u05d0-\u05ea](?:[\u0591-\u05f4 '\"-]*[\u0591-\u05f4])?")


def _register(name: str, program: bytes) -> frozenset[int]:
    font = TTFont(name, io.BytesIO(program))
    pdfmetrics.registerFont(font)
    return frozenset(code for code, glyph in font.face.charToGlyph.items() if glyph)


@cache
def load_fonts() -> frozenset[int]:
    """Registers the bundled fonts, and returns the characters that both have."""
    regular, bold = (
        _register(name, files("tellmark_fonts").joinpath(f"{name}.ttf").read_bytes())
        for name in (REGULAR, BOLD)
    )
    pdfmetrics.registerFontFamily(REGULAR, REGULAR, BOLD, REGULAR, BOLD)
    return regular & bold


@cache
def _load_fallback() -> frozenset[int]:
    """MuPDF carries a font for Chinese, Japanese and Korean, so none has to be bundled."""
    import pymupdf

    return _register(_FALLBACK, pymupdf.Font("cjk").buffer)


@cache
def _opening_tag(char: str) -> str | None:
    """None for a character that no font can show."""
    # ReportLab writes a wrong text layer for characters beyond 16 bits.
    if is_invisible(char) or ord(char) > 0xFFFF:
        return None
    if char.isspace() or ord(char) in load_fonts():
        return ""
    return f'<font name="{_FALLBACK}">' if ord(char) in _load_fallback() else None


def markup(text: str) -> str:
    """Markup that shows exactly this text. What no font can show is spelled out as its code."""
    text = printable(text)
    if text.isascii():
        return escape(text, quote=False).replace("\n", "<br/>")
    # ReportLab sets all letters from left to right.
    text = _HEBREW.sub(lambda match: match[0][::-1], unicodedata.normalize("NFC", text))
    parts = []
    for tag, run in groupby(text, _opening_tag):
        if tag is None:
            parts.append(f'<font color="#8a3b00" size="7">{"".join(map(stand_in, run))}</font>')
        else:
            shown = escape("".join(run), quote=False).replace("\n", "<br/>")
            parts.append(f"{tag}{shown}</font>" if tag else shown)
    return "".join(parts)
