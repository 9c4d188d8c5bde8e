"""Instructions outside the page's text: in the file's properties, comments and form fields."""

import html
import re
from collections.abc import Iterable, Iterator

import pymupdf
from pymupdf import mupdf

from tellmark.documents.hidden_words import gives_orders, is_running_text
from tellmark.documents.pdf.objects import pdf_of
from tellmark.documents.pdf.screening.stand_ins import tags_in
from tellmark.model.findings import Box, Finding
from tellmark.text import squeeze

_XML_VALUE = re.compile(r""">([^<]+)|=\s*"([^"<]*)"|=\s*'([^'<]*)'""")
_XML_TAG = re.compile(r"<[^<>]*>")
_ANNOTATION_KEYS = ("Contents", "RC", "V", "TU", "Subj", "T")
_NOT_SHOWN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW


def metadata_findings(document: pymupdf.Document) -> Iterator[Finding]:
    trailer = mupdf.pdf_trailer(pdf_of(document))
    info = trailer.pdf_dict_gets("Info")
    texts = [_text(info.pdf_dict_get_val(number)) for number in range(info.pdf_dict_len())]
    xmp = _text(trailer.pdf_dict_getp("Root/Metadata")).replace("<![CDATA[", "").replace("]]>", "")
    texts += [html.unescape("".join(groups)) for groups in _XML_VALUE.findall(xmp)]
    texts += [title for _, title, _ in document.get_toc()]
    return _instructions(1, "metadata", texts, None)


def annotation_findings(page: pymupdf.Page, number: int) -> Iterator[Finding]:
    annotations = mupdf.pdf_page_from_fz_page(page.this).obj().pdf_dict_gets("Annots")
    for index in range(annotations.pdf_array_len()):
        annotation = annotations.pdf_array_get(index)
        is_link = annotation.pdf_dict_gets("Subtype").pdf_to_name() == "Link"
        keys = _ANNOTATION_KEYS[:1] if is_link else _ANNOTATION_KEYS
        values = {key: _text(annotation.pdf_dict_gets(key)) for key in keys}
        if not is_link:
            values["RC"] = html.unescape(_XML_TAG.sub(" ", values["RC"]))
            values["field"] = _text(annotation.pdf_dict_getp("Parent/V"))
        if any(values.values()):
            to_display = mupdf.FzMatrix()
            pdf_page = mupdf.pdf_page_from_fz_page(page.this)
            mupdf.pdf_page_transform(pdf_page, mupdf.FzRect(mupdf.FzRect.Fixed_UNIT), to_display)
            rect = annotation.pdf_dict_gets("Rect").pdf_to_rect().fz_transform_rect(to_display)
            unseen = bool(annotation.pdf_dict_gets("F").pdf_to_int() & _NOT_SHOWN)
            box = rect.x0, rect.y0, rect.x1, rect.y1
            yield from _instructions(number, "annotation", values.values(), box, unseen=unseen)


def _text(value: mupdf.PdfObj) -> str:
    if value.pdf_is_stream():
        return bytes(value.pdf_load_stream().fz_buffer_extract()).decode(errors="replace")
    return str(value.pdf_to_text_string()).encode(errors="replace").decode()


def _instructions(
    page: int, kind: str, texts: Iterable[str], box: Box | None, *, unseen: bool = False
) -> Iterator[Finding]:
    for text in dict.fromkeys(map(squeeze, texts)):
        yield from tags_in(page, text, box)
        if text and (gives_orders(text) or (unseen and is_running_text(text))):
            yield Finding(page, kind, text, "alarm", box)
