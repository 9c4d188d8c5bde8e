"""Makes verified copies of one manuscript."""

import pymupdf

from tellmark.documents.authorship import authorship_notices
from tellmark.documents.base import Check, MarkedCopy, Opening
from tellmark.documents.pdf.annotations import remove_signatures
from tellmark.documents.pdf.document import open_pdf, save_in_full
from tellmark.documents.pdf.embedding import FontSlot, PageSlot, isolate_content, marked_pages
from tellmark.documents.pdf.layout import Layout
from tellmark.documents.pdf.snapshot import rough_colours
from tellmark.documents.pdf.title import title_on
from tellmark.documents.pdf.truetype import FAMILY
from tellmark.documents.pdf.verification import shared_start, verify_alike
from tellmark.documents.pdf.wrappers import attached_documents
from tellmark.errors import TellmarkError
from tellmark.model.marks import Line, Placed
from tellmark.model.settings import DEFAULT_PAGES

_ATTEMPTS = 4
_UNSIGNED = (
    "{} was digitally signed. Marking would break the signature, so the copies have none; "
    "keep the original as the signed record."
)
_ATTACHED = (
    "{} has the attached file {}, which reviewers get unmarked; if that is the manuscript, "
    "save it as a file of its own and mark it."
)
_ONLY_MARGINS = (
    "{} has no gap between its lines, so the instruction is only in the margins, "
    "which some converters leave out."
)


def mark_copies(
    original: bytes, name: str, copies: list[tuple[Line, ...]], pages: str = DEFAULT_PAGES
) -> list[MarkedCopy]:
    """One copy for each tuple of lines. All tuples list the same carriers in the same order."""
    rejected: set[int] = set()
    failed: list[Check] = []
    for _ in range(_ATTEMPTS):
        with rough_colours(), open_pdf(original, name) as document:
            # Saving lays all fonts' names open, and is quicker than asking every page.
            if FAMILY.encode() in save_in_full(document) and marked_pages(document):
                raise TellmarkError(f"{name} is already marked; use the original manuscript.")
            layout = Layout(document, copies, pages, rejected)
            if not layout.bands:
                if rejected:
                    break
                raise TellmarkError(f"{name} {layout.why_no_room()}.")
            placed, first_page = layout.placed(), layout.original(0)
            opening = Opening(title_on(first_page), first_page.text())
            notices = _notices(document, name, copies[0], placed)
            if remove_signatures(document):
                notices.append(_UNSIGNED.format(name))
            saved, first_own = _stamp(document, layout, len(copies))
            originals = {index + 1: layout.original(index) for index in layout.bands}
            shared = shared_start(saved, first_own)
            failed = verify_alike(saved, copies, placed, originals, document, alike=bool(shared))
            textless = not any(page.blocks for page in originals.values())
        if not failed:
            return [
                MarkedCopy(data, placed, textless, tuple(notices), opening, shared)
                for data in saved
            ]
        rejected.update(check.page - 1 for check in failed)
    raise TellmarkError(
        f"{name} cannot be marked soundly, because on page {failed[0].page} {failed[0].problem}; "
        "try another carrier, or save it again as a PDF."
    )


def _notices(
    document: pymupdf.Document, name: str, lines: tuple[Line, ...], placed: tuple[Placed, ...]
) -> list[str]:
    notices = [_ATTACHED.format(name, attached) for attached in attached_documents(document)]
    if {line.carrier for line in lines} - {spot.carrier for spot in placed}:
        notices.append(_ONLY_MARGINS.format(name))
    return notices + authorship_notices(name, [(document.metadata or {}).get("author") or ""])


def _stamp(document: pymupdf.Document, layout: Layout, count: int) -> tuple[list[bytes], int]:
    """The saved copies, and the number of the first object in which they differ."""
    bands = layout.bands
    for index in bands:
        isolate_content(document, index)
    first_own = document.xref_length()
    kinds = dict.fromkeys((band.line, band.width) for each in bands.values() for band in each)
    fonts = {kind: FontSlot(document) for kind in kinds}
    slots = {
        index: PageSlot(document, index, [fonts[band.line, band.width] for band in each])
        for index, each in bands.items()
    }
    saved = []
    for copy in range(count):
        for kind, font in fonts.items():
            font.fill(layout.typeset(*kind)[copy].font)
        for index, slot in slots.items():
            slot.fill([(layout.typeset(b.line, b.width)[copy], b.box) for b in bands[index]])
        saved.append(save_in_full(document))
    return saved, first_own
