"""MuPDF's own view of an open PDF."""

from collections.abc import Callable

import pymupdf
from pymupdf import mupdf


def pdf_of(document: pymupdf.Document) -> mupdf.PdfDocument:
    """Any call that returns a PdfDocument, such as `pdf_specifics`, first makes and drops an
    empty one. That is slow, and makes MuPDF forget every letter that it has drawn."""
    return mupdf.PdfDocument(document.this)


def written(write: Callable[[mupdf.FzOutput], object], room: int = 4096) -> bytes:
    """What MuPDF writes to an output. `room` is the number of bytes to expect."""
    buffer = mupdf.FzBuffer(room)
    output = mupdf.FzOutput(buffer)
    write(output)
    output.fz_close_output()
    return bytes(buffer.fz_buffer_extract())


def catalog(document: pymupdf.Document) -> mupdf.PdfObj:
    return mupdf.pdf_trailer(pdf_of(document)).pdf_dict_gets("Root")
