"""A small kit over ReportLab. Every function takes plain text, never markup."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    LongTable,
    PageTemplate,
    Paragraph,
    Table,
)
from reportlab.platypus.doctemplate import LayoutError

from tellmark.files import replacing
from tellmark.progress import Progress, silent
from tellmark.reports.fonts import BOLD, REGULAR, load_fonts, markup
from tellmark.schemes.folding import Span
from tellmark.text import clipped, squeeze

MARGIN = 56
WIDTH = A4[0] - 2 * MARGIN
INK, GREY, RULE, TINT = map(HexColor, ("#1d3557", "#555555", "#c5ccd6", "#eef2f7"))
HIGHLIGHT = "#ffe680"
_PIECE = 3_000  # ReportLab's time to break a paragraph over pages grows as its length squared
_TALLEST_ROW = 560
_PADDING = 5
_HEIGHT = A4[1] - 2 * MARGIN
_ROOM_FOR_A_HEADING = 90
_LEAST_ON_A_PAGE = _HEIGHT / 4

load_fonts()
BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=10, leading=14, spaceAfter=6)
TITLE = ParagraphStyle("title", BODY, fontName=BOLD, fontSize=20, leading=25, textColor=INK)
HEADING = ParagraphStyle("heading", TITLE, fontSize=13, leading=17, spaceBefore=14)
SUBHEADING = ParagraphStyle(
    "subheading", HEADING, fontSize=10.5, leading=14, spaceBefore=9, spaceAfter=2
)
SMALL = ParagraphStyle("small", BODY, fontSize=8.5, leading=11.5, spaceAfter=4, textColor=GREY)
QUOTE = ParagraphStyle("quote", BODY, fontSize=9.5, leading=13.5, leftIndent=14, rightIndent=14)
CAPTION = ParagraphStyle("caption", SMALL, leftIndent=QUOTE.leftIndent)
CALLOUT = ParagraphStyle(
    "callout",
    BODY,
    backColor=TINT,
    borderPadding=8,
    leftIndent=8,
    rightIndent=8,
    spaceBefore=14,
    spaceAfter=16,
)
CELL = ParagraphStyle("cell", BODY, fontSize=9, leading=12, spaceAfter=0)
CELL_HEADING = ParagraphStyle("cell heading", CELL, fontName=BOLD)


def paragraph(text: str, style: ParagraphStyle = BODY) -> Paragraph:
    return Paragraph(markup(text, style.fontSize), style)


class _Heading(Paragraph):
    """It needs room below it. To keep it with all of a long table would leave a page bare."""

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        wrapped = super().wrap(width, height)
        return wrapped if height >= _ROOM_FOR_A_HEADING else (width, _ROOM_FOR_A_HEADING)

    def split(self, width: float, height: float) -> list[Flowable]:
        return []


def heading(text: str) -> Paragraph:
    return _Heading(markup(text, HEADING.fontSize), HEADING)


def highlighted(text: str, spans: Iterable[Span], style: ParagraphStyle = QUOTE) -> Paragraph:
    """The spans, which may overlap, are (start, end). Zero-width characters are spelled out."""
    parts, at, size = [], 0, style.fontSize
    for start, end in sorted(spans):
        start = max(start, at)
        if end > start:
            match = markup(text[start:end], size)
            parts += [markup(text[at:start], size), f'<font backColor="{HIGHLIGHT}">{match}</font>']
            at = end
    return Paragraph("".join(parts) + markup(text[at:], size), style)


def long_text(
    text: str, spans: Sequence[Span] = (), style: ParagraphStyle = QUOTE
) -> list[Flowable]:
    """As `highlighted`, for a text of any length, such as a whole review."""
    return [
        highlighted(
            text[start:end],
            [
                (first - start, last - start)
                for first, last in spans
                if first < end and last > start
            ],
            style,
        )
        for start, end in _pieces(text)
    ]


def _pieces(text: str) -> Iterator[Span]:
    start = 0
    while len(text) - start > _PIECE:
        breaks = (text.rfind(gap, start + _PIECE // 3, start + _PIECE) for gap in "\n ")
        end = next((found for found in breaks if found > 0), None)
        yield start, end or start + _PIECE
        start = end + 1 if end else start + _PIECE
    yield start, len(text)


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], widths: Sequence[float] = ()
) -> Table:
    """`widths` are shares of the page's width. The header is repeated on every page."""
    return _grid([header, *rows], widths or [1] * len(header), has_header=True)


def facts(rows: Iterable[tuple[str, object]], widths: Sequence[float] = (1, 3)) -> Table:
    """Names in bold, each with its value."""
    return _grid(list(rows) or [("", "")], widths, has_header=False)


def _grid(rows: list[Sequence[object]], shares: Sequence[float], *, has_header: bool) -> Table:
    widths = [WIDTH * share / sum(shares) for share in shares]
    data: list[list[Any]] = []
    look: list[Any] = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LEFTPADDING", (0, 0), (-1, -1), _PADDING),
        ("RIGHTPADDING", (0, 0), (-1, -1), _PADDING),
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE),
        ("BACKGROUND", (0, 0), (-1, 0) if has_header else (0, -1), TINT),
    ]
    for number, row in enumerate(rows):
        cells = [
            _parts(value, width, bold=(number if has_header else column) == 0)
            for column, (value, width) in enumerate(zip(row, widths, strict=True))
        ]
        for line in range(max(map(len, cells))):
            data.append([parts[line] if line < len(parts) else "" for parts in cells])
    return LongTable(data, widths, style=look, repeatRows=int(has_header), spaceAfter=8)


def _parts(value: object, width: float, *, bold: bool) -> list[Flowable]:
    """A cell in parts that each fit on a page: ReportLab gives up on a taller row."""
    text = "" if value is None else str(value)
    parts = long_text(text, (), CELL_HEADING if bold else CELL)
    if len(text) < _TALLEST_ROW / CELL.leading:
        return parts
    fitting, room = [], width - 2 * _PADDING
    for part in parts:
        while part.wrap(room, _TALLEST_ROW)[1] > _TALLEST_ROW:
            first, part = part.split(room, _TALLEST_ROW)
            fitting.append(first)
        fitting.append(part)
    return fitting


class _Gauge(Flowable):
    """Learns how much room is left where it is put."""

    room = 0.0

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        self.room = height
        return 0, 0

    def draw(self) -> None:
        pass


class _Document(BaseDocTemplate):
    """Laid out in memory. It notes how much of each page was filled."""

    def __init__(self, title: str, progress: Progress, heights: dict[int, float]) -> None:
        """`heights` are for the pages that are to end early, by their numbers."""
        self.data, self.filled = BytesIO(), dict[int, float]()
        self._heights, self._progress = heights, progress
        self._footer = paragraph(clipped(title, 80), SMALL)
        self._template = PageTemplate(onPage=self._begin_page, onPageEnd=self._draw_footer)
        super().__init__(
            self.data,
            pagesize=A4,
            pageTemplates=[self._template],
            title=title,
            author="Tellmark",
            creator="Tellmark",
            subject="",
            lang="en",
            initialFontName=REGULAR,
        )

    def _begin_page(self, canvas: Canvas, _: BaseDocTemplate) -> None:
        page = canvas.getPageNumber()
        height, top = self._heights.get(page, _HEIGHT), MARGIN + _HEIGHT
        self._template.frames = [Frame(MARGIN, top - height, WIDTH, height, 0, 0, 0, 0)]

    def _draw_footer(self, canvas: Canvas, _: BaseDocTemplate) -> None:
        page = canvas.getPageNumber()
        gauge = _Gauge()
        self._template.frames[0].add(gauge, canvas)
        self.filled[page] = self._heights.get(page, _HEIGHT) - gauge.room
        self._progress("Writing the PDF", page, 0)
        height = self._footer.wrap(WIDTH - 60, MARGIN)[1]
        self._footer.drawOn(canvas, MARGIN, 40 - height)
        canvas.setFont(REGULAR, SMALL.fontSize)
        canvas.setFillColor(GREY)
        canvas.drawRightString(MARGIN + WIDTH, 40 - SMALL.fontSize, f"Page {page}")


def write_pdf(
    path: Path, title: str, flowables: Iterable[Flowable], progress: Progress = silent
) -> None:
    """`title` goes in the file's properties and at the foot of each page, beside its number."""
    story = list(flowables) or [paragraph("")]

    def laid_out(heights: dict[int, float]) -> _Document:
        document = _Document(squeeze(title), progress, heights)
        document.build(deepcopy(story))  # laying out changes them
        return document

    document = laid_out({})
    last = len(document.filled)
    if last > 1 and (lack := _LEAST_ON_A_PAGE - document.filled[last]) > 0:
        with suppress(LayoutError):  # a tall row may need all of the page before
            document = laid_out({last - 1: document.filled[last - 1] - lack})
    with replacing(path) as partial:
        partial.write_bytes(document.data.getvalue())
