"""A first look at a sheet, for choosing its columns."""

from dataclasses import dataclass
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.cells import cell_text
from tellmark.inputs.formats.kinds import kind_of
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.sheets import nothing_remembered, read_sheets, unread_notice
from tellmark.inputs.systems.table import recognise
from tellmark.inputs.tables import Table, is_sheet, open_tables
from tellmark.inputs.values import Batch
from tellmark.long_paths import usable_path
from tellmark.progress import silent
from tellmark.sources import Source, walk

_ROWS = 20


@dataclass(frozen=True)
class Preview:
    system: str | None
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    mapping: Mapping | None
    """The columns that would be read, or None if they cannot be guessed."""
    doubt: str = ""
    """Names the columns that would not be read, and might matter."""


def preview_sheet(path: Path) -> Preview | None:
    """The first sheet that holds reviews, else the largest. None if `path` is not a sheet."""
    if usable_path(path).is_dir():
        return None
    source = next(walk(path), None)
    if isinstance(source, TellmarkError):
        raise source
    if source != Source(path):
        return None
    try:
        kind = kind_of(source)
        if not is_sheet(source, kind):
            return None
    except TellmarkError:
        return None  # importing it says what is wrong
    previews = []
    with open_tables(source, kind, glance=True) as tables:
        for table in tables:
            previews.append(_preview(table))
            if previews[-1].mapping and previews[-1].rows:
                return previews[-1]
    if not previews:
        raise TellmarkError(f"{path.name} has no rows; export it again.")
    return max(previews, key=lambda preview: len(preview.rows) * len(preview.header))


def first_reviews(path: Path, mapping: Mapping, rows: int) -> Batch:
    """Those in so many rows of each sheet of a file that has a preview."""
    source = Source(path)
    return read_sheets(source, kind_of(source), mapping, nothing_remembered, silent, rows)


def _preview(table: Table) -> Preview:
    layout = recognise(table)
    width = len(table.header)
    return Preview(
        layout.system if layout else None,
        table.header,
        tuple(tuple(map(cell_text, row[:width])) for row in table.sample[:_ROWS]),
        layout.mapping(table) if layout and layout.texts else None,
        unread_notice(table, layout) if layout and layout.texts else "",
    )
