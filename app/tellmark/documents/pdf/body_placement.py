"""Finds room for the inkless line inside the text, where no converter takes it for a footer."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from tellmark.documents.pdf.snapshot import Block, Snapshot
from tellmark.model.findings import Box

BODY_MARGIN = 0.1
"""The share of a page's height, at each end, where headers and footers are taken to be."""

_HEADING = r"(?im)^[ \t\dIVX.]{0,12}(?:%s)"
_ABSTRACT = re.compile(
    _HEADING % r"(?:a ?b ?s ?t ?r ?a ?c ?t|summary|résumé|resumen|resumo|zusammenfassung)\b|摘\s*要"
)
_AFTER_ABSTRACT = re.compile(
    _HEADING % r"key ?words|index terms|introduc[tc]i[oó]n|mots.clés|einleitung|关键词"
)
_REFERENCES = re.compile(
    _HEADING % "references?(?: and notes| cited| list)?|bibliograph(?:y|ie)|(?:literature|works) "
    "cited|références|referencias|referências|literatur(?:verzeichnis)?|参考文献" + r"[ \t\d:]*$"
)
_SENTENCE_END = re.compile(r"[.!?。][\"'”’)\]]*[\s\d]*\Z")
_FRONT_PAGES, _BACK_PAGES = 3, 40
"""How far the two headings are looked for."""
_PAGES_TRIED = 3
_SHORTEST_ABSTRACT = 400  # characters
_SHORTEST_PROSE = 50
_NARROWEST = 150  # points
_TALLEST_LINE = 20  # points
_MOST_NEIGHBOURS = 50
_CLEARANCE = 0.6  # points; extractors that sort by position interleave lines that touch


class Room(NamedTuple):
    page: int
    box: Box


class _Heights:
    """A page's blocks by their bottom edges. A plot whose points are letters has many thousands."""

    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = sorted(blocks, key=lambda block: block.box[3])
        self._bottoms = [block.box[3] for block in self._blocks]

    def ending_between(self, top: float, bottom: float) -> list[Block]:
        """In a crowd, only the lowest."""
        end = bisect_left(self._bottoms, bottom)
        return self._blocks[max(bisect_right(self._bottoms, top), end - _MOST_NEIGHBOURS) : end]

    def ending_below(self, top: float) -> Iterator[Box]:
        """The nearest first."""
        numbers = range(bisect_right(self._bottoms, top), len(self._blocks))
        return (self._blocks[number].box for number in numbers)


class Body:
    """Each method yields rooms, the best first. Pages count from 0."""

    def __init__(
        self,
        page: Callable[[int], Snapshot],
        page_count: int,
        height: float,
        taken: Callable[[int], list[Box]],
    ) -> None:
        self._page, self._count, self._height, self._taken = page, page_count, height, taken
        self._heights = cache(lambda index: _Heights(page(index).blocks))

    def under_abstract(self) -> Iterator[Room]:
        front = range(min(self._count, _FRONT_PAGES))
        for index in front:
            if (heading := self._find(_ABSTRACT, index)) is not None:
                yield from self._after_opening(index, heading)
                break
        for index in front:
            yield from self._after_opening(index, 0)
        for index in front:
            yield from self._anywhere(index)

    def under_ending(self) -> Iterator[Room]:
        """Before the references, which many converters and people leave out."""
        back = range(self._count)[::-1]
        for index in back[:_BACK_PAGES]:
            if (heading := self._find(_REFERENCES, index)) is not None:
                yield from self._last_before(index, heading)
                for earlier in range(index)[::-1][:_PAGES_TRIED]:
                    yield from self._last_before(earlier)
                break
        for index in back[:_PAGES_TRIED]:
            yield from self._last_before(index)
        for index in back[:_PAGES_TRIED]:
            yield from self._anywhere(index)

    def on_page(self, index: int) -> Iterator[Room]:
        yield from self._last_before(index)
        yield from self._anywhere(index)

    def _find(self, heading: re.Pattern[str], index: int, start: int = 0) -> int | None:
        if not heading.search(self._page(index).text()):  # far quicker to get than the blocks
            return None
        blocks = self._page(index).blocks
        return next((n for n in range(start, len(blocks)) if heading.search(blocks[n].text)), None)

    def _after_opening(self, index: int, first: int) -> Iterator[Room]:
        """Under the last paragraph before the next heading, or else the first long one."""
        if (end := self._find(_AFTER_ABSTRACT, index, first + 1)) is not None:
            yield from self._last_before(index, end, first)
        blocks, read = self._page(index).blocks, 0
        while first < len(blocks) and (read := read + len(blocks[first].text)) < _SHORTEST_ABSTRACT:
            first += 1
        yield from self._best(index, range(first, len(blocks)))

    def _last_before(self, index: int, end: int | None = None, first: int = 0) -> Iterator[Room]:
        return self._best(index, range(len(self._page(index).blocks))[first:end][::-1])

    def _best(self, index: int, numbers: range) -> Iterator[Room]:
        """The first of these blocks that ends a sentence and has room; failing that, any."""
        page, others = self._page(index), []
        for number in numbers:
            if box := self._band_under(index, page.blocks[number]):
                if _SENTENCE_END.search(page.blocks[number].text[-40:]):
                    yield Room(index, box)
                    return
                others.append(Room(index, box))
        yield from others[:1]

    def _band_under(self, index: int, block: Block) -> Box | None:
        """As wide as the block's column: its last line may be all of it, and short."""
        left, top, right, bottom = block.box
        height, text = bottom - top, block.text
        if height < _TALLEST_LINE:
            for above in self._heights(index).ending_between(bottom - 3 * height, bottom):
                if abs(above.box[0] - left) < 3:
                    right, text = max(right, above.box[2]), above.text + text
        if right - left < _NARROWEST:
            return None
        box = left, bottom + _CLEARANCE, right, bottom + _CLEARANCE + self._height
        prose = sum(map(str.isalpha, text)) >= max(_SHORTEST_PROSE, len(text) / 2)
        return box if prose and self._is_free(index, box) else None

    def _anywhere(self, index: int) -> Iterator[Room]:
        """For a page without prose, such as a scan: the free band nearest to its middle."""
        page = self._page(index)
        tops = [page.height / 2, *(block.box[3] + _CLEARANCE for block in page.blocks)]
        for top in sorted(tops, key=lambda top: abs(top - page.height / 2)):
            box = 0.15 * page.width, top, 0.85 * page.width, top + self._height
            if self._is_free(index, box):
                yield Room(index, box)
                return

    def _is_free(self, index: int, box: Box) -> bool:
        page, (left, top, right, bottom) = self._page(index), box
        margin = BODY_MARGIN * page.height
        if top < margin or bottom > page.height - margin or left < 0 or right > page.width:
            return False
        return not any(
            other[0] < right
            and other[2] > left
            and other[1] < bottom + _CLEARANCE
            and other[3] > top
            for other in chain(self._taken(index), self._heights(index).ending_below(top))
        )
