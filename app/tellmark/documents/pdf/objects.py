"""MuPDF's own view of an open PDF."""

import pymupdf
from pymupdf import mupdf


def pdf_of(document: pymupdf.Document) -> mupdf.PdfDocument:
    """Any call that returns a PdfDocument, such as `pdf_specifics`, first makes and drops an
    empty one. That is slow, and makes MuPDF forget every letter that it has drawn."""
    return mupdf.PdfDocument(document.this)


def catalog(document: pymupdf.Document) -> mupdf.PdfObj:
    return mupdf.pdf_trailer(pdf_of(document)).pdf_dict_gets("Root")
