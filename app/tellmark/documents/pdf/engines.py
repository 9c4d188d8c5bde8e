"""The text that two independent PDF engines extract: what a language model is given."""

from collections.abc import Iterable
from contextlib import closing

import pypdfium2

from tellmark.documents.pdf.document import open_pdf


def page_texts(data: bytes, engine: str, pages: Iterable[int] | None = None) -> list[str]:
    """The text of the pages with these indices, or of all."""
    if engine == "mupdf":
        with open_pdf(data, "The file") as document:
            indices = range(document.page_count) if pages is None else pages
            return [document[index].get_text() for index in indices]
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        indices = range(len(pdf)) if pages is None else pages
        return [_pdfium_text(pdf, index) for index in indices]


def _pdfium_text(pdf: pypdfium2.PdfDocument, index: int) -> str:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        return str(text.get_text_range())
