"""A venue's own technical terms."""

import re
from dataclasses import dataclass
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.inputs import headers
from tellmark.inputs.formats.cells import cell_text
from tellmark.inputs.formats.decoding import open_text, read_text
from tellmark.inputs.formats.delimited import Delimited
from tellmark.inputs.formats.kinds import Kind, kind_of
from tellmark.inputs.tables import Table, is_sheet, open_tables
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_SHEET_BYTES
from tellmark.sources import Source
from tellmark.text import squeeze

_BETWEEN_KEYWORDS = re.compile(r"[;,|\r\n；，、]")
_QUOTED = re.compile(r'"([^"]*,[^"]*)"')


@dataclass(frozen=True)
class TermList:
    terms: list[str]
    """With repeats: a list's lines, or every occurrence of every keyword."""
    from_keywords: bool


def read_terms(path: Path) -> TermList:
    source = Source(path)
    kind = kind_of(source)
    if kind is Kind.TEXT and not _is_a_table(source):
        lines = read_text(source, MAX_DOCUMENT_BYTES).splitlines()
        found = TermList([term for line in lines if (term := _term(line))], from_keywords=False)
    else:
        found = _from_sheets(source, kind)
    if not found.terms:
        raise TellmarkError(f"{path.name} holds no terms; write one on each line.")
    return found


def _is_a_table(source: Source) -> bool:
    """A list stays a list, whatever its name and however many commas its terms hold."""
    if not is_sheet(source, Kind.TEXT):
        return False
    with open_text(source, MAX_SHEET_BYTES) as stream:
        if Delimited(stream, source.name).has_columns:
            return True
    try:
        with open_tables(source, Kind.TEXT) as tables:
            return any(_keywords_column(table) is not None for table in tables)
    except TellmarkError:
        return False


def _term(line: str) -> str:
    """A spreadsheet that saves a list as text puts quotation marks around terms with commas."""
    term = line.strip()
    quoted = _QUOTED.fullmatch(term)
    return quoted[1] if quoted else term


def _keywords_column(table: Table) -> int | None:
    names = [*headers.KEYWORDS, *(key for key in table.keys if key.endswith("keywords"))]
    return headers.find(table.keys, names)


def _from_sheets(source: Source, kind: Kind) -> TermList:
    keywords: list[str] = []
    others = []
    with open_tables(source, kind) as tables:
        for table in tables:
            column = _keywords_column(table)
            if column is None:
                others.append(table)
                continue
            for _, row in table.rows:
                # Beside a lone column, any further cell was split off it at a comma.
                for cell in row if len(table.keys) == 1 else [row[column]]:
                    keywords += filter(None, map(squeeze, _BETWEEN_KEYWORDS.split(cell_text(cell))))
    if keywords or not others:
        return TermList(keywords, from_keywords=True)
    raise TellmarkError(
        f"{others[0].name} has no column “keywords” among {others[0].listing()}; "
        "name one so, or save the terms as a txt file with one on each line."
    )
