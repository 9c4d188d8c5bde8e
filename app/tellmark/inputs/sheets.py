"""The reviews on all sheets of one file."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from tellmark.errors import TellmarkError
from tellmark.inputs.continued_rows import with_continuations
from tellmark.inputs.formats.cells import Rows, cell_id
from tellmark.inputs.formats.kinds import Kind
from tellmark.inputs.layouts import Layout, mapped_layout
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.own_records import KEYS_HEADINGS, own_record
from tellmark.inputs.people_columns import seats_of
from tellmark.inputs.rows import table_reviews
from tellmark.inputs.systems.export import Export
from tellmark.inputs.systems.openreview import OPENREVIEW, forum_id, is_openreview_console
from tellmark.inputs.systems.table import recognise
from tellmark.inputs.tables import Table, open_tables
from tellmark.inputs.text_columns import has_several_reviews_a_row
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.statuses import Gap
from tellmark.progress import Progress
from tellmark.sources import Source
from tellmark.text import counted

Remembered = Callable[[tuple[str, ...]], Mapping | None]
"""The columns that the office once chose for a sheet with this header."""


def nothing_remembered(header: tuple[str, ...]) -> None:
    return None


class NoReviews(TellmarkError):
    """The file has none, but it may say who and what the ids in the other files mean."""

    def __init__(self, name: str, export: Export) -> None:
        super().__init__(
            f"{name} is a list from {export.system}, which has no review text; "
            "export the reviews themselves."
        )
        self.name, self.export = name, export


def read_sheets(
    source: Source,
    kind: Kind,
    mapping: Mapping | None,
    remembered: Remembered,
    progress: Progress,
    most_rows: int | None = None,
) -> Batch:
    """`most_rows` of each sheet, for a preview."""
    batch = Batch([])
    skipped: list[TellmarkError] = []
    # A glance at a large workbook would leave out the ids in merged cells.
    glance = bool(most_rows) and kind is Kind.TEXT
    with open_tables(source, kind, glance=glance, notes=True) as tables:
        for table in tables:
            chosen = mapping or remembered(table.header)
            try:
                layout = _layout(table, chosen)
            except TellmarkError as error:
                skipped.append(error)
                continue
            rows: Rows = islice(table.rows, most_rows)
            continued: list[int] = []
            if not layout.system:
                rows = with_continuations(rows, layout, continued)
            reviews = table_reviews(replace(table, rows=rows), layout, progress)
            batch.reviews.extend(reviews)
            if next(table.rows, None):
                batch = replace(batch, is_whole=False)
            if chosen is None:
                batch.notices.extend(_how_it_was_read(table, layout))
            elif mapping is None:
                batch.notices.append(f"{table.name} was read with the columns chosen last time.")
            if continued:
                batch.notices.append(
                    f"In {table.name}, text with no manuscript or reviewer was read as more of the "
                    f"review above it ({counted(len(continued), 'row')}, first row {continued[0]})."
                )
            batch.notices.extend(_what_it_lacks(table, layout, reviews))
    if not batch.reviews:
        no_rows = TellmarkError(f"{source.name} has no rows of reviews; export it again.")
        raise skipped[0] if skipped else no_rows
    batch.notices.extend(f"A sheet was left out: {reason}" for reason in skipped)
    return batch


def _layout(table: Table, mapping: Mapping | None) -> Layout:
    if table.keys == KEYS_HEADINGS:
        raise own_record(table.name)
    if is_openreview_console(table):
        forum, number = table.keys.index("forum"), table.keys.index("number")
        numbers = {
            forum_id(row[forum], table.name): cell_id(row[number], table.name)
            for _, row in table.rows
        }
        raise NoReviews(table.name, Export(OPENREVIEW, numbers=numbers))
    layout = recognise(table)
    if mapping is not None:
        try:
            layout = mapped_layout(table, mapping, layout)
        except TellmarkError:
            # An export that needs no mapping may come along with a sheet that does.
            if layout is None or layout.system is None or _names_a_column(mapping, table):
                raise
    if layout is None or not layout.texts:
        raise TellmarkError(f"{table.name} {_what_is_missing(table, layout)}.")
    return layout


def _names_a_column(mapping: Mapping, table: Table) -> bool:
    return any(mapping.manuscript.casefold() == title.casefold() for title in table.header)


def _what_is_missing(table: Table, layout: Layout | None) -> str:
    if layout and layout.system:
        return f"is a list from {layout.system}, which has no review text; export the reviews themselves"
    if layout and has_several_reviews_a_row(table):
        return "has several reviews in each row; give each review a row of its own"
    if layout and len(seats := seats_of(table)) > 1:
        return (
            f"names different reviewers under {table.quoted(seat.names[0][0] for seat in seats)}; "
            "choose in a mapping which of them wrote the review"
        )
    needed = "review text" if layout else "manuscript ids"
    return (
        f"has no column of {needed} among {table.listing()}; "
        f"name that column “{'review' if layout else 'manuscript'}”, or choose it in a mapping"
    )


def _how_it_was_read(table: Table, layout: Layout) -> Iterator[str]:
    if layout.system:
        yield f"{table.name} was read as an export of {layout.system}."
    elif set(table.keys) - {"round", "permitted", ""} != {"manuscript", "reviewer", "review"}:
        names = table.quoted(index for name in layout.names for index in name)
        leave = table.quoted([] if layout.permitted is None else [layout.permitted])
        yield (
            f"{table.name} was read with the manuscript from {table.quoted([layout.manuscript])}, "
            f"{f'the reviewer from {names}' if names else 'no reviewer'}, "
            f"{f'permission from {leave}, ' if leave else ''}"
            f"and the text from {table.quoted(layout.texts)}."
        )
    yield from filter(None, [unread_notice(table, layout)])


def unread_notice(table: Table, layout: Layout) -> str:
    if not (unread := layout.doubtful_columns(table, of_text=True)):
        return ""
    return (
        f"Not read in {table.name}: {table.quoted(unread)}. If that holds reviewers, review "
        "text or permission to use a language model, choose that column too."
    )


def _what_it_lacks(table: Table, layout: Layout, reviews: list[ReviewRow]) -> Iterator[str]:
    if layout.caution:
        yield layout.caution
    if spoilt := [review.where for review in reviews if review.gap is Gap.CUT_OFF]:
        yield (
            f"The export or Excel cut or lost {counted(len(spoilt), 'text')}, first in {spoilt[0]}; "
            "export the whole texts, and import that file without saving it again."
        )
    if table.notes:
        yield (
            f"There are long notes on cells, first in {table.place(min(table.notes))}. Anybody may "
            "have written them, so they flag nobody; if one is a review, paste it."
        )
