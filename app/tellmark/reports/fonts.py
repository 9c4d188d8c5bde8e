"""Turns users' text into ReportLab's markup, in fonts that have its characters."""

import io
import re
import unicodedata
from functools import cache
from html import escape
from importlib.resources import files

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from tellmark.reports.characters import is_invisible, printable, stand_in

REGULAR, BOLD = "LiberationSans-Regular", "LiberationSans-Bold"
_FALLBACK = "TellmarkFallback"
_RUN = re.compile(r"p(?:[p ]*p)?|f+|\?+|[= ]+")  # pictured words stay together, to keep their order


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
def _way(char: str) -> str:
    """How a character is shown: "=" plain, "f" in the fallback font, "p" pictured, "?" by code."""
    if char.isspace():
        return " " if char == " " else "="
    if is_invisible(char):
        return "?"
    # ReportLab sets everything from left to right, and stores only 16 bits of a character.
    if unicodedata.bidirectional(char) not in ("R", "AL") and ord(char) <= 0xFFFF:
        if ord(char) in load_fonts():
            return "="
        if ord(char) in _load_fallback():
            return "f"
    from tellmark.reports.lettering import can_draw

    return "p" if can_draw(char) else "?"


def _escaped(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br/>")


def markup(text: str, size: float) -> str:
    """Markup that shows exactly this text. What no font can show is spelled out as its code."""
    text = printable(text)
    if text.isascii():
        return _escaped(text)
    text = unicodedata.normalize("NFC", text)
    parts = []
    for run in _RUN.finditer("".join(map(_way, text))):
        part = text[run.start() : run.end()]
        match run[0][0]:
            case "f":
                parts.append(f'<font name="{_FALLBACK}">{_escaped(part)}</font>')
            case "p":
                from tellmark.reports.lettering import pictures

                parts.append(pictures(part, size))
            case "?":
                codes = "".join(map(stand_in, part))
                parts.append(f'<font color="#8a3b00" size="{0.75 * size}">{codes}</font>')
            case _:
                parts.append(_escaped(part))
    return "".join(parts)
