"""Finds words that are read as one thing and drawn as another."""

import re

import numpy as np
from pymupdf import mupdf

from tellmark.pdf.screening.glyphs import Array, Glyphs, split_where

_SYMBOL_FONT = re.compile(r"symbol|standardsym|dingbat|wingding|webding|d050000l", re.IGNORECASE)
_LONGEST_LIGATURE = 6
_LONGEST_GAP = 7  # letters that by chance look like the ones they stand for
_FEWEST = 5


def spelled_in_symbols(glyphs: Glyphs, fonts: dict[int, mupdf.FzFont]) -> Array:
    """Glyphs that draw a symbol for an ASCII code. Some extractors give the code itself."""
    symbolic = [key for key, font in fonts.items() if _SYMBOL_FONT.search(font.fz_font_name())]
    char = glyphs.char
    ornament = (char >= 0x2700) & (char < 0x27C0) | (char >= 0xF020) & (char < 0xF07F)
    spelled: Array = (
        (np.isin(glyphs.font, symbolic) | ornament)
        & (char > 126)
        & (glyphs.code >= 32)
        & (glyphs.code < 127)
    )
    return spelled


def remapped(glyphs: Glyphs, chars: Array, candidates: Array) -> Array:
    """Stretches in which most letters look like something else, however many fonts they use."""
    found = np.zeros(glyphs.count, bool)
    recoded = chars != glyphs.char
    letter = np.where(recoded, ((chars | 32) > 96) & ((chars | 32) < 123), glyphs.letter)
    letters = np.flatnonzero(letter & candidates)
    wrong = np.flatnonzero((glyphs.belies | recoded | _stuffed(glyphs))[letters])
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
