"""Opening a user's PDF, or saying truly why not."""

from itertools import count
from pathlib import Path

import pymupdf

from tellmark.documents.base import WORD_PROCESSOR_STARTS
from tellmark.documents.pdf.objects import pdf_of, written
from tellmark.documents.pdf.wrappers import refuse_wrapper
from tellmark.errors import TellmarkError
from tellmark.files import read_bytes

MAX_PDF_BYTES = 500_000_000
MAX_PAGES = 10_000
_OPENS_BETWEEN_SWEEPS = 64
_opened = count(1)

# MuPDF would print its complaints to stdout, in the middle of --json.
pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)


def read_pdf(path: Path) -> bytes:
    return read_bytes(path, MAX_PDF_BYTES)


def open_pdf(data: bytes, name: str) -> pymupdf.Document:
    if data.startswith(WORD_PROCESSOR_STARTS):
        raise TellmarkError(f"{name} is a Word or other office file; save it as PDF first.")
    if b"%PDF-" not in data[:4096]:
        raise TellmarkError(f"{name} is not a PDF; download it again or save it as PDF first.")
    if next(_opened) % _OPENS_BETWEEN_SWEEPS == 0:
        pymupdf.TOOLS.store_shrink(100)  # MuPDF's cache keeps closed files' pictures and fonts
        pymupdf.TOOLS.reset_mupdf_warnings()
    damaged = TellmarkError(f"{name} is damaged; download it again or ask for a new PDF.")
    try:
        document = pymupdf.open(stream=data, filetype="pdf")
        if pdf_of(document).pdf_needs_password():
            raise TellmarkError(f"{name} needs a password to open; ask for a PDF without one.")
        page_count = document.page_count
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise damaged from error
    # MuPDF repairs a download that was cut short, but the pages past the cut come out blank.
    cut_short = document.is_repaired and b"%%EOF" not in data[-2048:]
    if page_count == 0 or cut_short:
        raise damaged
    if page_count > MAX_PAGES:
        raise TellmarkError(f"{name} is over the limit of {MAX_PAGES:,} pages; split it.")
    refuse_wrapper(document, name)
    return document


def save_in_full(document: pymupdf.Document) -> bytes:
    """Keeps /ID and any owner password. An incremental save would keep the old file as a prefix."""
    mupdf = pymupdf.mupdf
    options = mupdf.PdfWriteOptions()
    options.do_encrypt = mupdf.PDF_ENCRYPT_KEEP
    options.dont_regenerate_id = 1
    # Document.tobytes calls back into Python for every token, which takes ten times as long.
    return written(lambda out: mupdf.pdf_write_document(pdf_of(document), out, options), 1 << 20)
