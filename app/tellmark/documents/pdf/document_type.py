"""PDF as a type of document. Imports no PDF engine until it is used."""

from collections.abc import Collection, Iterable

from tellmark.documents.base import Check, Cleaned, DocumentType, MarkedCopy
from tellmark.documents.views import Look, PageView
from tellmark.model.findings import Finding
from tellmark.model.marks import Copy, Line


class Pdf(DocumentType):
    name = "PDF"
    suffix = ".pdf"

    def recognises(self, start: bytes, name: str) -> bool:
        return b"%PDF-" in start

    def mark(
        self, original: bytes, name: str, copies: list[tuple[Line, ...]], pages: str
    ) -> list[MarkedCopy]:
        from tellmark.documents.pdf.marking import mark_copies

        return mark_copies(original, name, copies, pages)

    def without_lines(self, data: bytes, name: str, lines: Collection[Line]) -> Cleaned | None:
        from tellmark.documents.pdf.old_lines import without_lines

        return without_lines(data, name, lines)

    def verify(self, data: bytes, copy: Copy, original: bytes | None) -> list[Check]:
        from tellmark.documents.pdf.verification import verify_issued

        return verify_issued(data, copy, original)

    def model_texts(self, data: bytes, pages: Iterable[int] | None = None) -> list[str]:
        from tellmark.documents.pdf.engines import page_texts

        return page_texts(data, "mupdf", pages)

    def title(self, data: bytes) -> str:
        from tellmark.documents.pdf.title import pdf_title

        return pdf_title(data)

    def render(self, look: Look) -> PageView:
        from tellmark.documents.pdf.page_preview import draw_page

        return draw_page(look)

    def screen(self, data: bytes, name: str) -> list[Finding]:
        from tellmark.documents.pdf.screening.screen import screen_pdf

        return screen_pdf(data, name)
