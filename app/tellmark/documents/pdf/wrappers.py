"""PDFs whose pages are not the document: that is in an attached file, or in a dynamic form."""

import pymupdf
from pymupdf import mupdf

from tellmark.documents.pdf.objects import catalog, pdf_of
from tellmark.errors import TellmarkError
from tellmark.text import clipped, squeeze

_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf")
_LONGEST_NAME = 80
_LONGEST_COVER_PAGE = 400  # characters


def refuse_wrapper(document: pymupdf.Document, name: str) -> None:
    root = catalog(document)
    form = root.pdf_dict_gets("AcroForm")
    # A static form has the same content as ordinary fields on ordinary pages.
    if form.pdf_dict_gets("XFA").m_internal and (
        root.pdf_dict_gets("NeedsRendering").pdf_to_bool()
        or (not form.pdf_dict_gets("Fields").pdf_array_len() and document.page_count == 1)
    ):
        raise TellmarkError(
            f"{name} is a dynamic form, whose content only Adobe's programs show; open it in "
            "Adobe Reader, print it to a new PDF, and use that."
        )
    opens_on_files = root.pdf_dict_gets("PageMode").pdf_to_name() == "UseAttachments"
    if (root.pdf_dict_gets("Collection").pdf_is_dict() and _attached(document)) or (
        opens_on_files and attached_documents(document) and _is_cover_page(document)
    ):
        first = (attached_documents(document) or _attached(document))[0]
        raise TellmarkError(
            f"{name} is a portfolio, a cover page around other files such as {first}; open it, "
            "save the files that it holds, and use those."
        )


def _is_cover_page(document: pymupdf.Document) -> bool:
    return bool(document.page_count == 1 and len(document[0].get_text()) <= _LONGEST_COVER_PAGE)


def attached_documents(document: pymupdf.Document) -> list[str]:
    """The names of the attached files that could be a manuscript."""
    return [name for name in _attached(document) if name.lower().endswith(_DOCUMENTS)]


def _attached(document: pymupdf.Document) -> list[str]:
    pdf = pdf_of(document)
    files = mupdf.pdf_load_name_tree(pdf, mupdf.pdf_new_name("EmbeddedFiles"))
    names = []
    for number in range(files.pdf_dict_len()):
        file = files.pdf_dict_get_val(number)
        given = (file.pdf_dict_gets(key).pdf_to_text_string() for key in ("UF", "F"))
        name = squeeze(
            next(filter(None, given), "a nameless one").encode(errors="replace").decode()
        )
        stem, dot, suffix = name.rpartition(".")
        names.append(clipped(stem, _LONGEST_NAME) + dot + clipped(suffix, _LONGEST_NAME))
    return names
