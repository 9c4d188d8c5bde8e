"""Finds words that are read as one thing and drawn as another."""

import re
import string

import numpy as np
from pymupdf import mupdf

from tellmark.documents.hidden_words import count_words, is_running_text
from tellmark.documents.pdf.screening.glyphs import Array, Glyphs, split_where

_SYMBOL_FONT = re.compile(r"(?:^|\+)(?:symbol|standardsym)|wingding|webding", re.IGNORECASE)
_DINGBAT_FONT = re.compile("dingbat|d050000l", re.IGNORECASE)
_GREEK = re.compile("[α-ω]")  # what the Symbol font makes of Latin letters
_LONGEST_LIGATURE = 6
_LONGEST_GAP = 7  # letters that by chance look like the ones they stand for
_FEWEST = 5
_AROUND, _MOSTLY = 60, 0.75  # glyphs on each side, and the share of them that must be honest
_MOST_SWAPS = 200
_ONE_CASE = re.compile("[A-Za-z][a-z'’-]+|[A-Z]+")
_NUMBER = re.compile(r"\d[\d.,]*\d")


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


def swapped_words(glyphs: Glyphs, candidates: Array) -> list[Array]:
    """Single words and numbers, amid honest print, that are read as other ones."""
    ligature = np.r_[glyphs.gid[1:] < 0, False]
    poses = glyphs.poses & candidates & ~ligature
    if not poses.any():
        return []
    digit = (glyphs.char >= ord("0")) & (glyphs.char <= ord("9"))
    honest = (glyphs.letter & ~glyphs.belies) | (digit & ~glyphs.poses)
    words = []
    for number in np.unique(glyphs.word[poses])[:_MOST_SWAPS]:
        word = np.flatnonzero((glyphs.word == number) & ~glyphs.space)
        around = np.r_[max(0, word[0] - _AROUND) : word[0], word[-1] + 1 : word[-1] + _AROUND]
        around = around[around < glyphs.count]
        if honest[around].sum() <= _MOSTLY * glyphs.inked[around].sum():
            continue  # the font has lost its encoding
        read = glyphs.text(word).strip(string.punctuation)
        posing, wrong = poses[word].sum(), (glyphs.belies & ~ligature)[word].sum()
        in_honest_font = np.isin(glyphs.font[word[poses[word]]], glyphs.font[word[~poses[word]]])
        # Mathematics borrows the codes of letters for signs, but seldom spells a word with them.
        is_word = _ONE_CASE.fullmatch(read) and count_words(read)[0]
        plain = posing > 1 or (glyphs.inked[word].all() and (len(read) > 2 or wrong > 1))
        if (is_word and plain) or (_NUMBER.fullmatch(read) and (plain or in_honest_font.all())):
            words.append(word)
    return words


def _stuffed(glyphs: Glyphs) -> Array:
    """Glyphs that each stand for more letters than any ligature has."""
    drawn = np.cumsum(glyphs.gid >= 0)
    stuffed: Array = (np.bincount(drawn) > _LONGEST_LIGATURE)[drawn]
    return stuffed
