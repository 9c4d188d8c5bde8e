"""Any kind of sheet as a header and rows."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice

from tellmark.errors import TellmarkError
from tellmark.inputs import headers
from tellmark.inputs.formats.cell_notes import long_notes
from tellmark.inputs.formats.cells import Row, Rows, cell_text, is_blank
from tellmark.inputs.formats.decoding import open_text
from tellmark.inputs.formats.delimited import Delimited
from tellmark.inputs.formats.kinds import Kind
from tellmark.inputs.formats.struck_cells import Remains, struck_cells, without_struck
from tellmark.inputs.formats.workbooks import workbook_sheets
from tellmark.inputs.formats.xml_sheets import excel_2003_sheets
from tellmark.inputs.own_records import is_sheet_of_results, own_record
from tellmark.limits import MAX_ROWS, MAX_SHEET_BYTES, MAX_WIDE_CELLS, WIDEST_USUAL_ROW, too_vast
from tellmark.sources import Source, explained
from tellmark.text import squeeze

_HEADER_WITHIN = 30
_SAMPLE_ROWS = 100
SHEET_SUFFIXES = {".csv", ".tsv", ".tab", ".xls", ".xlsx", ".xlsm", ".ods"}


@dataclass(frozen=True)
class Table:
    name: str
    """The file, and the sheet unless it is the first."""
    header: tuple[str, ...]
    """No two are alike and none is blank, so that a mapping can name each column."""
    keys: tuple[str, ...]
    sample: list[Row]
    """The first rows. They come again in `rows`."""
    rows: Rows
    """Each at least as wide as the header. Blank rows and repeats of the header are left out."""
    notes: dict[int, str]
    """The long notes on its cells, by the number of their row."""

    def place(self, row: int | str) -> str:
        return f"{self.name}, row {row}"

    def column(self, index: int) -> list[str]:
        """The sample's cells that are not blank."""
        return [text for row in self.sample if (text := cell_text(row[index]).strip())]

    @property
    def has_more_rows(self) -> bool:
        """The sample may not show all that a column holds."""
        return len(self.sample) == _SAMPLE_ROWS

    def quoted(self, columns: Iterable[int]) -> str:
        return ", ".join(f"“{self.header[index][:60]}”" for index in columns)

    def listing(self) -> str:
        """The first headers, for a message."""
        shown = ", ".join(f"“{title[:30]}”" for title in self.header[:8])
        return shown + (" and others" if len(self.header) > 8 else "")


def is_sheet(source: Source, kind: Kind) -> bool:
    if kind not in (Kind.TEXT, Kind.WEB_PAGE):
        return kind in (Kind.XLSX, Kind.OTHER_WORKBOOK, Kind.EXCEL_XML)
    if source.file.suffix.lower() in SHEET_SUFFIXES:
        return True
    if kind is Kind.WEB_PAGE:
        return False
    with open_text(source, MAX_SHEET_BYTES, glance=True) as stream:
        return Delimited(stream, source.name).surely_a_sheet


@contextmanager
def open_tables(
    source: Source, kind: Kind, *, glance: bool = False, notes: bool = False, strikes: bool = False
) -> Iterator[Iterator[Table]]:
    """Every sheet that is not empty. Finish with one table before taking the next.

    With `notes`, the long notes on cells are read. With `strikes`, struck-out text is left out.
    """
    with explained(source), closing(_sheets(source, kind, glance)) as sheets:
        # Opening the first sheet refuses a file that is locked, or too vast to search.
        first = list(islice(sheets, 1)) if notes or strikes else []
        noted = long_notes(source, kind) if notes else {}
        struck = struck_cells(source, kind) if strikes else {}
        with closing(_sheets(source, kind, glance, from_column_a=True)) as in_place:
            read = in_place if struck else chain(first, sheets)
            yield _tables(source, read, noted, struck, ragged_is_wrong=kind is Kind.TEXT)


def _sheets(
    source: Source, kind: Kind, glance: bool, *, from_column_a: bool = False
) -> Generator[tuple[str, Rows], None, None]:
    if kind is Kind.TEXT:
        with open_text(source, MAX_SHEET_BYTES, glance=glance) as text:
            yield "", Delimited(text, source.name).rows()
    elif kind is Kind.EXCEL_XML:
        with open_text(source, MAX_SHEET_BYTES, glance=glance) as text:
            yield from excel_2003_sheets(text)
    elif kind is Kind.WEB_PAGE:
        from tellmark.inputs.formats.html_sheets import html_sheets

        with open_text(source, MAX_SHEET_BYTES, glance=glance) as text:
            yield from html_sheets(text)
    elif is_sheet(source, kind):
        yield from workbook_sheets(
            source, xlsx=kind is Kind.XLSX, glance=glance, from_column_a=from_column_a
        )
    else:
        raise TellmarkError(f"{source.name} is not a spreadsheet; save the list as xlsx or csv.")


def _tables(
    source: Source,
    sheets: Iterator[tuple[str, Rows]],
    notes: dict[str, dict[int, str]],
    struck: dict[str, Remains],
    *,
    ragged_is_wrong: bool,
) -> Iterator[Table]:
    for position, (title, rows) in enumerate(sheets):
        top = list(islice((row for row in rows if not is_blank(row[1])), _HEADER_WITHIN))
        if not top:
            continue
        name = f"{source.name}, sheet “{title}”" if position else source.name
        start = _header_position([cells for _, cells in top])
        header = top[start][1]
        if not ragged_is_wrong:  # cells under a merged header may reach further than it does
            header = [*header, *[""] * (max(len(row) for _, row in top) - len(header))]
        titles = [squeeze(cell_text(cell)) for cell in header]
        if start + 1 < len(top) and (both := _two_row_header(titles, top[start + 1][1])):
            titles, start = both, start + 1
        body = _body(chain(top[start + 1 :], rows), header, name, ragged_is_wrong)
        if title in struck:
            body = without_struck(body, struck[title])
        sample = list(islice(body, _SAMPLE_ROWS))
        keys = tuple(map(headers.key, titles))
        if is_sheet_of_results(keys):
            raise own_record(source.name)
        below = {at: note for at, note in notes.get(title, {}).items() if at > top[start][0]}
        first = [row for _, row in sample]
        yield Table(name, _distinct(titles), keys, first, chain(sample, body), below)


def _header_position(top: list[Row]) -> int:
    """Titles may stand above the header: it is the row of known names, or the first wide one."""
    known = [headers.familiarity(row) for row in top]
    if max(known) >= 2:
        return known.index(max(known))
    for index, row in enumerate(top[:2]):
        if headers.key(cell_text(row[0])) in headers.KEYWORDS:
            return index  # the only column, though commas may have split the rows below
    widths = [sum(cell != "" for cell in row) for row in top]
    return next(index for index, width in enumerate(widths) if 3 * width >= 2 * max(widths))


def _two_row_header(upper: list[str], row: Row) -> list[str] | None:
    """For "Reviewer 1" merged over "Name" and "Email"."""
    lower = [squeeze(cell_text(cell)) for cell in row] + [""] * len(upper)
    pairs = [
        (above, "" if below == above else below) for above, below in zip(upper, lower, strict=False)
    ]
    own = [headers.key(below) for _, below in pairs if below]
    if not (own and any(below and not above for above, below in pairs)):
        return None
    if pairs[0][1] or not all(
        headers.bare_column(key) or headers.reviewer_column(key) or key.isdecimal() for key in own
    ):
        return None
    titles, merged = [], ""
    for above, below in pairs:
        merged = above or merged
        alone = not below or headers.reviewer_column(headers.key(below))
        titles.append((below or above) if alone else f"{merged} {below}")
    return titles


def _body(rows: Rows, header: Row, name: str, ragged_is_wrong: bool) -> Rows:
    width, first, wide_cells = len(header), header[0], 0
    for number, row in rows:
        if len(row) < width:
            row = [*row, *[""] * (width - len(row))]
        elif ragged_is_wrong and width > 1 and not is_blank(row[width:]):
            raise TellmarkError(
                f"{name}, row {number} has more cells than the header; "
                "put quotation marks around texts that hold commas, or save it as xlsx."
            )
        if len(row) > WIDEST_USUAL_ROW and (wide_cells := wide_cells + len(row)) > MAX_WIDE_CELLS:
            raise too_vast(name)
        if number > MAX_ROWS:
            raise TellmarkError(f"{name} is over the limit of {MAX_ROWS:,} rows; split it.")
        # The first cell settles nearly every row, which matters in a long sheet.
        lead = row[0]
        if type(lead) is str and (lead == first or not lead.strip()):  # noqa: SIM102
            if row == header or is_blank(row):
                continue
        yield number, row


def _distinct(titles: list[str]) -> tuple[str, ...]:
    seen: dict[str, str] = {}
    for number, title in enumerate(titles, 1):
        while not title or title.casefold() in seen:
            title = f"{title} (column {number})" if title else f"Column {number}"
        seen[title.casefold()] = title
    return tuple(seen.values())
