"""Estimates how far down its page each paragraph stands, to tell what a floating shape lies over.

Word's own layout depends on fonts that the file does not hold, so every height comes with a doubt.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from tellmark.documents.word.package import Element, local
from tellmark.documents.word.placement import twips
from tellmark.documents.word.shapes import EMU, Page, Shape
from tellmark.documents.word.styles import Styles, attributes, font_size, is_on, settings_in, value

_LINE_SPACING, _LETTER_WIDTH = 1.15, 0.45  # of the font's size
_DOUBT = 0.2  # of a distance that was estimated
_FEW_WORDS = 60  # points
_MOSTLY = 0.7
_MOST_BOXES = 1_000
_UNMEASURED = [
    f"{{*}}{name}"
    for name in (
        *("lastRenderedPageBreak", "sectPr", "object", "imagedata", "oMathPara"),
        *("wrapSquare", "wrapTight", "wrapThrough", "wrapTopAndBottom"),
    )
]


class Cover(IntEnum):
    PERHAPS = 1
    SURELY = 2


@dataclass(frozen=True)
class Row:
    """A paragraph's lines. Heights are in points from the start of the text, as if it were a scroll."""

    paragraph: Element
    top: float
    bottom: float
    line: float
    left: float
    right: float
    """Equal to `left` if it has no text."""
    page_top: float
    doubt: float
    """By how much `page_top` may be wrong, seen from here."""


class Layout:
    def __init__(
        self, body: Element, styles: Styles, page_at: Callable[[Element | None], Page]
    ) -> None:
        self._styles, self._page_at = styles, page_at
        self._rows: list[Row] = []
        self._crowded: set[float] = set()
        """The tops of the pages with things whose height is not estimated, or that ran full."""
        self._y = self._page_top = self._last_break = 0.0
        for block in body.iterchildren("{*}*"):
            page = page_at(block)
            self._lay_out(block, page, page.left, page.text_width / page.columns)
        self._first = {row.paragraph: row for row in reversed(self._rows)}
        self._rows.sort(key=lambda row: row.top)

    def _place(self, shape: Shape) -> tuple[Row, float, float] | None:
        """The row that it hangs on, where its own heights count from, and the doubt about its top."""
        anchor = self._first.get(next(shape.element.iterancestors("{*}p"), shape.element))
        if anchor is None:
            return None
        if shape.follows_text:
            return anchor, anchor.top, _DOUBT * abs(shape.box[1])
        margin = self._page_at(anchor.paragraph).top
        return (
            anchor,
            anchor.page_top - margin,
            anchor.doubt + _DOUBT * max(0, shape.box[1] - margin),
        )

    def boxes_under(self, shapes: list[Shape]) -> Iterator[tuple[Element, Cover]]:
        """The paragraphs of those text boxes that another of the shapes may lie over."""
        placed = [(shape, *place) for shape in shapes if (place := self._place(shape))]
        for box, _, start, doubt in [each for each in placed if each[0].has_text][:_MOST_BOXES]:
            left, top, right, bottom = box.box
            for shape, _, its_start, its_doubt in placed:
                if not shape.opaque or shape.order <= box.order:
                    continue
                shift, unsure = start - its_start, max(doubt, its_doubt)
                nearest = min(max(shape.box[1] - top, shift - unsure), shift + unsure)
                if not shift and shape.covers(box.box):
                    cover = Cover.SURELY
                elif shift and shape.covers((left, top + nearest, right, bottom + nearest)):
                    cover = Cover.PERHAPS
                else:
                    continue
                yield from (
                    (each, cover) for each in box.element.iterfind(".//{*}txbxContent//{*}p")
                )

    def text_under(self, shape: Shape) -> Iterator[tuple[Element, Cover]]:
        """The paragraphs of running text that the shape may lie over."""
        if (
            shape.behind
            or shape.pushes_text
            or not (shape.opaque and (place := self._place(shape)))
        ):
            return
        (anchor, start, doubt), stretch = place, 0.0
        page, (left, top, right, bottom) = self._page_at(anchor.paragraph), shape.box
        if not shape.follows_text:
            if bottom <= page.top or top >= page.height - page.bottom:
                return
            # Then all that is known is the page, so any of its text may be at the shape's height.
            if page.columns > 1 or anchor.page_top in self._crowded or anchor.doubt:
                stretch = page.text_height * page.columns
        top, bottom = start + top, start + bottom
        end = bisect_left(self._rows, bottom + doubt + stretch, key=lambda row: row.top)
        near = [
            (row, across / (row.right - row.left))
            for row in self._rows[:end]
            if row.bottom > top - doubt - stretch
            and (across := min(right, row.right) - max(left, row.left))
            >= min(_FEW_WORDS, max(1, _MOSTLY * (row.right - row.left)))
            and bottom - top >= _MOSTLY * row.line
        ]
        # Authors make room for a figure with empty lines.
        taken = sum(max(0, min(bottom, row.bottom) - max(top, row.top)) for row, _ in near)
        has_room = not stretch and taken + doubt < (1 - _MOSTLY) * (bottom - top)
        for row, share in near:
            down = min(bottom - doubt, row.bottom) - max(top + doubt, row.top)
            if share * down >= _MOSTLY * (row.bottom - row.top):
                yield row.paragraph, Cover.SURELY
            elif not has_room:
                yield row.paragraph, Cover.PERHAPS

    def _lay_out(self, block: Element, page: Page, left: float, width: float) -> None:
        match local(block):
            case "p":
                self._paragraph(block, page, left, width)
            case "tr":
                cells = block.findall("{*}tc")
                least = twips(value(settings_in(block.find("{*}trPr")), "trHeight")) / 20
                top, bottom = self._y, self._y + least
                for number, cell in enumerate(cells):
                    self._y, share = top, width / len(cells)
                    self._lay_out(cell, page, left + number * share, share)
                    bottom = max(bottom, self._y)
                self._y = bottom
            case "tbl" | "tc" | "sdt" | "sdtContent" | "customXml" | "footnote" | "endnote":
                for child in block.iterchildren("{*}*"):
                    self._lay_out(child, page, left, width)

    def _paragraph(self, paragraph: Element, page: Page, left: float, width: float) -> None:
        block, look = self._styles.of_paragraph(paragraph)
        if "framePr" in block or next(paragraph.iter(*_UNMEASURED), None) is not None:
            self._crowded.add(self._page_top)
        runs = paragraph.findall("{*}r") + paragraph.findall("*/{*}r")
        size = font_size(self._styles.of_run(runs[-1], look) if runs else look)
        spacing = block.get("spacing", {})
        line, given = _LINE_SPACING * size, twips(spacing.get("line"))
        match spacing.get("lineRule", "auto"):
            case "auto":
                line *= (given or 240) / 240
            case rule:
                line = max(given / 20, line if rule == "atLeast" else 1)
        if is_on(block, "pageBreakBefore"):
            self._break_page()
        self._y += twips(spacing.get("before")) / 20
        for number, (letters, picture) in enumerate(_between_breaks(runs)):
            if number:
                self._break_page()
            room = page.text_height * page.columns
            self._page_top += max(0, self._y - self._page_top) // room * room
            length = letters * _LETTER_WIDTH * size
            height = line * max(1, math.ceil(length / width))
            # In columns, text at any height can stand at either side.
            reach = min(length, width) if page.columns == 1 or not length else page.text_width
            doubt = _DOUBT * (self._page_top - self._last_break)
            top, self._y = self._y + picture, self._y + picture + height
            self._rows.append(
                Row(paragraph, top, self._y, line, left, left + reach, self._page_top, doubt)
            )
        self._y += twips(spacing.get("after")) / 20
        if "sectPr" in block and self._page_at(paragraph.getnext()).starts_page:
            self._break_page()

    def _break_page(self) -> None:
        """Leaves a wide gap, so that no doubt reaches from one page into the next."""
        self._y = self._page_top = self._last_break = self._y + 10_000


def _between_breaks(runs: list[Element]) -> Iterator[tuple[int, float]]:
    """For the part on each page: how many letters it has, and the height of its tallest picture."""
    letters, picture = 0, 0.0
    for run in runs:
        for each in run.iterchildren("{*}t", "{*}br", "{*}lastRenderedPageBreak", "{*}drawing"):
            if (name := local(each)) == "t":
                letters += len(each.text or "") if letters or (each.text or "").strip() else 0
            elif (extent := each.find("{*}inline/{*}extent")) is not None:
                picture = max(picture, twips(extent.get("cy")) / EMU)
            elif name.startswith("last") or attributes(each).get("type") == "page":
                yield letters, picture
                letters, picture = 0, 0
    yield letters, picture
