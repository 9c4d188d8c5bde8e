"""Chooses the paragraphs to which a copy's lines are tied."""

import re
from functools import cached_property
from itertools import islice

from lxml import etree

from tellmark.documents.word.package import Element, Package
from tellmark.documents.word.text import flow

_ABSTRACT = re.compile(r"\W*(abstract|summary|résumé|resumen|zusammenfassung|摘要)\b", re.I)
_REFERENCES = re.compile(
    r"[\W\d]*(references|bibliography|(literature|works) cited|参考文献)\W*$", re.I
)
_PROSE = 150  # characters
_OPENING_PARAGRAPHS = 80
_RUNS_IN_A_HEADING = 8
_PARAGRAPHS_IN_A_COLUMN = 8
_UNSTATED_PAGE = 11906, 15840
"""In twips. Each program takes its own paper for such a file, and this lies within A4 and Letter."""
_TWIPS = {"": 1, "pt": 20, "in": 1440, "cm": 566.93, "mm": 56.693, "pc": 240, "pi": 240}


def twips(measure: str | None, otherwise: float = 0) -> float:
    match = re.fullmatch(r"(-?\d{1,15}(?:\.\d*)?)(pt|in|cm|mm|pc|pi|)", (measure or "").strip())
    return float(match[1]) * _TWIPS[match[2]] if match else otherwise


def section_of(package: Package, element: Element) -> Element | None:
    """A section's properties stand at its end."""
    block = next(
        (e for e in (element, *element.iterancestors()) if e.getparent() is package.body), None
    )
    place = len(package.body) - 1 if block is None else package.body.index(block)
    return next((section for end, section in package.section_ends if end >= place), None)


def page_size(package: Package, section: Element | None) -> tuple[float, float]:
    """In twips."""
    size = None if section is None else section.find("{*}pgSz")
    width, height = (0 if size is None else twips(size.get(package.w + side)) for side in "wh")
    return width or _UNSTATED_PAGE[0], height or _UNSTATED_PAGE[1]


class Places:
    def __init__(self, package: Package) -> None:
        self._package, self._w = package, package.w
        self._paragraphs = list(flow(package.body))
        if not any(map(self._is_free, self._paragraphs)):
            # Word itself adds one after a last table.
            last, closing = etree.Element(f"{self._w}p"), package.body.find("{*}sectPr")
            package.body.insert(len(package.body) - (closing is not None), last)
            self._paragraphs.append(last)

    def words(self, paragraph: Element) -> str:
        return "".join(each.text or "" for each in paragraph.iter(f"{self._w}t"))

    def _start(self, paragraph: Element) -> str:
        """Enough to know a heading by. Some files have a run for every letter."""
        texts = islice(paragraph.iter(f"{self._w}t"), _RUNS_IN_A_HEADING)
        return "".join(each.text or "" for each in texts)

    @cached_property
    def _framed_styles(self) -> set[str | None]:
        return {
            style.get(f"{self._w}styleId")
            for part in self._package.related_parts("styles")
            for frame in part.iter(f"{self._w}framePr")
            for style in frame.iterancestors(f"{self._w}style")
        }

    def _is_framed(self, paragraph: Element | None) -> bool:
        if paragraph is None or (look := paragraph.find(f"{self._w}pPr")) is None:
            return False
        style = look.find(f"{self._w}pStyle")
        by_style = style is not None and style.get(f"{self._w}val") in self._framed_styles
        return by_style or look.find(f"{self._w}framePr") is not None

    def _is_free(self, paragraph: Element) -> bool:
        """A frame before it would not come between a frame and its anchor, or be deleted with it.

        Nor is it in a content control, where a frame joins the text and hidden text can show.
        """
        return not (
            next(paragraph.iterancestors(f"{self._w}sdt"), None) is not None
            or self._is_framed(paragraph)
            or self._is_framed(paragraph.getprevious())
            or paragraph.find("{*}pPr/{*}rPr/{*}del") is not None
            or paragraph.find("{*}pPr/{*}rPr/{*}moveFrom") is not None
        )

    def _is_calm(self, paragraph: Element) -> bool:
        """Also nothing hangs on it or starts at it, which a neighbour could move."""
        delicate = ("sectPr", "pageBreakBefore", "drawing", "pict", "br", "numPr", "pBdr", "object")
        tags = [self._w + name for name in delicate]
        before = paragraph.getprevious()
        return (
            self._is_free(paragraph)
            and next(paragraph.iter(*tags), None) is None
            and before is not None
            and before.tag != f"{self._w}tbl"
            and next(before.iter(f"{self._w}sectPr", f"{self._w}br"), None) is None
        )

    def _best(self, among: list[Element], shortest: int) -> Element:
        """The first of these that is calm and long enough, or failing that comes nearest."""
        choices = (
            (p for p in among if len(self.words(p)) >= shortest and self._is_calm(p)),
            (p for p in among if self.words(p).strip() and self._is_calm(p)),
            (p for p in (*among, *self._paragraphs) if self._is_free(p)),
        )
        return next(paragraph for choice in choices for paragraph in choice)

    def for_frame(self, paragraph: Element) -> Element:
        """In columns, LibreOffice moves a footnote that follows a frame to the next column."""
        section = section_of(self._package, paragraph)
        columns = None if section is None else section.find("{*}cols")
        if columns is None or columns.get(f"{self._w}num", "1") == "1":
            return paragraph
        at = self._paragraphs.index(paragraph)
        column = self._paragraphs[at : at + _PARAGRAPHS_IN_A_COLUMN]
        noted = (p for p in reversed(column) if p.find(".//{*}footnoteReference") is not None)
        return next(filter(self._is_calm, noted), paragraph)

    @cached_property
    def first(self) -> Element:
        return self._best(self._paragraphs, 1)

    @cached_property
    def last(self) -> Element:
        return self._best(self._paragraphs[::-1], 1)

    @property
    def very_last(self) -> Element:
        return self._paragraphs[-1]

    @cached_property
    def abstract(self) -> Element:
        opening = enumerate(self._paragraphs[:_OPENING_PARAGRAPHS])
        start = next((n for n, paragraph in opening if _ABSTRACT.match(self._start(paragraph))), 0)
        return self._best(self._paragraphs[start:], _PROSE)

    @cached_property
    def end_of_body(self) -> Element:
        backwards = self._paragraphs[::-1]
        heading = (
            n for n, paragraph in enumerate(backwards) if _REFERENCES.match(self._start(paragraph))
        )
        return self._best(backwards[next(heading, -1) + 1 :], _PROSE)
