"""Makes verified copies of one manuscript."""

from dataclasses import replace

import pymupdf

from tellmark.documents.base import Check, MarkedCopy
from tellmark.documents.pages import wanted_pages
from tellmark.documents.pdf.document import open_pdf, save_in_full
from tellmark.documents.pdf.embedding import FontSlot, PageSlot, marked_pages
from tellmark.documents.pdf.page_fingerprint import fingerprint_of
from tellmark.documents.pdf.placement import STRETCHES, Margins, Need
from tellmark.documents.pdf.snapshot import Snapshot
from tellmark.documents.pdf.typesetting import Typeset, typeset
from tellmark.documents.pdf.verification import verify
from tellmark.errors import TellmarkError
from tellmark.model.marks import Line, Placed
from tellmark.model.settings import DEFAULT_PAGES

_ATTEMPTS = 4


def mark_copies(
    original: bytes, name: str, copies: list[tuple[Line, ...]], pages: str = DEFAULT_PAGES
) -> list[MarkedCopy]:
    """One copy for each tuple of lines. All tuples list the same carriers in the same order."""
    rejected: set[int] = set()
    for _ in range(_ATTEMPTS):
        with open_pdf(original, name) as document:
            if marked_pages(document):
                raise TellmarkError(f"{name} is already marked; use the original manuscript.")
            layout = _Layout(document, copies)
            layout.choose_pages(pages, rejected)
            if not layout.spots:
                if rejected:
                    break
                raise TellmarkError(f"{name} {layout.why_no_room()}.")
            made, failed = _stamp(document, layout, copies)
        if not failed:
            return made
        rejected.update(check.page - 1 for check in failed)
    raise TellmarkError(
        f"{name} cannot be marked soundly, because on page {failed[0].page} {failed[0].problem}; "
        "try another carrier, or save it again as a PDF."
    )


class _Layout:
    """The pages and bands that have room for every copy's lines."""

    def __init__(self, document: pymupdf.Document, copies: list[tuple[Line, ...]]) -> None:
        self._document = document
        self._copies = copies
        self._only_tint_was_in_the_way = False
        self.typeset: dict[int, list[list[Typeset]]] = {}
        """By the band's width in whole points, then copy, then line."""
        self.spots: dict[int, tuple[int, list[Placed]]] = {}
        """By page number: the band's width, and a band for each line."""
        self.originals: dict[int, Snapshot] = {}

    def choose_pages(self, choice: str, rejected: set[int]) -> None:
        """Takes each wanted page or, when it has no room, the nearest one that has."""
        count = self._document.page_count
        wanted = wanted_pages(choice, count)
        spare = set(range(count)) - set(wanted) - rejected
        for index in wanted:
            if index not in rejected and self._take(index):
                continue
            for other in sorted(spare, key=lambda page: abs(page - index)):
                spare.remove(other)
                if self._take(other):
                    break

    def _take(self, index: int) -> bool:
        snapshot = Snapshot(self._document[index])
        for stretch in STRETCHES:
            margins = Margins(snapshot, stretch)
            width = int(margins.width)
            if width not in self.typeset:
                try:
                    self.typeset[width] = [
                        [typeset(line, width) for line in lines] for lines in self._copies
                    ]
                except TellmarkError as error:
                    self._misfit = error
                    return False
            needs = [
                Need(line.carrier, max(copy[number].height for copy in self.typeset[width]))
                for number, line in enumerate(self._copies[0])
            ]
            if placed := margins.place(needs, index + 1):
                known = fingerprint_of(snapshot)
                self.spots[index + 1] = (
                    width,
                    [replace(spot, fingerprint=known) for spot in placed],
                )
                self.originals[index + 1] = snapshot
                return True
            if margins.place(needs, index + 1, any_tint=True):
                self._only_tint_was_in_the_way = True
        return False

    def why_no_room(self) -> str:
        if not self.typeset:
            reason = str(self._misfit).rstrip(".")
            return f"cannot be marked: {reason[0].lower()}{reason[1:]}"
        if self._only_tint_was_in_the_way:
            return "has scanned or tinted margins, where white text would show; use another carrier"
        return "has no empty margin with room for the instruction; ask for a PDF with margins"


def _stamp(
    document: pymupdf.Document, layout: _Layout, copies: list[tuple[Line, ...]]
) -> tuple[list[MarkedCopy], list[Check]]:
    """The copies, or the checks that the first unsound one failed."""
    widths = {width for width, _ in layout.spots.values()}
    fonts = {width: [FontSlot(document) for _ in copies[0]] for width in widths}
    slots = {
        page: PageSlot(document[page - 1], fonts[width])
        for page, (width, _) in layout.spots.items()
    }
    placed = tuple(spot for _, (_, spots) in sorted(layout.spots.items()) for spot in spots)
    textless = not any(page.text().strip() for page in layout.originals.values())
    made = []
    for number, lines in enumerate(copies):
        for width in widths:
            for slot, text in zip(fonts[width], layout.typeset[width][number], strict=True):
                slot.fill(text.font)
        for page, (width, spots) in layout.spots.items():
            slots[page].fill(list(zip(layout.typeset[width][number], spots, strict=True)))
        data = save_in_full(document)
        checks = verify(data, lines, placed, layout.originals)
        if failed := [check for check in checks if not check.passed]:
            return [], failed
        made.append(MarkedCopy(data, placed, textless))
    return made, []
