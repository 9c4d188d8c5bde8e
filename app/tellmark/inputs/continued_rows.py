"""Excel gives each paragraph of a pasted text a row of its own, with the ids only in the first."""

from tellmark.inputs.formats.cells import Row, Rows, cell_text, is_blank, is_filler
from tellmark.inputs.layouts import Layout
from tellmark.inputs.review_text import gap_in, joined
from tellmark.model.statuses import TEXTLESS


def with_continuations(rows: Rows, layout: Layout, continued: list[int]) -> Rows:
    """A row with nothing but text goes on from a named reviewer's row above it.

    The numbers of such rows are added to `continued`.
    """
    manuscript_at, (number, above) = layout.manuscript, next(rows, (0, []))
    below: list[Row] = []
    for its_number, row in rows:
        if (
            row[manuscript_at] == ""
            and _goes_on(row, above, layout)
            and (below or _has_begun(above, layout))
        ):
            below.append(row)
            continued.append(its_number)
        else:
            yield number, _joined(above, below, layout) if below else above
            number, above, below = its_number, row, []
    if above:
        yield number, _joined(above, below, layout)


def _goes_on(row: Row, above: Row, layout: Layout) -> bool:
    others = [cell for at, cell in enumerate(row) if at not in layout.texts]
    names = [above[at] for name in layout.names for at in name]
    return is_blank(others) and not is_blank(names) and not is_filler(row)


def _has_begun(row: Row, layout: Layout) -> bool:
    """Under "declined" or an empty cell stands rather the sheet's footer."""
    return gap_in(joined(cell_text(row[at]) for at in layout.texts)) not in TEXTLESS


def _joined(first: Row, below: list[Row], layout: Layout) -> Row:
    whole = list(first)
    for at in layout.texts:
        whole[at] = "\n".join(cell_text(row[at]) for row in (first, *below))
    return whole
