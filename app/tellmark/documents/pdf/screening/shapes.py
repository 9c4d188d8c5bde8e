"""What a font's glyphs really look like, and whether they look like the letters they claim."""

import string
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from tellmark.documents.hidden_words import is_ideograph
from tellmark.model.findings import Box

Floats = NDArray[np.float32]
_DRAWN, _GRID = 28, 12  # pixels across a rendered glyph; cells across a compared one
_REFERENCE_FONTS = ("helv", "hebo", "heit", "tiro", "tibo", "tiit", "cour", "cobo")
_CLOSEST = 4  # an honest glyph has its own letter among this many best matches
_PLAINLY, _CLEAR_LEAD = 0.86, 0.2
_BARS = "ijl"  # stretched over the grid, these look like many letters and signs
_MAX_FONTS = 200
_LARGEST_EM = 250  # MuPDF makes no bitmap of a larger outline glyph
_SCISSOR = mupdf.FzIrect(-9999, -9999, 9999, 9999)


class Shape(NamedTuple):
    ink: Box
    """In ems from the origin, y upwards."""
    picture: Floats | None
    """The ink stretched over a grid, as a unit vector; None for a blank glyph."""
    solid: bool


_BLANK = Shape((0, 0, 0, 0), None, False)


class Shapes:
    """Measures each glyph of a document once."""

    def __init__(self) -> None:
        self._fonts: dict[int, mupdf.FzFont] = {}  # held, so that no address is used twice
        self._facts: dict[tuple[int, int, int, bool], tuple[float, ...]] = {}

    def use(self, fonts: dict[int, mupdf.FzFont]) -> None:
        if len(self._fonts) > _MAX_FONTS:
            self._fonts.clear()
            self._facts.clear()
        self._fonts.update(fonts)

    def facts(self, font: int, gid: int, char: int, mirrored: bool) -> tuple[float, ...]:
        """The ink's box, then whether the glyph is solid, claims a letter, belies it, and
        poses as another letter or digit."""
        key = font, gid, char, mirrored
        if key not in self._facts:
            claim = chr(char)
            shape = _shape(self._fonts[font], gid) if gid >= 0 else _BLANK
            if mirrored and shape.picture is not None:  # such fonts store their letters flipped
                shape = shape._replace(picture=shape.picture.reshape(_GRID, _GRID)[::-1].ravel())
            # Glyph 0 may only mean that a font for this script is neither embedded nor built in.
            drawn = gid > 0 or (gid == 0 and claim.isascii())
            belies = drawn and claim.isalpha() and not _looks_like(shape, claim)
            poses = drawn and claim.isascii() and claim.isalnum() and _poses(shape, claim)
            self._facts[key] = (*shape.ink, shape.solid, claim.isalpha(), belies, poses)
        return self._facts[key]


def _shape(font: mupdf.FzFont, gid: int) -> Shape:
    bound = mupdf.ll_fz_bound_glyph(font.m_internal, gid, mupdf.fz_identity)
    extent = max(bound.x1 - bound.x0, bound.y1 - bound.y0)
    if not 1e-4 < extent < 1e6:
        return _BLANK
    scale = _DRAWN / extent
    if not font.m_internal.t3procs:
        scale = min(scale, _LARGEST_EM)
    matrix = mupdf.FzMatrix(scale, 0, 0, scale, 0, 0)
    pixmap = mupdf.fz_render_glyph_pixmap(font, gid, matrix, _SCISSOR, 8)
    raw = pixmap.m_internal
    if not raw or not raw.w or not raw.h:
        return _BLANK
    samples = np.frombuffer(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8)
    cover = samples.reshape(raw.h, raw.w, raw.n)[:, :, -1]
    rows, columns = (cover > 24).nonzero()
    if not len(rows):
        return _BLANK
    bottom, top, left, right = rows[0], rows[-1] + 1, columns.min(), columns.max() + 1
    picture = _blur(top - bottom) @ cover[bottom:top, left:right] @ _blur(right - left).T
    mean = picture.sum() / picture.size
    picture = picture.ravel() - 0.8 * mean  # not all of it: a plain bar must keep a direction
    x, y = raw.x / scale, raw.y / scale
    ink = x + left / scale, y + bottom / scale, x + right / scale, y + top / scale
    solid = mean > 215 and min(right - left, top - bottom) > max(_DRAWN / 3, 0.4 * scale)
    return Shape(ink, picture / np.sqrt(picture @ picture), solid)


@cache
def _blur(pixels: int) -> Floats:
    """Resamples a row of pixels to the grid, softly enough to forgive serifs and weight."""
    distance = (np.arange(_GRID)[:, None] + 0.5) - (np.arange(pixels) + 0.5) * _GRID / pixels
    weights = np.exp(-0.5 * (distance / max(0.7, 0.5 * _GRID / pixels)) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


@cache
def _font(name: str) -> mupdf.FzFont:
    font: mupdf.FzFont = pymupdf.Font(name).this
    return font


@lru_cache(8192)
def _references(letter: str) -> Floats:
    """The letter in both cases (for small capitals), in each built-in font that has it."""
    pictures = []
    for name in ("cjk",) if is_ideograph(letter) else _REFERENCE_FONTS:
        for form in sorted({letter, letter.upper()[0]}):
            gid = mupdf.fz_encode_character(_font(name), ord(form))
            if gid > 0 and (picture := _shape(_font(name), gid).picture) is not None:
                pictures.append(picture)
    return np.array(pictures, np.float32).reshape(-1, _GRID**2)


@cache
def _alphabet(signs: str = string.ascii_lowercase) -> Floats:
    return np.array([_references(sign) for sign in signs])


def _poses(shape: Shape, claim: str) -> bool:
    """Whether it is plainly another letter or digit, or nothing. One glyph can be proof of that."""
    if shape.picture is None:
        return claim.isalpha()
    signs = string.digits if claim.isdigit() else string.ascii_lowercase
    likeness = (_alphabet(signs) @ shape.picture).max(axis=1)
    best = likeness.argmax()
    own = likeness[signs.index(claim.lower())]
    is_a_bar = signs[best] in _BARS or claim.lower() in _BARS
    return bool(likeness[best] > _PLAINLY and own < likeness[best] - _CLEAR_LEAD and not is_a_bar)


def _looks_like(shape: Shape, claim: str) -> bool:
    if shape.picture is None:
        return unicodedata.bidirectional(claim) != "L"  # joined scripts have blank fillers
    letter = unicodedata.normalize("NFKC", claim)
    if len(letter) > 1:  # a ligature
        return True
    references = _references(letter.lower()[0])
    rivals = (_alphabet() @ shape.picture).max(axis=1)
    if not len(references):  # a script that the built-in fonts lack
        return bool(rivals.max() < 0.93)
    own = (references @ shape.picture).max()
    if is_ideograph(letter):
        return bool(own > 0.3 and own > rivals.max() - 0.25)
    if not unicodedata.normalize("NFD", letter)[0].isascii():  # Greek and Cyrillic vary more
        return bool(own > 0.25 and (rivals.max() < 0.88 or own > rivals.max() - 0.1))
    return bool(own > 0.45 and (rivals > own + 0.02).sum() < _CLOSEST and own > rivals.max() - 0.2)
