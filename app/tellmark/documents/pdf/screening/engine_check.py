"""Screening reads and writes MuPDF's glyph arrays in place. This tries whether that is sound."""

import ctypes
from functools import cache

import numpy as np
import pymupdf
from pymupdf import mupdf

from tellmark.documents.pdf.screening.glyphs import Glyphs
from tellmark.documents.pdf.screening.pixels import Canvas
from tellmark.documents.pdf.screening.recording import ITEM, record
from tellmark.documents.pdf.screening.shapes import Shapes

_STORED, _READ = 256, 4
"""So many more glyphs are stored than read that no layout could put the reading out of bounds."""


@cache
def engine_is_understood() -> bool:
    """No glyph array may be touched unless it is."""
    try:
        return _layout_matches() and _glyphs_switch_off()
    except Exception:  # another version may lack any of these calls
        return False


def _layout_matches() -> bool:
    text, font = mupdf.FzText(), mupdf.FzFont("Helvetica")
    items = [(n + 0.25, n + 0.5, n + 0.75, n + 1, n + 300, n + 600) for n in range(_STORED)]
    for x, y, *glyph in items:
        place = mupdf.FzMatrix(1, 0, 0, 1, x, y)
        mupdf.fz_show_glyph_aux(text, font, place, *glyph, 0, 0, 0, 0)
    span = text.m_internal.head
    if span.len != _STORED:
        return False
    memory = ctypes.string_at(int(span.items.this), _READ * ITEM.itemsize)
    return bool(np.frombuffer(memory, ITEM).tolist() == items[:_READ])


def _glyphs_switch_off() -> bool:
    """Black letters must stand out and white ones must not, and both must be recorded."""
    with pymupdf.open() as document:
        page = document.new_page(width=100, height=100)
        page.insert_text((10, 30), "HH")
        page.insert_text((10, 70), "MM", color=(1, 1, 1))
        glyphs = Glyphs(record(page), Shapes())
        contrast, _ = Canvas(page, glyphs).contrast(np.arange(glyphs.count))
    seen = "".join(map(chr, glyphs.char[contrast > 100]))
    return (seen, glyphs.count) == ("HH", 4)
