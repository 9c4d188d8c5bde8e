"""The reviews on all sheets of one file."""

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.cells import cell_id
from tellmark.inputs.formats.kinds import Kind
from tellmark.inputs.layouts import Layout, mapped_layout, numbered
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.rows import table_reviews
from tellmark.inputs.systems.openreview import is_openreview_console
from tellmark.inputs.systems.table import recognise
from tellmark.inputs.tables import Table, open_tables
from tellmark.inputs.values import Batch
from tellmark.progress import Progress
from tellmark.sources import Source


class SubmissionList(TellmarkError):
    """OpenReview's list has no reviews, but it says which paper number each forum id has."""

    def __init__(self, table: Table) -> None:
        super().__init__(
            f"{table.name} is OpenReview's list of submissions, which has no review text; "
            "export the reviews themselves as JSON or csv."
        )
        self.name = table.name
        forum, number = table.keys.index("forum"), table.keys.index("number")
        self.numbers = {
            cell_id(row[forum], table.name): cell_id(row[number], table.name)
            for _, row in table.rows
        }


def read_sheets(source: Source, kind: Kind, mapping: Mapping | None, progress: Progress) -> Batch:
    batch = Batch([])
    skipped: list[TellmarkError] = []
    with open_tables(source, kind) as tables:
        for table in tables:
            try:
                layout = _layout(table, mapping)
            except TellmarkError as error:
                skipped.append(error)
                continue
            batch.reviews.extend(table_reviews(table, layout, progress))
            if mapping is None:
                batch.notices.extend(_how_it_was_read(table, layout))
    if not batch.reviews:
        no_rows = TellmarkError(f"{source.name} has no rows of reviews; export it again.")
        raise skipped[0] if skipped else no_rows
    batch.notices.extend(f"A sheet was left out: {reason}" for reason in skipped)
    return batch


def _layout(table: Table, mapping: Mapping | None) -> Layout:
    if is_openreview_console(table):
        raise SubmissionList(table)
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
    if layout and len(numbered(table, "(?:review|report)")) > 1:
        return "has several reviews in each row; give each review a row of its own"
    needed = "review text" if layout else "manuscript ids"
    return (
        f"has no column of {needed} among {table.listing()}; "
        f"name that column “{'review' if layout else 'manuscript'}”, or choose it in a mapping"
    )


def _how_it_was_read(table: Table, layout: Layout) -> list[str]:
    if layout.system:
        return [f"{table.name} was read as an export of {layout.system}."]
    if set(table.keys) - {"round", "permitted", ""} == {"manuscript", "reviewer", "review"}:
        return []
    mapping = layout.mapping(table)
    reviewer = f"the reviewer from “{mapping.reviewer}”" if mapping.reviewer else "no reviewer"
    texts = ", ".join(f"“{name}”" for name in mapping.texts)
    return [
        f"{table.name} was read with the manuscript from “{mapping.manuscript}”, {reviewer}, "
        f"and the text from {texts}."
    ]
