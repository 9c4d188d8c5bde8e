"""What a font's glyphs really look like, and whether they look like the letters they claim."""

import string
import unicodedata
from functools import cache, lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from tellmark.documents.hidden_words import is_ideograph

Floats = NDArray[np.float32]
_DRAWN, _GRID = 28, 12  # pixels across a rendered glyph; cells across a compared one
_REFERENCE_FONTS = ("helv", "hebo", "heit", "tiro", "tibo", "tiit", "cour", "cobo")
_CLOSEST = 4  # an honest glyph has its own letter among this many best matches
_PLAINLY, _CLEAR_LEAD = 0.86, 0.2
# Stretched over the grid, these look like many letters and signs.
_BARS = np.array([letter in "ijl" for letter in string.ascii_lowercase])
_CANVAS = _DRAWN + 4
_BATCH = 64  # with more, NumPy starts threads that cost more than they save
_MAX_FONTS = 200
_LARGEST_EM = 250  # MuPDF makes no bitmap of a larger outline glyph
_SCISSOR = mupdf.FzIrect(-9999, -9999, 9999, 9999)


class Glyph(NamedTuple):
    font: int
    gid: int
    char: int
    mirrored: bool


class _Measured(NamedTuple):
    """One row a glyph."""

    ink: NDArray[np.float64]
    """Boxes in ems from the origin, y upwards."""
    pictures: Floats
    """The ink stretched over a grid, as a unit vector; zeros for a blank glyph."""
    solid: NDArray[np.bool_]


class Shapes:
    """Measures each glyph of a document once, and a page's new ones together."""

    def __init__(self) -> None:
        self._fonts: dict[int, mupdf.FzFont] = {}  # held, so that no address is used twice
        self._rows: dict[tuple[Any, ...], int] = {}
        self._facts = np.zeros((0, 8))

    def use(self, fonts: dict[int, mupdf.FzFont]) -> None:
        if len(self._fonts) > _MAX_FONTS:
            self._fonts, self._rows, self._facts = {}, {}, self._facts[:0]
        self._fonts.update(fonts)

    def facts(self, glyphs: list[tuple[Any, ...]]) -> NDArray[np.float64]:
        """For each distinct Glyph: the ink's box, then whether it is solid, claims a letter,
        belies that, and poses as another letter or digit."""
        new = [Glyph(*each) for each in glyphs if each not in self._rows]
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            self._facts = np.concatenate([self._facts, self._examine(batch)])
            self._rows.update(zip(batch, count(len(self._facts) - len(batch))))
        return self._facts[list(map(self._rows.__getitem__, glyphs))]

    def _examine(self, glyphs: list[Glyph]) -> NDArray[np.float64]:
        ink, pictures, solid = _measure([(self._fonts[each.font], each.gid) for each in glyphs])
        _, gid, char, mirrored = np.array(glyphs).T
        flipped = pictures.reshape(-1, _GRID, _GRID)[:, ::-1].reshape(pictures.shape)
        pictures = np.where(mirrored[:, None], flipped, pictures)  # such fonts store them flipped
        claims = list(map(chr, char.tolist()))
        letter, blank = np.array(list(map(str.isalpha, claims))), ~pictures.any(axis=1)
        latin, digit = letter & (char < 128), (char >= ord("0")) & (char <= ord("9"))
        rivals = _likeness(pictures, string.ascii_lowercase)
        place = np.where(latin, (char | 32) - ord("a"), 0)
        belies = latin & ~_is_among_the_closest(rivals[np.arange(len(place)), place], rivals)
        # Glyph 0 may only mean that a font for this script is neither embedded nor built in.
        for at in np.flatnonzero(letter & ~latin & (gid > 0)):
            belies[at] = not _looks_like(pictures[at], claims[at], rivals[at])
        bars = _BARS[place] | _BARS[rivals.argmax(axis=1)]
        poses = latin & (blank | (_is_plainly_another(rivals, place) & ~bars))
        if digit.any():
            likeness = _likeness(pictures[digit], string.digits)
            poses[digit] = _is_plainly_another(likeness, char[digit] - ord("0"))
        return np.column_stack([ink, solid, letter, belies & (gid >= 0), poses & (gid >= 0)])


def _measure(glyphs: list[tuple[mupdf.FzFont, int]]) -> _Measured:
    covers = np.zeros((len(glyphs), _CANVAS, _CANVAS), np.uint8)
    x, y, scale = np.array(
        [_draw(*each, cover) for each, cover in zip(glyphs, covers, strict=True)]
    ).T
    inked = covers > 24
    rows, columns = (np.asarray(inked.any(axis=axis)) for axis in (2, 1))
    bottom, left = rows.argmax(axis=1), columns.argmax(axis=1)
    top, right = (_CANVAS - each[:, ::-1].argmax(axis=1) for each in (rows, columns))
    blurs = _blurs()
    pictures = blurs[bottom, top] @ covers.astype(np.float32) @ blurs[left, right].swapaxes(1, 2)
    pictures = pictures.reshape(len(glyphs), -1)
    mean = pictures.mean(axis=1)
    pictures -= 0.8 * mean[:, None]  # not all of it: a plain bar must keep a direction
    pictures /= np.maximum(np.linalg.norm(pictures, axis=1, keepdims=True), 1e-6)
    ink = np.column_stack([x + left, y + bottom, x + right, y + top]) / scale[:, None]
    least = np.minimum(right - left, top - bottom)
    solid = (mean > 215) & (least > np.maximum(_DRAWN / 3, 0.4 * scale))
    shown = np.asarray(rows.any(axis=1))
    return _Measured(ink * shown[:, None], pictures * shown[:, None], solid & shown)


def _draw(font: mupdf.FzFont, gid: int, canvas: NDArray[np.uint8]) -> tuple[float, float, float]:
    """Returns the place of the canvas's corner in pixels, and the pixels in an em."""
    if gid < 0:
        return 0, 0, 1
    raw_font = font.m_internal
    bound = mupdf.ll_fz_bound_glyph(raw_font, gid, mupdf.fz_identity)
    extent = max(bound.x1 - bound.x0, bound.y1 - bound.y0)
    if not 1e-4 < extent < 1e6:
        return 0, 0, 1
    scale = _DRAWN / extent
    if scale > _LARGEST_EM and not raw_font.t3procs:
        scale = _LARGEST_EM
    matrix = mupdf.FzMatrix(scale, 0, 0, scale, 0, 0)
    pixmap = mupdf.fz_render_glyph_pixmap(font, gid, matrix, _SCISSOR, 8)
    raw = pixmap.m_internal
    if not raw or not (width := raw.w) or not (height := raw.h):
        return 0, 0, 1
    samples = np.frombuffer(mupdf.ll_fz_pixmap_samples_memoryview(raw), np.uint8)
    step = -(-max(width, height) // _CANVAS)  # over 1 only if the font misstates its bounds
    cover = samples.reshape(height, width, -1)[::step, ::step, -1]
    canvas[: cover.shape[0], : cover.shape[1]] = cover
    return raw.x / step, raw.y / step, scale / step


@cache
def _blurs() -> Floats:
    """By start and end: resamples those pixels to the grid, softly enough to forgive serifs and weight."""
    blurs = np.zeros((_CANVAS, _CANVAS + 1, _GRID, _CANVAS), np.float32)
    for pixels in range(1, _CANVAS + 1):
        distance = (np.arange(_GRID)[:, None] + 0.5) - (np.arange(pixels) + 0.5) * _GRID / pixels
        weights = np.exp(-0.5 * (distance / max(0.7, 0.5 * _GRID / pixels)) ** 2)
        weights /= weights.sum(axis=1, keepdims=True)
        for start in range(_CANVAS - pixels + 1):
            blurs[start, start + pixels, :, start : start + pixels] = weights
    return blurs


@cache
def _font(name: str) -> mupdf.FzFont:
    font: mupdf.FzFont = pymupdf.Font(name).this
    return font


@lru_cache(8192)
def _references(letter: str) -> Floats:
    """The letter in both cases (for small capitals), in each built-in font that has it."""
    fonts = map(_font, ("cjk",) if is_ideograph(letter) else _REFERENCE_FONTS)
    forms = sorted({letter, letter.upper()[0]})
    glyphs = [
        (font, mupdf.fz_encode_character(font, ord(form))) for font in fonts for form in forms
    ]
    pictures = _measure([(font, gid or -1) for font, gid in glyphs]).pictures
    return pictures[pictures.any(axis=1)]


@cache
def _alphabet(signs: str) -> Floats:
    """By style, cell and sign."""
    return np.stack([_references(sign) for sign in signs], axis=2)


def _likeness(pictures: Floats, signs: str) -> Floats:
    """Of each picture to each sign, in the style that suits it best."""
    return np.asarray((pictures @ _alphabet(signs)).max(axis=0))


def _is_among_the_closest(own: Floats, rivals: Floats) -> NDArray[np.bool_]:
    better = (rivals > own[:, None] + 0.02).sum(axis=1)
    return np.asarray((own > 0.45) & (better < _CLOSEST) & (own > rivals.max(axis=1) - 0.2))


def _is_plainly_another(likeness: Floats, own: NDArray[np.int64]) -> NDArray[np.bool_]:
    """A stricter test, by which one glyph can be proof."""
    best = likeness.max(axis=1)
    return np.asarray((best > _PLAINLY) & (likeness[np.arange(len(own)), own] < best - _CLEAR_LEAD))


def _looks_like(picture: Floats, claim: str, rivals: Floats) -> bool:
    """For a letter beyond ASCII. `rivals` is the picture's likeness to each Latin letter."""
    if not picture.any():
        return unicodedata.bidirectional(claim) != "L"  # joined scripts have blank fillers
    letter = unicodedata.normalize("NFKC", claim)
    if len(letter) > 1:  # a ligature
        return True
    references = _references(letter.lower()[0])
    if not len(references):  # a script that the built-in fonts lack
        return bool(rivals.max() < 0.93)
    own = (references @ picture).max()
    if is_ideograph(letter):
        return bool(own > 0.3 and own > rivals.max() - 0.25)
    if not unicodedata.normalize("NFD", letter)[0].isascii():  # Greek and Cyrillic vary more
        return bool(own > 0.25 and (rivals.max() < 0.88 or own > rivals.max() - 0.1))
    return bool(_is_among_the_closest(np.array([own]), rivals[None])[0])
