"""Joins PDFs, Word files and pictures into one PDF."""

from pathlib import PurePath

import pymupdf

from tellmark.documents.base import WORD_PROCESSOR_STARTS
from tellmark.documents.converting import convert_to_pdf
from tellmark.documents.pdf.document import open_pdf
from tellmark.documents.pdf.document_type import Pdf
from tellmark.documents.pdf.embedding import marked_pages
from tellmark.documents.pdf.paper import A4, INSIDE_MARGINS
from tellmark.documents.word.document_type import Word
from tellmark.documents.word.own_runs import check_unmarked
from tellmark.documents.word.package import Package
from tellmark.errors import TellmarkError


def join_as_pdf(parts: list[tuple[str, bytes]]) -> bytes:
    """Of names and contents, in this order. The files' properties, which name authors, stay behind."""
    written = [part for part in parts if part[1].startswith(WORD_PROCESSOR_STARTS)]
    for name, data in written:
        if name.lower().endswith(Word.suffix):
            check_unmarked(Package(data, name))
    converted = dict(zip(written, convert_to_pdf(written), strict=True)) if written else {}
    layered = False
    with pymupdf.open() as joined:
        for name, given in parts:
            data = converted.get((name, given), given)
            if Pdf().recognises(data[:1024], name) or name.lower().endswith(Pdf.suffix):
                with open_pdf(data, name) as document:
                    _check_unmarked(document, name)
                    layered |= _note_layers(document)
                    joined.insert_pdf(document)
            else:
                _add_picture(joined, name, data)
        if layered:
            _list_layers(joined)
        return bytes(joined.tobytes(garbage=1, deflate=True))


def _check_unmarked(document: pymupdf.Document, name: str) -> None:
    if marked_pages(document):
        raise TellmarkError(f"{name} is already marked; use the original manuscript.")
    if document.xref_get_key(document.pdf_catalog(), "Collection")[0] != "null":
        raise TellmarkError(f"{name} is a portfolio of files; take them out, and give them singly.")


def _note_layers(document: pymupdf.Document) -> bool:
    """Pages take their layers along, but not the file's list of which are off. So each says it."""
    off = [xref for xref, layer in document.get_ocgs().items() if not layer["on"]]
    for xref in off:
        document.xref_set_key(xref, "Usage", "<</View<</ViewState/OFF>>>>")
    return bool(off)


def _list_layers(joined: pymupdf.Document) -> None:
    objects = range(1, joined.xref_length())
    layers = [xref for xref in objects if joined.xref_get_key(xref, "Type")[1] == "/OCG"]
    off = [x for x in layers if joined.xref_get_key(x, "Usage/View/ViewState")[1] == "/OFF"]
    listed, unseen = (" ".join(f"{xref} 0 R" for xref in some) for some in (layers, off))
    properties = f"<</OCGs[{listed}]/D<</OFF[{unseen}]>>>>"
    joined.xref_set_key(joined.pdf_catalog(), "OCProperties", properties)


def _add_picture(joined: pymupdf.Document, name: str, data: bytes) -> None:
    """Each frame on a page of its own, under the file's name."""
    try:
        with pymupdf.open(stream=data, filetype=PurePath(name).suffix[1:]) as picture:
            drawn = pymupdf.open(stream=picture.convert_to_pdf(), filetype="pdf")
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
        raise TellmarkError(
            f"{name} is damaged, or is no document or picture; save it as PDF or PNG."
        ) from error
    with drawn:
        for frame in range(drawn.page_count):
            page = joined.new_page(width=A4.width, height=A4.height)
            page.insert_text(INSIDE_MARGINS.tl - (0, 12), PurePath(name).stem, fontsize=10)
            page.show_pdf_page(INSIDE_MARGINS, drawn, frame)
