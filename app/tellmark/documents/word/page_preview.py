"""Draws a Word file for the side-by-side view: as pages if it can be converted, or else as text."""

import html
import io
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import pymupdf

from tellmark.documents.converting import NoConverter, convert_to_pdf
from tellmark.documents.pdf import viewing
from tellmark.documents.pdf.paper import A4, INSIDE_MARGINS
from tellmark.documents.views import BODY_READER, REVEALED, Look, PageView
from tellmark.documents.word.hiding import Reader
from tellmark.documents.word.package import Package
from tellmark.documents.word.styles import font_size, is_on
from tellmark.documents.word.text import text_of, whole_text
from tellmark.errors import TellmarkError
from tellmark.sources import Source

_WHOLE = "The text is the whole file's: a model gets no pages from a Word file."


class _Opened(NamedTuple):
    pages: pymupdf.Document
    whole: str
    body: str
    remark: str


@lru_cache(4)
def _open(file: Source, *version: int) -> _Opened:
    data = file.read()
    package = Package(data, file.name)
    try:
        (pdf,) = convert_to_pdf([(f"{file.file.stem}.docx", data)])
        remark = f"Word may break the pages a little differently. {_WHOLE}"
    except TellmarkError as error:
        pdf = _as_formatted_text(package)
        why = (
            "Install LibreOffice to see its pages"
            if isinstance(error, NoConverter)
            else "It could not be converted"
        )
        remark = f"Shown as formatted text, without its layout and figures. {why}. {_WHOLE}"
    pages = pymupdf.open(stream=pdf, filetype="pdf")
    return _Opened(pages, whole_text(package), text_of(package.body), remark)


def _opened(file: Source) -> _Opened:
    version: tuple[int, ...] = ()
    with suppress(OSError):  # reading it says what is wrong
        status = file.path.stat()
        version = status.st_mtime_ns, status.st_size
    return _open(file, *version)


def _as_formatted_text(package: Package) -> bytes:
    """What a person can see of each paragraph."""
    paragraphs = []
    for paragraph in Reader(package).paragraphs(package.body):
        runs = (
            f'<span style="font-size: {min(font_size(run.look), 40):.1f}pt;'
            f" font-weight: {'bold' if is_on(run.look, 'b') else 'normal'};"
            f' font-style: {"italic" if is_on(run.look, "i") else "normal"}">'
            f"{html.escape(run.text)}</span>"
            for run in paragraph.runs
            if not run.hidden
        )
        paragraphs.append(f"<p>{''.join(runs)}</p>")
    story = pymupdf.Story("".join(paragraphs), "p {margin: 0 0 5pt; font-family: serif}")
    made = io.BytesIO()
    writer = pymupdf.DocumentWriter(made)
    story.write(writer, lambda *_: (A4, INSIDE_MARGINS, None))
    writer.close()
    return made.getvalue()


def _page(opened: _Opened, number: int) -> pymupdf.Page:
    """A finding's page is an estimate, which may lie past the end."""
    return opened.pages[min(number, opened.pages.page_count) - 1]


def draw_page(look: Look) -> PageView:
    opened = _opened(look.file)
    page = _page(opened, look.page)
    scale = look.scale or look.width / page.rect.width
    picture = viewing.draw(page, scale, look.part)
    if look.minus:
        original = _page(_opened(look.minus[0]), look.minus[1])
        picture = viewing.difference(picture, viewing.draw(original, scale, look.part))
    text = opened.body if look.engine == BODY_READER else opened.whole
    text = "" if look.part else text.translate(REVEALED)
    close_up = look.enlarge and viewing.close_up(page, look.enlarge, scale)
    spans = viewing.find_spans(text, list(look.passages))
    size = page.rect.width, page.rect.height
    return PageView(opened.pages.page_count, size, picture, text, spans, close_up, opened.remark)
