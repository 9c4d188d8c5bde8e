"""Readies a manuscript's annotations and form fields for being saved with our line."""

import pymupdf
from pymupdf import mupdf

from tellmark.documents.pdf.objects import catalog, pdf_of

_DEEPEST_FIELD = 32


def make_indirect(document: pymupdf.Document, index: int) -> None:
    """Gives an object of its own to each annotation that is written inside the page's.

    Call it before the page is loaded: MuPDF draws such an annotation only some of the time.
    """
    pdf = pdf_of(document)
    annotations = mupdf.pdf_lookup_page_obj(pdf, index).pdf_dict_gets("Annots")
    for number in range(annotations.pdf_array_len()):
        annotation = annotations.pdf_array_get(number)
        if not annotation.pdf_is_indirect() and annotation.pdf_is_dict():
            annotations.pdf_array_put(number, mupdf.pdf_add_object(pdf, annotation))


def remove_signatures(document: pymupdf.Document) -> bool:
    """Whether there were any. A signature's picture stays on the page, as a plain stamp."""
    root = catalog(document)
    signed = _remove_from(root.pdf_dict_getp("AcroForm/Fields"), set(), 0)
    permissions = root.pdf_dict_gets("Perms")  # a certification, or rights granted to Adobe Reader
    for number in range(permissions.pdf_dict_len()):
        _empty(permissions.pdf_dict_get_val(number))
        signed = True
    if signed:
        for key in ("Perms", "DSS"):
            root.pdf_dict_dels(key)
        if (form := root.pdf_dict_gets("AcroForm")).pdf_is_dict():
            form.pdf_dict_dels("SigFlags")
    return signed


def _remove_from(fields: mupdf.PdfObj, seen: set[int], depth: int) -> bool:
    signed = False
    for number in reversed(range(fields.pdf_array_len())):
        field = fields.pdf_array_get(number)
        if depth > _DEEPEST_FIELD or field.pdf_to_num() in seen:
            continue
        if field.pdf_is_indirect():
            seen.add(field.pdf_to_num())
        kids, value = field.pdf_dict_gets("Kids"), field.pdf_dict_gets("V")
        if value.pdf_dict_gets("ByteRange").pdf_is_array():
            _empty(value)
            for widget in [field, *map(kids.pdf_array_get, range(kids.pdf_array_len()))]:
                _make_stamp(widget)
            fields.pdf_array_delete(number)
            signed = True
        else:
            signed |= _remove_from(kids, seen, depth + 1)
    return signed


def _empty(signature: mupdf.PdfObj) -> None:
    """An object that nothing refers to would still be saved, with the signer's certificate."""
    while signature.pdf_dict_len():
        signature.pdf_dict_del(signature.pdf_dict_get_key(0))


def _make_stamp(widget: mupdf.PdfObj) -> None:
    if widget.pdf_dict_gets("Subtype").pdf_to_name() == "Widget":
        for key in ("FT", "T", "TU", "V", "Parent", "Lock", "SV"):
            widget.pdf_dict_dels(key)
        widget.pdf_dict_puts("Subtype", mupdf.pdf_new_name("Stamp"))
        if not widget.pdf_dict_getp("AP/N").m_internal:  # or viewers would make up a picture
            widget.pdf_dict_puts("F", mupdf.pdf_new_int(mupdf.PDF_ANNOT_IS_HIDDEN))
