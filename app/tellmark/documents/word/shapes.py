"""Where a Word file's pictures, shapes and text boxes lie. All lengths are in points."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tellmark.documents.word.colours import WHITE, Colour, Palette, parse_colour
from tellmark.documents.word.package import Element, local
from tellmark.documents.word.placement import twips
from tellmark.model.findings import Box

EMU = 12_700
_OLD_SHAPES = ("{*}shape", "{*}rect", "{*}roundrect", "{*}oval")
_COVERED_SHARE = 0.7
_SPECK = 4
_ALIGNMENTS = {"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}


class Page(NamedTuple):
    width: float
    height: float
    left: float
    top: float
    right: float
    bottom: float
    columns: int
    starts_page: bool
    """Its section does not go on from the one before."""

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def text_width(self) -> float:
        return max(1, self.width - self.left - self.right)

    @property
    def text_height(self) -> float:
        return max(1, self.height - self.top - self.bottom)

    def is_far(self, x: float, y: float) -> bool:
        """Whether text that starts so far from its usual place is off the page."""
        return not (-self.width / 2 < x < self.width and -self.height / 2 < y < self.height)


@dataclass(frozen=True)
class Shape:
    element: Element
    box: Box
    """From the page's left edge; and from its top, unless it follows the text."""
    follows_text: bool
    order: tuple[bool, float]
    """Higher ones lie over lower ones."""
    opaque: bool
    fill: Colour | None
    pushes_text: bool
    hidden: bool
    grouped: bool
    grows: bool
    """To fit its text."""

    @property
    def behind(self) -> bool:
        return not self.order[0]

    @property
    def has_text(self) -> bool:
        return self.element.find(".//{*}txbxContent") is not None

    @property
    def area(self) -> float:
        return (self.box[2] - self.box[0]) * (self.box[3] - self.box[1])

    @property
    def is_a_speck(self) -> bool:
        left, top, right, bottom = self.box
        return not self.grows and min(right - left, bottom - top) < _SPECK

    def is_off(self, page: Page) -> bool:
        left, top, right, bottom = self.box
        highest = -page.height if self.follows_text else 0
        return right < 0 or left >= page.width or bottom < highest or top >= page.height

    def covers(self, other: Box) -> bool:
        width = min(self.box[2], other[2]) - max(self.box[0], other[0])
        height = min(self.box[3], other[3]) - max(self.box[1], other[1])
        whole = (other[2] - other[0]) * (other[3] - other[1])
        return width > 0 and height > 0 and width * height >= _COVERED_SHARE * whole


def shapes_in(container: Element, page: Page, palette: Palette) -> Iterator[Shape]:
    for element in container.iter("{*}anchor", *_OLD_SHAPES):
        is_new = local(element) == "anchor"
        if is_new and element.find("{*}extent") is not None:
            yield _drawing(element, page, palette)
        elif "absolute" in element.get("style", "") and not list(
            element.iterancestors("{*}Fallback", "{*}group")
        ):
            yield _old_shape(element, page)


def shape_of(text_box: Element, page: Page, palette: Palette) -> Shape | None:
    element = next(text_box.iterancestors("{*}anchor", "{*}inline", *_OLD_SHAPES), None)
    if element is None:
        return None
    if local(element) in ("anchor", "inline"):
        return _drawing(element, page, palette)
    return _old_shape(element, page)


def _number(text: str | None) -> float:
    return int(text) if text and re.fullmatch(r"\s*-?[0-9]{1,18}\s*", text) else 0


def _aligned(
    page: Page, place: Box, frames: tuple[str, str], across: str | None, down: str | None
) -> tuple[float, float]:
    """The corner of a shape at `place` (x, y, width, height) that is centred or set to an edge."""
    x, y, width, height = place
    if across in _ALIGNMENTS and not frames[0].endswith("Margin"):
        start, room = (0, page.width) if frames[0] == "page" else (page.left, page.text_width)
        x = start + _ALIGNMENTS[across] * (room - width)
    if down in _ALIGNMENTS and frames[1] in ("page", "margin"):
        start, room = (0, page.height) if frames[1] == "page" else (page.top, page.text_height)
        y = start + _ALIGNMENTS[down] * (room - height)
    return x, y


def _drawing(element: Element, page: Page, palette: Palette) -> Shape:
    extent, across, down = (element.find(f"{{*}}{n}") for n in ("extent", "positionH", "positionV"))
    width, height = (0 if extent is None else _number(extent.get(n)) / EMU for n in ("cx", "cy"))
    x, y = (0 if e is None else _number(e.findtext("{*}posOffset")) / EMU for e in (across, down))
    from_side, from_top = ("" if e is None else e.get("relativeFrom", "") for e in (across, down))
    x += {"page": 0, "leftMargin": 0, "rightMargin": page.width - page.right}.get(
        from_side, page.left
    )
    y += {"margin": page.top, "bottomMargin": page.height - page.bottom}.get(from_top, 0)
    aligned = (None if e is None else e.findtext("{*}align") for e in (across, down))
    x, y = _aligned(page, (x, y, width, height), (from_side, from_top), *aligned)
    grouped = any(True for _ in element.iter("{*}wgp", "{*}wpc"))
    look = None if grouped else element.find(".//{*}wsp/{*}spPr")
    solid = None if look is None else look.find("{*}solidFill")
    if look is None:
        opaque = element.find(".//{*}pic") is not None
    else:
        has_fill = look.find("{*}noFill") is None and look.find("{*}solidFill/*/{*}alpha") is None
        styled = element.find(".//{*}wsp/{*}style/{*}fillRef")
        by_style = styled is not None and styled.get("idx") != "0"
        opaque = has_fill and (by_style or any(local(each).endswith("Fill") for each in look))
    about = element.find("{*}docPr")
    return Shape(
        element,
        (x, y, x + width, y + height),
        from_top in ("", "paragraph", "line"),
        (element.get("behindDoc") not in ("1", "true"), _number(element.get("relativeHeight"))),
        opaque,
        None if solid is None else palette.drawn(solid),
        element.find("{*}wrapNone") is None,
        about is not None and about.get("hidden") in ("1", "true"),
        grouped,
        element.find(".//{*}spAutoFit") is not None,
    )


def _old_shape(element: Element, page: Page) -> Shape:
    """As Word wrote them before 2010, with a style like a web page's."""
    pairs = (each.partition(":") for each in element.get("style", "").split(";"))
    style = {name.strip(): given.strip() for name, _, given in pairs}
    grouped = any(True for _ in element.iterancestors("{*}group"))
    x, y, width, height = (
        0 if grouped else twips(style.get(name), otherwise) / 20
        for name, otherwise in (
            ("margin-left", 0),
            ("margin-top", 0),
            ("width", 2000),
            ("height", 2000),
        )
    )
    x += 0 if style.get("mso-position-horizontal-relative") == "page" else page.left
    from_top = style.get("mso-position-vertical-relative", "text")
    y += page.top if from_top == "margin" else 0
    frames = style.get("mso-position-horizontal-relative", "margin"), from_top
    aligned = (style.get(f"mso-position-{way}") for way in ("horizontal", "vertical"))
    x, y = _aligned(page, (x, y, width, height), frames, *aligned)
    is_picture = element.find("{*}imagedata") is not None
    is_plain = local(element) != "shape" or element.find("{*}textbox") is not None
    wrap, depth = element.find("{*}wrap"), _number(style.get("z-index"))
    return Shape(
        element,
        (x, y, x + width, y + height),
        from_top in ("text", "line"),
        (depth >= 0, depth),
        is_picture or (is_plain and element.get("filled", "t") not in ("f", "false")),
        None if is_picture else parse_colour(element.get("fillcolor", "")) or WHITE,
        wrap is not None and wrap.get("type", "none") != "none",
        style.get("visibility") == "hidden",
        grouped,
        grouped
        or any("fit-shape-to-text:t" in e.get("style", "") for e in element.iter("{*}textbox")),
    )
