"""The text that two independent PDF engines extract: what a language model is given."""

from collections.abc import Iterable
from contextlib import closing

import pypdfium2

from tellmark.documents.pdf.body_placement import BODY_MARGIN
from tellmark.documents.pdf.document import open_pdf
from tellmark.documents.pdf.snapshot import Snapshot


def page_texts(data: bytes, engine: str, pages: Iterable[int] | None = None) -> list[str]:
    """The text of the pages with these indices, or of all."""
    if engine == "mupdf":
        with open_pdf(data, "The file") as document:
            indices = range(document.page_count) if pages is None else pages
            return [document[index].get_text() for index in indices]
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        indices = range(len(pdf)) if pages is None else pages
        return [_pdfium_text(pdf, index) for index in indices]


def text_without_margins(data: bytes, pages: Iterable[int] | None = None) -> list[str]:
    """The text of these pages as a converter that drops headers and footers passes it on."""
    texts = []
    with open_pdf(data, "The file") as document:
        for index in range(document.page_count) if pages is None else pages:
            page = Snapshot(document[index])
            top, bottom = BODY_MARGIN * page.height, (1 - BODY_MARGIN) * page.height
            texts.append("".join(t for box, t in page.blocks if box[3] > top and box[1] < bottom))
    return texts


def _pdfium_text(pdf: pypdfium2.PdfDocument, index: int) -> str:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        return str(text.get_text_range())
