"""Chooses the pages and bands that have room for every copy's lines."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import pymupdf

from tellmark.documents.carriers import CARRIERS
from tellmark.documents.pages import named_pages, wanted_pages
from tellmark.documents.pdf.annotations import make_indirect
from tellmark.documents.pdf.body_placement import Body, Room
from tellmark.documents.pdf.page_fingerprint import fingerprint_of
from tellmark.documents.pdf.placement import STRETCHES, Margins, Need
from tellmark.documents.pdf.snapshot import Snapshot
from tellmark.documents.pdf.typesetting import INKLESS_HEIGHT, Typeset, typeset
from tellmark.errors import TellmarkError
from tellmark.model.findings import Box
from tellmark.model.marks import Line, Placed


@dataclass(frozen=True)
class Band:
    """The place of one line in every copy."""

    line: int
    width: int
    """In whole points. Bands of one line and width are set alike."""
    box: Box


class Layout:
    """Pages count from 0. All copies list the same carriers in the same order."""

    def __init__(
        self,
        document: pymupdf.Document,
        copies: list[tuple[Line, ...]],
        choice: str,
        rejected: set[int],
    ) -> None:
        self._document, self._copies, self._rejected = document, copies, rejected
        self._carriers = [CARRIERS[line.carrier] for line in copies[0]]
        self._snapshots: dict[int, Snapshot] = {}
        self._typeset: dict[tuple[int, int], list[Typeset]] = {}
        self._misfit: TellmarkError | None = None
        self._only_tint_was_in_the_way = False
        self._bands: dict[int, list[Band]] = defaultdict(list)
        in_margin = [n for n, carrier in enumerate(self._carriers) if carrier.in_margin]
        if in_margin:
            self._fill_margins(in_margin, choice)
        if self._bands or not in_margin:
            for line in sorted(set(range(len(self._carriers))) - set(in_margin)):
                self._fill_body(line, choice)

    @property
    def bands(self) -> dict[int, list[Band]]:
        """Each page's in the order of the lines, since a cryptic string must come last."""
        by_page = sorted(self._bands.items())
        return {index: sorted(bands, key=lambda band: band.line) for index, bands in by_page}

    def placed(self) -> tuple[Placed, ...]:
        known = {index: fingerprint_of(self.original(index)) for index in self._bands}
        return tuple(
            Placed(self._carriers[band.line].name, index + 1, band.box, known[index])
            for index, bands in self.bands.items()
            for band in bands
        )

    def original(self, index: int) -> Snapshot:
        if index not in self._snapshots:
            make_indirect(self._document, index)
            self._snapshots[index] = Snapshot(self._document[index])
        return self._snapshots[index]

    def typeset(self, line: int, width: int) -> list[Typeset]:
        """The line as each copy has it."""
        if (line, width) not in self._typeset:
            self._typeset[line, width] = [typeset(lines[line], width) for lines in self._copies]
        return self._typeset[line, width]

    def _fill_margins(self, lines: list[int], choice: str) -> None:
        """Takes each wanted page or, when it has no room, the nearest one that has."""
        count = self._document.page_count
        wanted = wanted_pages(choice, count)
        spare = set(range(count)) - set(wanted) - self._rejected
        for index in wanted:
            if index not in self._rejected and self._take_margin(index, lines):
                continue
            for other in sorted(spare, key=lambda page: abs(page - index)):
                spare.remove(other)
                if self._take_margin(other, lines):
                    break

    def _take_margin(self, index: int, lines: list[int]) -> bool:
        for stretch in STRETCHES:
            margins = Margins(self.original(index), stretch)
            width = int(margins.width)
            try:
                needs = [
                    Need(self._carriers[line], max(t.height for t in self.typeset(line, width)))
                    for line in lines
                ]
            except TellmarkError as error:
                if stretch == STRETCHES[0]:
                    self._misfit = error
                break
            if boxes := margins.place(needs):
                self._bands[index] = [
                    Band(line, width, box) for line, box in zip(lines, boxes, strict=True)
                ]
                return True
            if margins.place(needs, any_tint=True):
                self._only_tint_was_in_the_way = True
        del self._snapshots[index]  # a long file without margins would fill the memory
        return False

    def _fill_body(self, line: int, choice: str) -> None:
        """Here "first" means under the abstract, and "last" under the end of the body."""
        count = self._document.page_count
        body = Body(self.original, count, INKLESS_HEIGHT, self._taken)
        searches: list[Iterator[Room]] = []
        for word, indices in named_pages(choice, count).items():
            if word == "first":
                searches.append(body.under_abstract())
            elif word == "last":
                searches.append(body.under_ending())
            else:
                searches += map(body.on_page, indices)
        used = set()
        for rooms in searches:
            room = next((room for room in rooms if room.page not in self._rejected), None)
            if room and room.page not in used:
                used.add(room.page)
                self._bands[room.page].append(Band(line, int(room.box[2] - room.box[0]), room.box))

    def _taken(self, index: int) -> list[Box]:
        return [band.box for band in self._bands.get(index, ())]

    def why_no_room(self) -> str:
        if self._misfit:
            reason = str(self._misfit).rstrip(".")
            return f"cannot be marked: {reason[0].lower()}{reason[1:]}"
        if self._only_tint_was_in_the_way:
            return "has scanned or tinted margins, where white text would show; use another carrier"
        if not any(carrier.in_margin for carrier in self._carriers):
            return "has no gap between its lines with room for the instruction; add another carrier"
        return "has no empty margin with room for the instruction; ask for a PDF with margins"
