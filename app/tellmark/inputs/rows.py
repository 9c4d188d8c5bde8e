"""One review from each row of a table."""

from collections.abc import Iterator

from tellmark.inputs.absences import NOT_ASSIGNED
from tellmark.inputs.formats.cells import Row, cell_id, cell_text, is_filler, is_spoilt
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.layouts import Layout
from tellmark.inputs.outside_cells import with_what_is_outside
from tellmark.inputs.people_columns import spelt
from tellmark.inputs.review_text import LONGEST_STAND_IN, gap_in, joined
from tellmark.inputs.tables import Table
from tellmark.inputs.values import ReviewRow
from tellmark.limits import MAX_TEXT, too_long
from tellmark.model.reviews import Origin
from tellmark.model.statuses import Gap
from tellmark.progress import Progress
from tellmark.text import squeeze

_ROWS_A_REPORT = 2048


class _Ids(dict[str, str]):
    """A sheet repeats its ids, so each is cleaned once."""

    where = ""

    def __missing__(self, text: str) -> str:
        self[text] = cleaned = cell_id(text, self.where)
        return cleaned


def table_reviews(table: Table, layout: Layout, progress: Progress) -> list[ReviewRow]:
    pairs = with_what_is_outside(_rows(table, layout, progress), table, layout)
    return layout.refine(pairs) if layout.refine else [review for review, _ in pairs]


def _rows(table: Table, layout: Layout, progress: Progress) -> Iterator[tuple[ReviewRow, Row]]:
    """This loop runs for every row of a long sheet, so a plain row takes the shortest way."""
    manuscript_at, reviewer_at, absence = layout.manuscript, layout.reviewer, layout.absence
    one_name = sum(map(len, layout.names)) <= 1
    plain = layout.round is None and layout.permitted is None and layout.title is None
    single = layout.texts[0] if len(layout.texts) == 1 and not layout.fields_in else None
    prefix, label = table.place(""), f"Reading {table.name}"
    ids, form, new_row = _Ids(), Origin.FORM, ReviewRow._make
    round_, permitted, title = None, None, ""
    others: tuple[tuple[str, str], ...] = ()
    for number, row in table.rows:
        ids.where = where = f"{prefix}{number}"
        cell = row[manuscript_at]
        manuscript = ids[cell if type(cell) is str else cell_text(cell)]
        if one_name:
            cell = "" if reviewer_at is None else row[reviewer_at]
            reviewer = ids[cell if type(cell) is str else cell_text(cell)]
        else:
            names = dict.fromkeys(
                [ids[spelt(row, name, whole=name is not layout.names[0])] for name in layout.names]
            )
            reviewer, *rest = [*filter(None, names)] or [""]
            others = tuple([(manuscript, name) for name in rest])
        if single is not None:
            cell = row[single]
            cell = cell if type(cell) is str else cell_text(cell)
            text, spoilt = plain_text(cell).strip(), is_spoilt(cell)
        else:
            cells = [cell_text(row[at]) for at in layout.texts]
            spoilt = any(map(is_spoilt, cells))
            if layout.fields_in:
                cells = [field for cell in cells for field in layout.fields_in(cell)]
            text = joined(cells)
        if not LONGEST_STAND_IN < len(text) <= MAX_TEXT:
            if len(text) > MAX_TEXT:
                raise too_long(where)
            if is_filler(row):
                continue
        gap = absence(row) if absence else None
        if gap in NOT_ASSIGNED and len(text) > LONGEST_STAND_IN and not layout.system:
            gap = None  # they wrote a review, so it may be the manuscript that was declined
        gap = gap or (Gap.CUT_OFF if spoilt else gap_in(text))
        if not plain:
            round_ = layout.round_of(table, row, where)
            permitted = layout.permitted_in(table, row, where)
            title = "" if layout.title is None else squeeze(cell_text(row[layout.title]))
        values = manuscript, reviewer, text, round_, where, gap, permitted, others, form, title
        yield new_row(values), row
        if number % _ROWS_A_REPORT == 0:
            progress(label, number, 0)
