"""Letter shapes from the base fonts, and new TrueType files made of them."""

import struct
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from typing import Any

import pymupdf
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter
from fontTools.ttLib.tables._g_l_y_f import Glyph as TrueTypeGlyph
from fontTools.ttLib.tables._g_l_y_f import GlyphCoordinates
from fontTools.ttLib.tables.ttProgram import Program

from tellmark.errors import TellmarkError

_MADE = 3_786_912_000  # in seconds since 1904; fixed, so that the same copy has the same bytes
FAMILY = "ReviewMarginSans"
"""Liberation's name is reserved. This name also tells a marked file from an original."""

ASCENT, DESCENT = 905, -212  # like all lengths here, in 1/1000 of the visible size


@dataclass(frozen=True)
class Glyph:
    """Whole letters, each at an offset from the glyph's origin."""

    advance: int
    letters: tuple[tuple[str, float], ...] = ()
    box: int = 0
    """The height of a glyph without ink. Converters that study the layout skip low ones."""


@dataclass(frozen=True)
class _Shape:
    outline: Any
    scale: float
    advance: float


@cache
def _base_font(chinese_japanese_korean: bool) -> tuple[Any, dict[int, str], int]:
    if chinese_japanese_korean:
        data = pymupdf.Font("cjk").buffer
    else:
        data = files("tellmark_fonts").joinpath("LiberationSans-Regular.ttf").read_bytes()
    font = TTFont(BytesIO(data), lazy=True)
    return font.getGlyphSet(), font.getBestCmap(), font["head"].unitsPerEm


@cache
def _shape(char: str) -> _Shape:
    for wider_repertoire in (False, True):
        glyphs, names, units = _base_font(wider_repertoire)
        if ord(char) in names:
            glyph = glyphs[names[ord(char)]]
            outline = DecomposingRecordingPen(glyphs)
            glyph.draw(outline)
            return _Shape(outline, 1000 / units, glyph.width * 1000 / units)
    raise TellmarkError(
        f"The bundled fonts cannot draw “{char}” (U+{ord(char):04X}); use another character."
    )


@lru_cache(4096)
def advance_of(text: str) -> float:
    return sum(_shape(char).advance for char in text)


@lru_cache(4096)
def _outline(letters: tuple[tuple[str, float], ...]) -> Any:
    pen = TTGlyphPen(None)
    for char, offset in letters:
        shape = _shape(char)
        shape.outline.replay(TransformPen(pen, (shape.scale, 0, 0, shape.scale, offset, 0)))
    glyph = pen.glyph()
    glyph.recalcBounds(None)
    return glyph


@cache
def _empty_box(width: int, height: int) -> Any:
    """Two contours of one point each, which enclose nothing."""
    glyph = TrueTypeGlyph()
    glyph.numberOfContours, glyph.endPtsOfContours = 2, [0, 1]
    glyph.coordinates, glyph.flags = GlyphCoordinates([(0, 0), (width, height)]), bytearray([1, 1])
    glyph.program = Program()
    glyph.program.fromBytecode(b"")
    glyph.recalcBounds(None)
    return glyph


def _name_table() -> bytes:
    """The family, style and PostScript names, for the Mac and for Windows.

    fontTools' own table imports all of OpenType, which takes longer than marking a copy.
    """
    records, strings = [], b""
    for platform, encoding in (((1, 0, 0), "ascii"), ((3, 1, 0x409), "utf-16-be")):
        for kind, name in ((1, FAMILY), (2, "Regular"), (6, FAMILY)):
            encoded = name.encode(encoding)
            records.append(struct.pack(">6H", *platform, kind, len(encoded), len(strings)))
            strings += encoded
    header = struct.pack(">3H", 0, len(records), 6 + 12 * len(records))
    return b"".join([header, *records, strings])


def build_truetype(glyphs: list[Glyph], units_per_em: int, cmap: dict[int, int]) -> bytes:
    """A font of an empty glyph 0 and then `glyphs`. `cmap` maps code points to glyph numbers."""
    glyphs = [Glyph(glyphs[0].advance), *glyphs]
    names = [".notdef", *(f"g{number}" for number in range(1, len(glyphs)))]
    outlines = [_empty_box(g.advance, g.box) if g.box else _outline(g.letters) for g in glyphs]
    builder = FontBuilder(units_per_em, isTTF=True)
    builder.updateHead(created=_MADE, modified=_MADE)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({code: names[number] for code, number in cmap.items()})
    builder.setupGlyf(dict(zip(names, outlines, strict=True)), calcGlyphBounds=False)
    builder.setupHorizontalMetrics(
        {
            name: (glyph.advance, outline.xMin)
            for name, glyph, outline in zip(names, glyphs, outlines, strict=True)
        }
    )
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    builder.setupPost(keepGlyphNames=False)
    nameless, file = BytesIO(), BytesIO()
    builder.save(nameless)
    built = SFNTReader(nameless)
    writer = SFNTWriter(file, len(built.tables) + 1, built.sfntVersion)
    for tag in built.tables:
        writer[tag] = built[tag]
    writer["name"] = _name_table()
    writer.close()
    return file.getvalue()
