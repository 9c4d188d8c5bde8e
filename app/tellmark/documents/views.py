"""What the side-by-side view asks for and gets. Imports no PDF engine."""

from dataclasses import dataclass

from tellmark.model.findings import Box
from tellmark.sources import Source

ENGINES = {"mupdf": "MuPDF", "pdfium": "PDFium (Chrome)"}
BODY_READER = "body"
READERS = {
    "mupdf": "As many AI tools read it (MuPDF)",
    "pdfium": "As Chrome reads it (PDFium)",
    BODY_READER: "As a tool that drops footers",
}
MAX_PIXELS, MAX_SIDE = 6_000_000, 8_000
"""Of one picture, whatever the page and the zoom. Beyond them the part in view is drawn again."""
REVEALED = {
    **{0xE0000 + code: code for code in range(0x20, 0x7F)},
    **dict.fromkeys([*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0)], 0xFFFD),
    **dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD),
}
"""Shown as what they spell, or as a sign: a text box would hide them or obey them."""


@dataclass(frozen=True)
class Spot:
    """Text to point out. Pages count from 1; the box is in points on the page as displayed."""

    page: int
    text: str
    box: Box | None


@dataclass(frozen=True)
class Picture:
    """Rows of red, green and blue bytes, showing the part of a page inside `box`."""

    pixels: bytes
    width: int
    height: int
    box: Box


@dataclass(frozen=True)
class PageView:
    page_count: int
    size: tuple[float, float]
    picture: Picture
    text: str
    spans: tuple[tuple[int, int], ...]
    """Where in the text the spots of this page are."""
    close_up: Picture | None
    """The print in the first spot, enlarged, if it has any."""
    remark: str = ""
    """How the picture or the text differs from what one would expect."""


@dataclass(frozen=True)
class Look:
    """Pages count from 1."""

    file: Source
    page: int
    engine: str
    width: int
    """Of the picture in pixels; or 0, and then `scale` gives the pixels to the point."""
    scale: float = 0
    passages: tuple[str, ...] = ()
    enlarge: Box | None = None
    minus: tuple[Source, int] | None = None
    """The file and page from which to show the difference."""
    part: Box | None = None
