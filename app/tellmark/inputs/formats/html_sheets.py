"""Rows of the tables in a web page, which some systems export under the name of a workbook."""

from collections.abc import Iterator
from html import escape
from html.parser import HTMLParser
from itertools import groupby
from typing import IO

from tellmark.inputs.formats.cells import Row, Rows
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.formats.xml_sheets import whole
from tellmark.limits import MAX_ID
from tellmark.text import squeeze

_WIDEST_SPAN = 100


def html_sheets(stream: IO[str]) -> Iterator[tuple[str, Rows]]:
    for table, rows in groupby(_rows(stream), key=lambda row: row[0]):
        yield f"Table {table}", enumerate((cells for _, cells in rows), 1)


def _rows(stream: IO[str]) -> Iterator[tuple[int, Row]]:
    parser = _Tables()
    while True:
        chunk = stream.read(1_000_000)
        parser.feed(chunk)
        ended = max(0, len(parser.rows) - bool(chunk))  # the last row may go on in the next chunk
        for table, cells in parser.rows[:ended]:
            yield table, [plain_text(f"<p>{squeeze(''.join(cell))}</p>") for cell in cells]
        del parser.rows[:ended]
        if not chunk:
            return


class _Tables(HTMLParser):
    """Collects each cell as HTML that has only its line breaks left."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[int, list[list[str]]]] = []
        self._cell: list[str] = []
        self._depth = self._table = 0
        self._spanning: dict[int, tuple[int, list[str]]] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self._table += self._depth == 0
            if self._depth == 0:
                self._spanning.clear()
            self._depth += 1
        elif self._depth == 1 and tag == "tr":
            self.rows.append((self._table, []))
            self._fill_spanned()
        elif self._depth == 1 and tag in ("td", "th") and self.rows:
            self._cell = []
            across, down = (whole(dict(attrs).get(name), 1) for name in ("colspan", "rowspan"))
            cells = self.rows[-1][1]
            if down > 1:
                self._spanning[len(cells)] = down - 1, self._cell
            cells.extend([self._cell, *[[]] * (min(across, _WIDEST_SPAN) - 1)])
            self._fill_spanned()
        elif tag in ("br", "p", "div", "li", "tr", "td", "blockquote"):
            self._cell.append("<br>")

    def _fill_spanned(self) -> None:
        """A cell that spans rows is not written again in those below."""
        cells = self.rows[-1][1]
        while (spanning := self._spanning.pop(len(cells), None)) is not None:
            if spanning[0] > 1:
                self._spanning[len(cells)] = spanning[0] - 1, spanning[1]
            cells.append(spanning[1] if sum(map(len, spanning[1])) <= MAX_ID else [])

    def handle_endtag(self, tag: str) -> None:
        if tag == "table":
            self._depth = max(0, self._depth - 1)
        if self._depth == 0:
            self._cell = []

    def handle_data(self, data: str) -> None:
        if self._depth:
            self._cell.append(escape(data))
