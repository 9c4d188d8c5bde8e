"""The objects of a PDF from which some of its pages are drawn."""

import re
from collections.abc import Iterable

import pymupdf
from pymupdf import mupdf

from tellmark.documents.pdf.objects import catalog, pdf_of, written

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
    waiting = sorted(seen)
    while waiting:
        sources, streams = _objects(pdfs[0], waiting)
        if (sources, streams) != _objects(pdfs[1], waiting):
            return False
        used = (
            source
            for number, source in zip(waiting, sources, strict=True)
            if number in own or not _PAGE.search(source)
        )
        waiting = sorted(_references(b" ".join(used)) - seen)
        seen.update(waiting)
    return True


def _references(source: bytes) -> set[int]:
    return set(map(int, _REFERENCE.findall(source)))


def _for_all_pages(document: pymupdf.Document) -> bytes:
    return b" ".join(_sources(map(catalog(document).pdf_dict_gets, _FOR_ALL_PAGES)))


def _objects(pdf: mupdf.PdfDocument, numbers: list[int]) -> tuple[list[bytes], dict[int, bytes]]:
    """Their sources, and the streams of those that have one."""
    count = mupdf.pdf_xref_len(pdf)
    values = (mupdf.pdf_load_object(pdf, n) if 0 < n < count else mupdf.PdfObj() for n in numbers)
    streams = {
        number: mupdf.pdf_load_raw_stream_number(pdf, number).fz_buffer_extract_copy()
        for number in numbers
        if mupdf.pdf_obj_num_is_stream(pdf, number)
    }
    return _sources(values), streams


def _sources(values: Iterable[mupdf.PdfObj]) -> list[bytes]:
    """Without the lengths of streams, which saving writes anew."""

    def write(output: mupdf.FzOutput) -> None:
        for value in values:
            mupdf.pdf_print_obj(output, value, 1, 1)
            mupdf.fz_write_byte(output, 0)  # printed as ASCII, no object has this byte

    return _LENGTH.sub(b"", written(write)).split(b"\0")[:-1]
