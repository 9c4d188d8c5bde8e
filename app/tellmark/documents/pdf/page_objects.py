"""The objects of a PDF from which some of its pages are drawn."""

import re
from collections.abc import Iterable

import pymupdf
from pymupdf import mupdf

from tellmark.documents.pdf.objects import catalog, pdf_of

_REFERENCE = re.compile(rb"(\d+) \d+ R")
_PAGE = re.compile(rb"/Type/Page\b")
_LENGTH = re.compile(rb"/Length \d+( \d+ R)?")
_FOR_ALL_PAGES = ("OCProperties", "AcroForm", "OutputIntents")


def drawn_alike(one: pymupdf.Document, other: pymupdf.Document, indices: Iterable[int]) -> bool:
    """Whether these pages, and all that they refer to but other pages, are equal in both."""
    pdfs = pdf_of(one), pdf_of(other)
    pages = {index: one.page_xref(index) for index in indices}
    if any(other.page_xref(index) != number for index, number in pages.items()):
        return False
    shared, others = map(_for_all_pages, (one, other))
    if shared != others:
        return False
    own = set(pages.values())
    seen = own | _references(shared)
    waiting = list(seen)
    while waiting:
        number = waiting.pop()
        source, stream = _object(pdfs[0], number)
        if (source, stream) != _object(pdfs[1], number):
            return False
        if number in own or not _PAGE.search(source):
            new = _references(source) - seen
            seen |= new
            waiting += new
    return True


def _references(source: bytes) -> set[int]:
    return set(map(int, _REFERENCE.findall(source)))


def _for_all_pages(document: pymupdf.Document) -> bytes:
    root = catalog(document)
    return b" ".join(_source(root.pdf_dict_gets(key)) for key in _FOR_ALL_PAGES)


def _object(pdf: mupdf.PdfDocument, number: int) -> tuple[bytes, bytes | None]:
    """Its source, and its stream if it has one. Saving writes a stream's length anew."""
    if not 0 < number < mupdf.pdf_xref_len(pdf):
        return b"null", None
    source = _source(mupdf.pdf_resolve_indirect(mupdf.pdf_new_indirect(pdf, number, 0)))
    if not mupdf.pdf_obj_num_is_stream(pdf, number):
        return source, None
    stream = mupdf.pdf_load_raw_stream_number(pdf, number).fz_buffer_extract_copy()
    return _LENGTH.sub(b"", source), stream


def _source(value: mupdf.PdfObj) -> bytes:
    buffer = mupdf.FzBuffer(256)
    output = mupdf.FzOutput(buffer)
    mupdf.pdf_print_obj(output, value, 1, 1)
    output.fz_close_output()
    return bytes(buffer.fz_buffer_extract())
