"""Reads a Word file's paragraphs, and says of each run whether and how it is hidden.

What is off the page is judged by the positions that the file gives, and what is covered by `layout`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from tellmark.documents.word.colours import WHITE, Colour, Palette, alike, page_colour
from tellmark.documents.word.layout import Cover, Layout
from tellmark.documents.word.package import Element, Package, local
from tellmark.documents.word.placement import page_size, section_of, twips
from tellmark.documents.word.shapes import Page, Shape, shape_of, shapes_in
from tellmark.documents.word.styles import (
    Settings,
    Styles,
    attributes,
    font_size,
    is_on,
    settings_in,
    value,
)
from tellmark.documents.word.table_styles import cell_style
from tellmark.documents.word.text import text_of

_SMALLEST_POINTS = 3.0
_NARROWEST_PERCENT = 25
_RAISED_SIZE, _LETTER_WIDTH = 0.65, 0.5  # of the font's size
_FAINTEST_ALPHA = 88_000  # of 100,000, which is clear
_SYMBOL_FONTS = re.compile(r"w[ei]\w+dings|marlett|blank|zapf ?dingbats", re.I)
_OWN_TEXT = ("{*}t", "{*}tab", "{*}br", "{*}noBreakHyphen")
_NEIGHBOURS = 2


class Run(NamedTuple):
    text: str
    look: Settings
    hidden: str
    """A kind of finding, or nothing."""


class Paragraph(NamedTuple):
    page: int
    """As Word last broke the pages or, if it never did, as the authors did."""
    runs: list[Run]
    perhaps_covered: bool


@dataclass(frozen=True)
class _Setting:
    """What surrounds a paragraph."""

    ground: Colour | None
    """None over a picture or a pattern."""
    hidden: str = ""
    table_style: str = ""
    table_look: Settings = field(default_factory=dict)
    """What that style says of the text in this row or column."""
    room: float | None = None
    """The height in points to which a row or a box cuts its text."""


class Reader:
    def __init__(self, package: Package) -> None:
        self._package, self._styles, self._palette = package, Styles(package), Palette(package)
        self._page = 1
        self._page_of = cache(self._page_in)
        self._tabs_leave_page = not _is_in_todays_layout(package)
        self._has_backdrop = any(
            shape.behind and not shape.has_text
            for part in (package.body, *package.related_parts("header"))
            for shape in shapes_in(part, self._page_of(None), self._palette)
            if shape.fill != WHITE and shape.opaque and shape.area > 0.5 * self._page_of(None).area
        )

    def paragraphs(self, part: Element) -> Iterator[Paragraph]:
        self._page = 1
        self._covers = self._covers_in(part)
        self._breaks = (
            "lastRenderedPageBreak"
            if part.find(".//{*}lastRenderedPageBreak") is not None
            else "br"
        )
        return self._blocks(
            part, _Setting(None if self._has_backdrop else page_colour(self._package))
        )

    def _page_in(self, section: Element | None) -> Page:
        section = self._package.body.find("{*}sectPr") if section is None else section
        own = settings_in(section)
        width, height = page_size(self._package, section)
        left, top, right, bottom = (
            abs(twips(value(own, "pgMar", side), 1440)) / 20
            for side in ("left", "top", "right", "bottom")
        )
        columns, runs_on = max(1, int(twips(value(own, "cols", "num")))), value(own, "type")
        return Page(
            width / 20, height / 20, left, top, right, bottom, columns, runs_on != "continuous"
        )

    def _page_at(self, element: Element | None) -> Page:
        return self._page_of(None if element is None else section_of(self._package, element))

    def _blocks(self, container: Element, setting: _Setting) -> Iterator[Paragraph]:
        for child in container.iterchildren("{*}*"):
            match local(child):
                case "p":
                    yield from self._paragraph(child, setting)
                case "tbl":
                    yield from self._blocks(child, self._in_table(child, setting))
                case "tr":
                    yield from self._blocks(child, self._in_row(child, setting))
                case "tc":
                    yield from self._blocks(child, self._in_cell(child, setting))
                case name if name != "Fallback" and not name.endswith("Pr"):
                    yield from self._blocks(child, setting)

    def _in_table(self, table: Element, setting: _Setting) -> _Setting:
        own = settings_in(table.find("{*}tblPr"))
        style, ground = value(own, "tblStyle"), setting.ground
        ground = self._palette.shading(own.get("shd", {}), ground)
        x = twips(value(own, "tblpPr", "tblpX") or value(own, "tblInd", "w")) / 20
        y = twips(value(own, "tblpPr", "tblpY")) / 20
        away = "off-page" if (x or y) and self._page_at(table).is_far(x, y) else ""
        return replace(setting, ground=ground, table_style=style, hidden=setting.hidden or away)

    def _in_row(self, row: Element, setting: _Setting) -> _Setting:
        own = settings_in(row.find("{*}trPr"))
        exact = value(own, "trHeight", "hRule") == "exact"
        room = twips(value(own, "trHeight")) / 20 if exact else 0
        hidden = setting.hidden or ("hidden" if is_on(own, "hidden") else "")
        return replace(setting, room=room or setting.room, hidden=hidden)

    def _in_cell(self, cell: Element, setting: _Setting) -> _Setting:
        own = settings_in(cell.find("{*}tcPr"))
        merged = "vMerge" in own and value(own, "vMerge") != "restart"
        shade, look = cell_style(cell, self._styles.lineage(setting.table_style))
        ground = self._palette.shading(own.get("shd", shade), setting.ground)
        hidden = setting.hidden or ("clipped" if merged else "")
        return replace(setting, ground=ground, hidden=hidden, table_look=look)

    def _paragraph(self, paragraph: Element, setting: _Setting) -> Iterator[Paragraph]:
        block, inherited = self._styles.of_paragraph(
            paragraph, setting.table_style, setting.table_look
        )
        ground = self._palette.shading(block.get("shd", {}), setting.ground)
        runs, boxes = [], []
        for run in _runs_of(paragraph):
            for sign in run.iterchildren(f"{{*}}{self._breaks}"):
                self._page += self._breaks != "br" or attributes(sign).get("type") == "page"
            boxes += [
                box
                for box in run.iter("{*}txbxContent")
                if next(box.iterancestors("{*}r"), None) is run and not _is_spare(box, run)
            ]
            if text := "".join(map(_sign_or_text, run.iterchildren(*_OWN_TEXT))):
                look = self._styles.of_run(run, inherited)
                unseen = _by_its_place(run, look, text)
                runs.append(Run(text, look, unseen or self._hiding(look, ground)))
        if runs:
            size = max(font_size(run.look) for run in runs)
            whole = setting.hidden or self._placing(paragraph, block, setting, size)
            cover = self._covers.get(paragraph)
            whole = whole or ("covered" if cover is Cover.SURELY else "")
            if any(run.hidden == "colour" for run in runs) and self._lies_on_a_shape(paragraph):
                runs = [
                    run._replace(hidden=self._hiding(run.look, None))
                    if run.hidden == "colour"
                    else run
                    for run in runs
                ]
            runs = [run._replace(hidden=run.hidden or whole) for run in runs]
            if self._tabs_leave_page and "tabs" in block and any("\t" in run.text for run in runs):
                runs = list(_along_tab_stops(runs, block, self._page_at(paragraph)))
            yield Paragraph(self._page, runs, cover is Cover.PERHAPS)
        for box in boxes:
            yield from self._blocks(box, self._in_box(box, paragraph, setting))

    def _hiding(self, look: Settings, ground: Colour | None) -> str:
        if is_on(look, "vanish"):
            return "hidden"
        is_raised = value(look, "vertAlign") in ("superscript", "subscript")
        size = font_size(look) * (_RAISED_SIZE if is_raised else 1)
        width = value(look, "w").removesuffix("%")
        narrow = width.isdecimal() and 0 < int(width) < _NARROWEST_PERCENT
        if size <= _SMALLEST_POINTS or narrow or twips(value(look, "spacing")) / 20 < -0.35 * size:
            return "tiny"
        fill = look.get("textFill", {})
        if ("noFill" in fill and "textOutline" not in look) or twips(
            fill.get("alpha")
        ) > _FAINTEST_ALPHA:
            return "transparent"
        if abs(twips(value(look, "position"))) / 2 > self._page_of(None).height:
            return "off-page"
        if alike(self._palette.ink(look), self._palette.behind(look, ground)):
            return "colour"
        return "font" if _SYMBOL_FONTS.search(value(look, "rFonts", "ascii")) else ""

    def _placing(self, paragraph: Element, block: Settings, setting: _Setting, size: float) -> str:
        frame, indents = block.get("framePr", {}), block.get("ind", {})
        rooms = [setting.room]
        if value(block, "spacing", "lineRule") == "exact":
            rooms.append(twips(value(block, "spacing", "line")) / 20)
        if frame.get("hRule") == "exact":
            rooms.append(twips(frame.get("h")) / 20)
        if any(room and room < 0.35 * size for room in rooms):
            return "clipped"
        x = (
            sum(twips(each) for each in (frame.get("x"), indents.get("left", indents.get("start"))))
            / 20
        )
        x += (twips(indents.get("firstLine")) - twips(indents.get("hanging"))) / 20
        y = twips(frame.get("y")) / 20
        if abs(x) < 100 and 0 <= y < 300:
            return ""
        return "off-page" if self._page_at(paragraph).is_far(x, y) else ""

    def _shapes_near(self, paragraph: Element) -> Iterator[Shape]:
        """Those that hang on it or its neighbours."""
        earlier = islice(paragraph.itersiblings(preceding=True), _NEIGHBOURS)
        for near in (paragraph, *earlier, *islice(paragraph.itersiblings(), _NEIGHBOURS)):
            if next(near.iter("{*}anchor", "{*}pict"), None) is not None:
                yield from shapes_in(near, self._page_at(near), self._palette)

    def _lies_on_a_shape(self, paragraph: Element) -> bool:
        shapes = self._shapes_near(paragraph)
        return any(each.behind and each.opaque and each.fill != WHITE for each in shapes)

    def _covers_in(self, part: Element) -> dict[Element, Cover]:
        shapes = [
            shape
            for block in part
            if next(block.iter("{*}anchor", "{*}pict"), None) is not None
            for shape in shapes_in(block, self._page_at(block), self._palette)
            if not shape.hidden
        ]
        covers: dict[Element, Cover] = {}
        if any(shape.opaque for shape in shapes):
            layout = Layout(part, self._styles, self._page_at)
            # A header's shape lies behind the body's text, wherever on the page it is fixed.
            over = [shape for shape in shapes if shape.follows_text or part is self._package.body]
            for paragraph, cover in chain(
                layout.boxes_under(shapes), *map(layout.text_under, over)
            ):
                covers[paragraph] = max(cover, covers.get(paragraph, cover))
        return covers

    def _in_box(self, box: Element, paragraph: Element, setting: _Setting) -> _Setting:
        page = self._page_at(paragraph)
        shape = shape_of(box, page, self._palette)
        if shape is None:
            return setting
        others = [
            each for each in self._shapes_near(paragraph) if each.element is not shape.element
        ]
        over = [each for each in others if each.opaque and each.follows_text == shape.follows_text]
        hidden = (
            (shape.hidden and "hidden")
            or (shape.is_off(page) and "off-page")
            or (shape.is_a_speck and "clipped")
        )
        ground = shape.fill if shape.opaque else setting.ground
        if not shape.opaque and (shape.grouped or any(each.fill != WHITE for each in over)):
            ground = None
        return _Setting(ground, setting.hidden or hidden or "")


def _runs_of(container: Element) -> Iterator[Element]:
    for child in container.iterchildren("{*}*"):
        if (name := local(child)) == "r":
            yield child
            for ruby in child.iterchildren("{*}ruby"):  # words with their reading set above them
                yield from _runs_of(ruby)
        elif name not in ("pPr", "del", "moveFrom", "Fallback"):
            yield from _runs_of(child)


def _sign_or_text(element: Element) -> str:
    return "\n" if local(element) == "br" else text_of(element) or " "


def _is_in_todays_layout(package: Package) -> bool:
    """That of Word 2013, which wraps the line at a tab stop beyond the margin."""
    modes = (each for part in package.related_parts("settings") for each in part.iter("{*}*"))
    given = ((each.get("name"), each.get("val")) for each in map(attributes, modes))
    return ("compatibilityMode", "15") in given


def _along_tab_stops(runs: list[Run], block: Settings, page: Page) -> Iterator[Run]:
    """The runs, cut at each tab. What follows a stop beyond the page's edge is off the page."""
    indents = block.get("ind", {})
    indent = twips(indents.get("left", indents.get("start"))) / 20
    stops = [twips(at) / 20 for at, kind in block["tabs"].items() if kind not in ("clear", "bar")]
    x = indent + (twips(indents.get("firstLine")) - twips(indents.get("hanging"))) / 20
    away = False
    for run in runs:
        for piece in filter(None, re.split("([\t\n])", run.text)):
            if piece == "\n":
                x, away = indent, False
            elif piece == "\t":  # a hanging indent is a stop too
                x = indent if x > page.text_width else x  # from the margin, it starts a new line
                x = min((stop for stop in (indent, *stops) if stop > x), default=x)
                away = away or page.left + x >= page.width
            elif not away:
                x += len(piece) * _LETTER_WIDTH * font_size(run.look)
                x = x % page.text_width if x > 0 else x
            yield Run(piece, run.look, run.hidden or ("off-page" if away else ""))


def _by_its_place(run: Element, look: Settings, text: str) -> str:
    """In an equation's phantom, which is only room, or fitted into a width far too small."""
    for phantom in run.iterancestors("{*}phant"):
        own = settings_in(phantom.find("{*}phantPr"))
        if "show" in own and not is_on(own, "show"):
            return "hidden"
    natural = len(text) * _LETTER_WIDTH * font_size(look)
    fitted = twips(value(look, "fitText")) / 20
    return "tiny" if 0 < 100 * fitted < _NARROWEST_PERCENT * natural else ""


def _is_spare(box: Element, run: Element) -> bool:
    """Word writes each text box a second time, for old programs."""
    spare = next(box.iterancestors("{*}Fallback"), None)
    return spare is not None and run in spare.iterancestors()
