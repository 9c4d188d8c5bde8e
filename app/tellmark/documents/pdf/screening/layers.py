"""Optional content: the text that appears only when every layer is switched on."""

import pymupdf
from pymupdf import mupdf

from tellmark.documents.pdf.objects import catalog, pdf_of
from tellmark.documents.pdf.screening.recording import Recording

_NEVER_SHOWN = "<</Type/OCG/Usage<</View<</ViewState/OFF>>>>>>"
_MAX_DEPTH = 8


def has_layers(document: pymupdf.Document) -> bool:
    return bool(catalog(document).pdf_dict_gets("OCProperties").pdf_is_dict())


def switch_all_on(document: pymupdf.Document) -> None:
    """Call it before any page is read: MuPDF looks at the layers once."""
    catalog(document).pdf_dict_dels("OCProperties")


def settle_memberships(document: pymupdf.Document) -> None:
    """Hides what other viewers hide: MuPDF shows content under /AllOn and /VE rules regardless."""
    pdf = pdf_of(document)
    off = {xref for xref, layer in document.get_ocgs().items() if not layer["on"]}
    for xref in range(1, document.xref_length()):
        rule = mupdf.pdf_new_indirect(pdf, xref, 0)
        if rule.pdf_dict_gets("Type").pdf_to_name() != "OCMD":
            continue
        expression, layers = rule.pdf_dict_gets("VE"), rule.pdf_dict_gets("OCGs")
        if expression.pdf_is_array():
            shown = _holds(expression, off, _MAX_DEPTH)
        else:
            needs_all = rule.pdf_dict_gets("P").pdf_to_name() == "AllOn"
            shown = not needs_all or off.isdisjoint(
                layer.pdf_to_num() for layer in _items(layers) or [layers]
            )
        if not shown:
            document.update_object(xref, _NEVER_SHOWN)


def only_in(everything: Recording, shown: Recording) -> Recording:
    drawn = {(run.items, run.page_matrix) for run in shown.runs}
    runs = [run for run in everything.runs if (run.items, run.page_matrix) not in drawn]
    return Recording(runs, fonts=everything.fonts)


def _holds(expression: mupdf.PdfObj, off: set[int], depth: int) -> bool:
    items = _items(expression)
    if not items or not depth:
        return expression.pdf_to_num() not in off
    values = (_holds(item, off, depth - 1) for item in items[1:])
    operator = items[0].pdf_to_name()
    return (
        not any(values) if operator == "Not" else all(values) if operator == "And" else any(values)
    )


def _items(array: mupdf.PdfObj) -> list[mupdf.PdfObj]:
    return [array.pdf_array_get(index) for index in range(array.pdf_array_len())]
