"""A cell that is merged over several rows speaks for each of them."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain

from tellmark.inputs.formats.cells import Row, Rows, cell_text, is_blank
from tellmark.limits import MAX_ID

Span = tuple[int, int, int]
"""The numbers of its first and last row, and the index of its column."""


def filled_down_if_needed(rows: Rows, find_spans: Callable[[], list[Span]]) -> Rows:
    """Looks for merged cells only once a blank cell stands below an id or a name."""
    above, blanks = next(rows, None), list[tuple[int, Row]]()
    if above is None:
        return
    for each in rows:
        row = each[1]
        if "" in row or len(row) < len(above[1]):
            if is_blank(row):
                blanks.append(each)
                continue
            if _lacks_what_is_above(row, above[1]):
                rest = chain([above], blanks, [each], rows)
                yield from filled_down(rest, spans) if (spans := find_spans()) else rest
                return
        yield above
        if blanks:
            yield from blanks
            blanks.clear()
        above = each
    yield above
    yield from blanks


def _lacks_what_is_above(row: Row, above: Row) -> bool:
    return any(
        (column >= len(row) or row[column] == "") and 0 < len(cell_text(cell)) <= MAX_ID
        for column, cell in enumerate(above)
    )


def filled_down(rows: Rows, spans: list[Span]) -> Rows:
    """Only ids and names: a long text is one person's, and is not given to the next.

    `spans` may grow while the rows are read.
    """
    starting: dict[int, list[Span]] = defaultdict(list)
    open_: dict[int, tuple[int, object]] = {}
    for number, row in rows:
        while spans:
            span = spans.pop()
            starting[span[0]].append(span)
        open_ = {column: each for column, each in open_.items() if number <= each[0]}
        if open_ and not is_blank(row):
            row = filled = [*row, *[""] * (max(open_) + 1 - len(row))]
            for column, (_, value) in open_.items():
                filled[column] = value
        for _, last, column in starting.pop(number, ()):
            if 0 <= column < len(row) and len(cell_text(row[column])) <= MAX_ID:
                open_[column] = last, row[column]
        yield number, row
