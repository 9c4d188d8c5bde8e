"""A venue's own technical terms."""

import re
from dataclasses import dataclass
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.reviews import headers
from tellmark.reviews.cells import cell_text
from tellmark.reviews.decoding import read_text
from tellmark.reviews.kinds import Kind, kind_of
from tellmark.reviews.limits import MAX_DOCUMENT_BYTES
from tellmark.reviews.sources import Source
from tellmark.reviews.tables import is_sheet, open_tables
from tellmark.text import squeeze

_BETWEEN_KEYWORDS = re.compile(r"[;,|\r\n；，、]")


@dataclass(frozen=True)
class TermList:
    terms: list[str]
    """With repeats: a list's lines, or every occurrence of every keyword."""
    from_keywords: bool


def read_terms(path: Path) -> TermList:
    source = Source(path)
    kind = kind_of(source)
    if kind is Kind.TEXT and not is_sheet(source, kind):
        found = TermList(_lines(source), from_keywords=False)
    else:
        found = _from_sheets(source, kind)
    if not found.terms:
        raise TellmarkError(f"{path.name} holds no terms; write one on each line.")
    return found


def _lines(source: Source) -> list[str]:
    lines = read_text(source, MAX_DOCUMENT_BYTES).splitlines()
    return [term for line in lines if (term := line.strip())]


def _from_sheets(source: Source, kind: Kind) -> TermList:
    keywords: list[str] = []
    without_column = []
    with open_tables(source, kind) as tables:
        for table in tables:
            names = [*headers.KEYWORDS, *(key for key in table.keys if "keyword" in key)]
            column = headers.find(table.keys, names)
            if column is None:
                without_column.append(table)
                continue
            for _, row in table.rows:
                # Beside a lone column, any further cell was split off it at a comma.
                for cell in row if len(table.keys) == 1 else [row[column]]:
                    keywords += filter(None, map(squeeze, _BETWEEN_KEYWORDS.split(cell_text(cell))))
    if keywords or not without_column:
        return TermList(keywords, from_keywords=True)
    table = without_column[0]
    raise TellmarkError(
        f"{table.name} has no column “keywords” among {table.listing()}; "
        "name one so, or save the terms as a txt file with one on each line."
    )
