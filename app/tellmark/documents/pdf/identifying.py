"""What can be read from a PDF of unknown origin, to tell which manuscript and copy it is."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pymupdf

from tellmark.documents.carriers import CARRIERS
from tellmark.documents.legibility import as_read, legible
from tellmark.documents.pdf.document import open_pdf
from tellmark.documents.pdf.embedding import marked_pages
from tellmark.documents.pdf.engines import page_texts
from tellmark.documents.pdf.page_fingerprint import (
    Layout,
    PageFingerprint,
    layout,
    phrases,
    whole_hash,
    words,
)
from tellmark.documents.pdf.snapshot import Snapshot
from tellmark.documents.pdf.truetype import FAMILY
from tellmark.documents.views import ENGINES, Spot
from tellmark.model.marks import Placed

SAME_LAYOUT = 0.75

_HALF, _NEARLY_ALL = 0.5, 0.9
_FEWEST_WORDS = 30
_MOST_PAGES_DRAWN = 600
_SHORTEST_ROW = 24


class Specimen:
    """Reads each thing only when it is asked for. Pages count from 0 here."""

    def __init__(self, data: bytes, name: str) -> None:
        self.data, self.name = data, name
        self.document = open_pdf(data, name)
        self.pages = range(self.document.page_count)
        self.instructions: Iterable[str] = ()
        """Set before the pages' words are asked for, which then leave these out."""

    @cached_property
    def text(self) -> list[str]:
        return [as_read(self.document[index].get_text()) for index in self.pages]

    @cached_property
    def readings(self) -> dict[str, list[str]]:
        """Each page's text by engine."""
        return {
            engine: self.text if engine == "mupdf" else self._second_reading(engine)
            for engine in ENGINES
        }

    def _second_reading(self, engine: str) -> list[str]:
        try:
            texts = [as_read(text) for text in page_texts(self.data, engine)]
        except RuntimeError:  # a file that only MuPDF can repair
            texts = []
        return texts + [""] * (len(self.pages) - len(texts))

    @cached_property
    def own_text(self) -> list[str]:
        """Without the instructions."""
        texts = self.text
        for instruction in self.instructions:
            texts = [text.replace(as_read(instruction), " ") for text in texts]
        return texts

    def is_marked(self, index: int) -> bool:
        return self.text[index] != self.own_text[index]

    @cached_property
    def words(self) -> list[list[str]]:
        return [words(text) for text in self.own_text]

    @cached_property
    def phrase_pages(self) -> dict[int, int]:
        """The first page that has each phrase."""
        return {
            phrase: index for index in reversed(self.pages) for phrase in phrases(self.words[index])
        }

    @cached_property
    def whole_pages(self) -> dict[int, int]:
        return {whole_hash(found): index for index, found in enumerate(self.words) if found}

    @cached_property
    def layouts(self) -> Layout:
        return np.array([layout(self.snapshot(index)) for index in self.pages[:_MOST_PAGES_DRAWN]])

    def snapshot(self, index: int) -> Snapshot:
        return Snapshot(self.document[index])

    @cached_property
    def illegible(self) -> list[int]:
        drawn = self.pages[:_MOST_PAGES_DRAWN]
        return [i for i in drawn if len(self.words[i]) < _FEWEST_WORDS or not legible(self.text[i])]

    def find(self, known: PageFingerprint, *, strict: bool, by_layout: bool) -> tuple[float, int]:
        """How much the nearest page resembles a known one, or 0 if none does; and its index.

        Up to 1, and 2 for the very same words, which tells apart papers that are nearly alike.
        `strict` is for when nothing else speaks for the match: one template lays out many papers.
        """
        if known.phrases and known.whole in self.whole_pages:
            return 2, self.whole_pages[known.whole]
        holders = Counter(self.phrase_pages[p] for p in known.phrases if p in self.phrase_pages)
        share = holders.total() / max(1, len(known.phrases))
        if share >= (_NEARLY_ALL if strict else _HALF):
            return share, holders.most_common(1)[0][0]
        among = self.illegible if strict else list(self.pages[:_MOST_PAGES_DRAWN])
        if by_layout and among:
            closeness = (self.layouts @ known.layout)[among]
            if closeness.max() >= SAME_LAYOUT:
                return float(closeness.max()), among[closeness.argmax()]
        return 0, 0

    def shows_line(self, index: int, placed: Placed) -> bool:
        """Whether there is print in the band, which was empty before the page was marked."""
        page = self.snapshot(index)
        left, top, right, bottom = (int(edge * page.scale) for edge in placed.box)
        band = page.grey[top : bottom + 1, left : right + 1]
        if not CARRIERS[placed.carrier].visible or not band.size:
            return False
        return bool((band < np.median(band.max(axis=0)) - 30).any(axis=0).mean() > 0.1)

    def _rows(self, index: int) -> list[tuple[Spot, str]]:
        """Each line of text, and its font."""
        drawing = self.document[index].get_displaylist()
        text = pymupdf.TextPage(drawing.get_textpage(pymupdf.TEXTFLAGS_TEXT))
        return [
            (
                Spot(
                    index + 1, as_read("".join(span["text"] for span in row["spans"])), row["bbox"]
                ),
                row["spans"][0]["font"],
            )
            for block in text.extractDICT()["blocks"]
            for row in block.get("lines", ())
            if row["spans"]
        ]

    def margin_lines(self) -> list[Spot]:
        """What any Tellmark campaign has written, as far as its font has kept its name."""
        return [
            row
            for index in marked_pages(self.document)
            for row, font in self._rows(index)
            if FAMILY in font and row.text
        ]

    def locate(self, index: int, instruction: str) -> Spot:
        """Where it first stands on the page."""
        wanted, box, read = as_read(instruction), pymupdf.Rect(), ""
        for row, _ in self._rows(index):
            if wanted in row.text or (len(row.text) >= _SHORTEST_ROW and row.text in wanted):
                box |= row.box
                if wanted in (read := f"{read} {row.text}"):
                    break
        return Spot(
            index + 1, instruction, None if box.is_empty else (box.x0, box.y0, box.x1, box.y1)
        )
