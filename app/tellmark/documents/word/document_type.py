"""Word's .docx as a type of document. Imports no parser until it is used."""

from collections.abc import Collection, Iterable

from tellmark.documents.base import WORD_PROCESSOR_STARTS, Check, Cleaned, DocumentType, MarkedCopy
from tellmark.documents.views import Look, PageView
from tellmark.model.findings import Finding
from tellmark.model.marks import Copy, Line


class Word(DocumentType):
    """A Word file has no pages until it is laid out, so all its text counts as one."""

    name = "Word"
    suffix = ".docx"
    paged = False

    def recognises(self, start: bytes, name: str) -> bool:
        """Also other word processors' files, for which opening them names the cure."""
        misnamed = name.lower().endswith(self.suffix) and b"%PDF-" not in start
        return start.startswith(WORD_PROCESSOR_STARTS) or misnamed

    def mark(
        self, original: bytes, name: str, copies: list[tuple[Line, ...]], pages: str
    ) -> list[MarkedCopy]:
        from tellmark.documents.word.marking import mark_copies

        return mark_copies(original, name, copies, pages)

    def without_lines(self, data: bytes, name: str, lines: Collection[Line]) -> Cleaned | None:
        from tellmark.documents.word.old_lines import without_lines

        return without_lines(data, name, lines)

    def verify(self, data: bytes, copy: Copy, original: bytes | None) -> list[Check]:
        from tellmark.documents.word.verification import verify_issued

        return verify_issued(data, copy, original)

    def model_texts(self, data: bytes, pages: Iterable[int] | None = None) -> list[str]:
        from tellmark.documents.word.package import Package
        from tellmark.documents.word.text import whole_text

        return [whole_text(Package(data, "The file"))]

    def title(self, data: bytes) -> str:
        from tellmark.documents.word.package import Package
        from tellmark.documents.word.title import word_title

        return word_title(Package(data, "The file"))

    def render(self, look: Look) -> PageView:
        from tellmark.documents.word.page_preview import draw_page

        return draw_page(look)

    def screen(self, data: bytes, name: str) -> list[Finding]:
        from tellmark.documents.word.screening import screen_docx

        return screen_docx(data, name)
