"""Finds words that are read as one thing and drawn as another."""

import re

import numpy as np
from pymupdf import mupdf

from tellmark.documents.hidden_words import is_running_text
from tellmark.documents.pdf.screening.glyphs import Array, Glyphs, split_where

_SYMBOL_FONT = re.compile(r"(?:^|\+)(?:symbol|standardsym)|wingding|webding", re.IGNORECASE)
_DINGBAT_FONT = re.compile("dingbat|d050000l", re.IGNORECASE)
_GREEK = re.compile("[α-ω]")  # what the Symbol font makes of Latin letters
_LONGEST_LIGATURE = 6
_LONGEST_GAP = 7  # letters that by chance look like the ones they stand for
_FEWEST = 5


def readings(glyphs: Glyphs, fonts: dict[int, mupdf.FzFont]) -> Array:
    """The characters as read. Engines differ over symbol fonts: take the reading that has words."""
    chars = glyphs.char.copy()
    spelled = _spelled_in_symbols(glyphs, fonts)
    for font in np.unique(glyphs.font[spelled]):
        own = np.flatnonzero(spelled & (glyphs.font == font))
        as_read = glyphs.text(own)
        if not is_running_text(as_read) or _GREEK.search(as_read):
            chars[own] = glyphs.code[own]
    return chars


def _spelled_in_symbols(glyphs: Glyphs, fonts: dict[int, mupdf.FzFont]) -> Array:
    """Glyphs that draw a symbol, or nothing, for an ASCII code. Some extractors give the code."""

    char, code = glyphs.char, glyphs.code
    ornament = (char >= 0x2700) & (char < 0x27C0) | (char >= 0xF020) & (char < 0xF07F)
    symbol = ornament | (_in_fonts(glyphs, fonts, _SYMBOL_FONT) & (char > 126) & (char < 0x2800))
    unnamed = _in_fonts(glyphs, fonts, _DINGBAT_FONT) | (
        glyphs.type3 & ~glyphs.inked & ~glyphs.space
    )
    spelled: Array = (symbol | unnamed) & (code >= 32) & (code < 127)
    return spelled


def _in_fonts(glyphs: Glyphs, fonts: dict[int, mupdf.FzFont], names: re.Pattern[str]) -> Array:
    keys = [key for key, font in fonts.items() if names.search(font.fz_font_name())]
    return np.isin(glyphs.font, keys) if keys else np.zeros(glyphs.count, bool)


def remapped(
    glyphs: Glyphs, fonts: dict[int, mupdf.FzFont], chars: Array, candidates: Array
) -> Array:
    """Stretches in which most letters look like something else, however many fonts they use."""
    found = np.zeros(glyphs.count, bool)
    recoded = chars != glyphs.char
    letter = np.where(recoded, ((chars | 32) > 96) & ((chars | 32) < 123), glyphs.letter)
    letters = np.flatnonzero(letter & candidates)
    # Half of the Symbol font's Greek would pass for the Latin letters that it claims to be.
    symbol = _in_fonts(glyphs, fonts, _SYMBOL_FONT) & (chars < 127)
    wrong = np.flatnonzero((glyphs.belies | symbol | recoded | _stuffed(glyphs))[letters])
    for stretch in split_where(wrong, np.diff(wrong) > _LONGEST_GAP):
        if len(stretch) >= _FEWEST and len(stretch) > 0.45 * (stretch[-1] - stretch[0] + 1):
            found[letters[stretch[0]] : letters[stretch[-1]] + 1] = True
    if found.any():
        # Take in the ends: the rest of each word, and of each line that is mostly remapped.
        mostly = np.bincount(glyphs.line, found) > 0.7 * np.bincount(glyphs.line)
        found = np.isin(glyphs.word, glyphs.word[found]) | mostly[glyphs.line]
    return found & candidates


def _stuffed(glyphs: Glyphs) -> Array:
    """Glyphs that each stand for more letters than any ligature has."""
    drawn = np.cumsum(glyphs.gid >= 0)
    stuffed: Array = (np.bincount(drawn) > _LONGEST_LIGATURE)[drawn]
    return stuffed
