"""A cell that is merged over several rows speaks for each of them."""

from collections import defaultdict

from tellmark.inputs.formats.cells import Rows, cell_text, is_blank
from tellmark.limits import MAX_ID

Span = tuple[int, int, int]
"""The numbers of its first and last row, and the index of its column."""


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
