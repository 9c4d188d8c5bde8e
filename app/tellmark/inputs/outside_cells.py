"""What a review has outside its cells: the rest of a cut text, an attached file, a cell's note."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from heapq import nlargest

from tellmark.inputs.formats.cells import Row, cell_text, is_no
from tellmark.inputs.layouts import Layout
from tellmark.inputs.tables import Table
from tellmark.inputs.values import ReviewRow
from tellmark.model.quoting import as_quoted
from tellmark.model.statuses import TEXTLESS, Gap
from tellmark.text import FIELD_BREAK

Pairs = Iterator[tuple[ReviewRow, Row]]

_FIELD_LIMITS = (255, 256, 1024, 2048, 4000, 4096, 8000, 8192)
"""Where databases and their report writers cut a text."""
_SENTENCE_END = re.compile(r"[.!?。！？]\W{0,3}$")
_GOES_ON = re.compile(r"(\.\.\.|…)\W{0,3}(truncated|(read |show )?more)?\W{0,3}$", re.I)
_END = 30
_SHORTEST_EXCERPT = 50
_FILE_HEADER = re.compile(
    r"(reviewers?|referees?|review|report|has)?(attachments?|attachedfiles?)(names?)?"
    r"|(review(er)?|referee|report)s?(file|pdf|document|upload)s?"
    r"|(please)?(upload(ed)?|attach(ed)?)(your|the|a)?(review|report|annotated)\w*"
)
_NO_FILE = re.compile(r"\W*|\W*(n/?a|nan|none|null|not?|0)( [\w ]*)?\W*", re.I)


def with_what_is_outside(pairs: Pairs, table: Table, layout: Layout) -> Pairs:
    """The header and the sample decide, so the rows of a plain sheet cost nothing."""
    for at in layout.texts:
        if is_cut := _cut_in([cell_text(row[at]) for row in table.sample]):
            pairs = _with_cuts(pairs, at, is_cut)
    for at, key in enumerate(table.keys):
        if _FILE_HEADER.fullmatch(key) and (layout.system or at not in layout.texts):
            pairs = _with_files(pairs, at)
    return _with_notes(pairs, table) if table.notes else pairs


def _cut_in(cells: list[str]) -> Callable[[str], object] | None:
    """How to know a text that was cut, if a column shows that any were."""
    longest = nlargest(2, dict.fromkeys(cells), key=len)
    if len(longest) == 2 and all(map(_goes_on, longest)):
        return _goes_on
    broken = Counter(len(cell) for cell in {*cells} if not _SENTENCE_END.search(cell[-_END:]))
    most = max(map(len, longest), default=0)
    for limit in _FIELD_LIMITS:
        # Among longer texts one has that length by chance, and among slightly longer ones several.
        if broken[limit] > (limit != most) and not any(1 < len(c) / limit < 1.25 for c in cells):
            return partial(_fills, limit)
    return None


def _fills(limit: int, cell: str) -> bool:
    """Since it was cut, a text may have lost a last space, or half of each line's ending."""
    return 0 <= limit - len(cell) <= 1 + cell.count("\n")


def _goes_on(cell: str) -> bool:
    return len(cell) >= _SHORTEST_EXCERPT and _GOES_ON.search(cell[-_END:]) is not None


def _with_cuts(pairs: Pairs, at: int, is_cut: Callable[[str], object]) -> Pairs:
    for review, row in pairs:
        if review.gap is None and is_cut(cell_text(row[at])):
            review = review._replace(gap=Gap.CUT_OFF)
        yield review, row


def _with_files(pairs: Pairs, at: int) -> Pairs:
    for review, row in pairs:
        cell = cell_text(row[at]).strip()
        if review.gap in (None, Gap.NO_TEXT) and not (_NO_FILE.fullmatch(cell) or is_no(cell)):
            review = review._replace(gap=Gap.ONLY_POINTER if review.gap else Gap.ATTACHMENT)
        yield review, row


def _with_notes(pairs: Pairs, table: Table) -> Pairs:
    """Anybody may have written a note, so it is tested as quoted words: they only hold a review."""
    notes = {table.place(number): note for number, note in table.notes.items()}
    for review, row in pairs:
        if review.gap not in TEXTLESS and (note := notes.get(review.where)):
            review = review._replace(text=f"{review.text}{FIELD_BREAK}\n{as_quoted(note)}")
        yield review, row
