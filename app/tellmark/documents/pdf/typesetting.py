"""Turns a line into a font and the codes to show in it."""

import math
import struct
import textwrap
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from tellmark.documents.carriers import CARRIERS, ORNAMENTS
from tellmark.documents.pdf.truetype import Glyph, advance_of, build_truetype
from tellmark.errors import TellmarkError
from tellmark.model.marks import Line

COVER_SIZE, SMALLEST_COVER_SIZE = 7.0, 4.0
PRINT_SIZE, SMALLEST_PRINT_SIZE = 5.0, 3.0
WHITE_SIZE, SMALLEST_WHITE_SIZE = 4.0, 1.0
INKLESS_SIZE = 3.2
LEADING = 1.25
INKLESS_HEIGHT = INKLESS_SIZE * LEADING
_INKLESS_CELL, _BOX_HEIGHT = 350, 700
_TALLEST_BOX = 32  # times _BOX_HEIGHT
_MOST_SQUEEZED = 0.35  # beyond it, Poppler takes a doubled letter for one printed twice
_CELL_STEP = 1.25  # between the widths that cells may have, so that most copies share a font
_MIN_CELL = 300  # in narrower cells, extractors merge doubled letters and drop spaces
_MAX_CELL = 30_000  # TrueType coordinates are 16 bits wide
_ASCII = "".join(map(chr, range(32, 127)))


@dataclass(frozen=True)
class Font:
    program: bytes
    units_per_em: int
    characters: dict[int, str]
    """What extractors read for each code."""
    advances: dict[int, int]
    differences: dict[int, str] | None
    """A one-byte font's glyph names where it departs from WinAnsi; None for a two-byte font."""

    def encode(self, text: str) -> bytes:
        """For a font that has one code for each character."""
        code_of = {ord(char): code for code, char in self.characters.items()}
        return text.translate(code_of).encode(
            "utf-16-be" if self.differences is None else "latin-1"
        )


@dataclass(frozen=True)
class Typeset:
    font: Font
    rows: tuple[bytes, ...]
    size: float
    """The size that the letters appear to have, in points."""
    width: float
    grey: float
    squeezed: float = 1
    """The letters' width, as a share of what it would be at that size."""

    @property
    def height(self) -> float:
        return self.size * LEADING * len(self.rows)


def typeset(line: Line, width: float) -> Typeset:
    """Sets the line in a band `width` points wide."""
    match CARRIERS[line.carrier].look:
        case "cover":
            return _remapped(line.text, line.cover, width)
        case "ornaments":
            return _remapped(line.text, ORNAMENTS, width)
        case "white":
            return _plain(line.text, width, WHITE_SIZE, SMALLEST_WHITE_SIZE, rows=1, grey=1)
        case "print":
            return _plain(line.text, width, PRINT_SIZE, SMALLEST_PRINT_SIZE, rows=3, grey=0.25)
        case "inkless":
            return _inkless(line.text, width)


def _remapped(text: str, cover: str, width: float) -> Typeset:
    """Character i of the text owns cell i of the line; each cell draws its part of the cover."""
    cover = unicodedata.normalize("NFC", cover)
    cover_width = advance_of(cover)
    size = min(COVER_SIZE, width * 1000 / cover_width)
    if size < SMALLEST_COVER_SIZE:
        raise TellmarkError("The cover line is too long for the page; shorten it.")
    span = max(cover_width, min(width * 1000 / size, _MIN_CELL * len(text)))
    cell = min(int(span / len(text)), _MAX_CELL)
    usual = int(
        _MIN_CELL * _CELL_STEP ** math.floor(math.log(max(cell, 1) / _MIN_CELL, _CELL_STEP))
    )
    if usual * len(text) >= cover_width:
        cell = usual
    if cell * 1000 / _MIN_CELL < 15:
        raise TellmarkError("The instruction is too long for the page; shorten it.")
    units_per_em = max(16, round(1000 / max(1, _MIN_CELL / cell)))
    blanks = 64 * math.ceil(len(set(text)) / 64)  # rounded up, so that copies share one program
    cover_cells = min(len(text), math.ceil(cover_width / cell))
    program, inked = _cover_program(cover, cover_cells, cell, units_per_em, blanks)
    indent = (len(text) - cover_cells) // 2
    blank_code = {char: len(inked) + 1 + rank for rank, char in enumerate(dict.fromkeys(text))}
    codes = [inked.get(at - indent) or blank_code[char] for at, char in enumerate(text)]
    characters = dict(zip(codes, text, strict=True))
    font = Font(program, units_per_em, characters, dict.fromkeys(characters, cell), None)
    row = struct.pack(f">{len(codes)}H", *codes)
    return Typeset(font, (row,), size, max(cell * len(text), cover_width) * size / 1000, grey=0.35)


@lru_cache(256)
def _cover_program(
    cover: str, cells: int, cell: int, units_per_em: int, blanks: int
) -> tuple[bytes, dict[int, int]]:
    """The font file, and the glyph number of each cell that has ink."""
    origin = max(0, (cells * cell - advance_of(cover)) / 2)
    letters: dict[int, list[tuple[str, float]]] = {}
    for char in cover:
        if char != " ":
            position = min(int(origin // cell), cells - 1)
            letters.setdefault(position, []).append((char, round(origin - position * cell)))
        origin += advance_of(char)
    glyphs = [Glyph(cell, tuple(held)) for held in letters.values()]
    # PDFium drops a last letter without a box, if a rewrite has split it off from the rest.
    glyphs += [Glyph(cell, box=_BOX_HEIGHT)] * blanks
    numbers = {position: number for number, position in enumerate(letters, 1)}
    return build_truetype(glyphs, units_per_em, {}), numbers


def _plain(
    text: str, width: float, largest: float, smallest: float, *, rows: int, grey: float
) -> Typeset:
    """Ordinary text, shrunk to fit `rows` rows, and wrapped onto more at the smallest size."""
    font = _plain_font(_beyond_ascii(text))
    if font is None:
        raise TellmarkError(
            "The instruction has too many different characters; use the font carrier."
        )
    natural = advance_of(text) / 1000
    size = max(smallest, min(largest, 0.9 * rows * width / natural))
    per_row = (
        len(text) if natural * size <= width else int(0.95 * len(text) * width / natural / size)
    )
    wrapped = textwrap.wrap(text, per_row, break_on_hyphens=False, break_long_words=False)
    widest = max(map(advance_of, wrapped)) / 1000
    size = min(size, width / widest)
    return Typeset(font, tuple(map(font.encode, wrapped)), size, widest * size, grey)


def _inkless(text: str, width: float) -> Typeset:
    """One row, however narrow its letters become.

    Between two rows some extractors put the next column's text, and some skip a lower row.
    """
    natural = len(text) * _INKLESS_CELL * INKLESS_SIZE / 1000
    width = min(width, natural)
    squeezed = max(width / natural, _MOST_SQUEEZED)
    size = INKLESS_SIZE * width / natural / squeezed
    # Smaller letters get taller boxes.
    box = _BOX_HEIGHT * min(2 ** math.ceil(math.log2(INKLESS_SIZE / size) - 1e-9), _TALLEST_BOX)
    font = _plain_font(_beyond_ascii(text), box) or _wide_inkless_font(text, box)
    return Typeset(font, (font.encode(text),), size, width, 0.35, squeezed)


def _beyond_ascii(text: str) -> str:
    return "".join(sorted(set(text) - set(_ASCII)))


def _wide_inkless_font(text: str, box: int) -> Font:
    characters = dict(enumerate(sorted(set(text)), 1))
    program = build_truetype([Glyph(_INKLESS_CELL, box=box)] * len(characters), 1000, {})
    return Font(program, 1000, characters, dict.fromkeys(characters, _INKLESS_CELL), None)


@lru_cache(64)
def _plain_font(extra: str, box: int = 0) -> Font | None:
    """A one-byte WinAnsi font: the kind whose text survives a trip through PostScript.

    With the height of a `box`, it has no ink. None if the characters are too many for one.
    """
    characters: dict[int, str] = {}
    foreign = []
    for char in _ASCII + extra:
        if code := char.encode("cp1252", "ignore"):
            characters[code[0]] = char
        else:
            foreign.append(char)
    spare = [code for code in range(128, 256) if code not in characters]
    if len(foreign) > len(spare):
        return None
    borrowed = dict(zip(spare, foreign, strict=False))
    characters |= borrowed
    glyphs = [
        Glyph(_INKLESS_CELL, box=box) if box else Glyph(round(advance_of(char)), ((char, 0),))
        for char in characters.values()
    ]
    cmap = {ord(char): number for number, char in enumerate(characters.values(), 1)}
    return Font(
        build_truetype(glyphs, 1000, cmap),
        1000,
        characters,
        {code: glyph.advance for code, glyph in zip(characters, glyphs, strict=True)},
        {code: _glyph_name(char) for code, char in borrowed.items()},
    )


def _glyph_name(char: str) -> str:
    from fontTools.agl import UV2AGL  # slow to import, and most instructions need no names

    return str(UV2AGL.get(ord(char), f"uni{ord(char):04X}"))
