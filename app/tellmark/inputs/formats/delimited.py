"""Rows of csv and tsv files."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO, NamedTuple

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.cells import Rows
from tellmark.inputs.headers import familiarity
from tellmark.limits import MAX_TEXT, too_long

_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 200
_MOST = 0.8
_WORDS_IN_A_HEADER = 5
_LONGEST_LINE = 10 * MAX_TEXT
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
# PHP, and so OJS, does not double a quote that follows a backslash.
_PHP_QUOTE = re.compile(r'\\"(?=[^",;\t|\r\n]|, )')

csv.field_size_limit(max(MAX_TEXT, csv.field_size_limit()))


class _Shape(NamedTuple):
    """How a sample looks when split at one delimiter. The greatest is the likeliest."""

    known_columns: int
    even_share: float
    width: int
    has_short_header: bool


class Delimited:
    """A text file that may be a sheet."""

    def __init__(self, stream: IO[str], name: str) -> None:
        self._name = name
        lines = self._lines(stream)
        sample = list(islice(lines, _SAMPLE_LINES))
        hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
        if hint:
            del sample[0]
        scores = {mark: _shape(sample, mark) for mark in (hint[1] if hint else _DELIMITERS)}
        self._delimiter = max(scores, key=scores.__getitem__)
        self._all_lines = chain(sample, lines)
        shape = scores[self._delimiter]
        self.has_columns = shape.even_share >= _MOST and len(sample) > 1
        # Prose has commas and tabs too, and may use words such as "title" and "paper".
        self.surely_a_sheet = shape.has_short_header and (
            (shape.known_columns >= 2 and shape.even_share >= 0.5)
            or (self.has_columns and self._delimiter == "\t")
        )

    def rows(self) -> Rows:
        number = 0
        try:
            for number, row in enumerate(_reader(self._all_lines, self._delimiter, strict=True), 1):
                yield number, row
        except csv.Error as error:
            where = f"{self._name}, row {number + 1}"
            if "field limit" in str(error):
                raise too_long(where) from error
            raise TellmarkError(
                f"{where} has a quotation mark that is not closed properly, so the file may be "
                "cut short; export it again, or save it as xlsx."
            ) from error

    def _lines(self, stream: IO[str]) -> Iterator[str]:
        by_php = False
        while line := stream.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise too_long(self._name)
            if "\\" in line and (by_php := by_php or bool(_PHP_QUOTE.search(line))):
                # A lone one at the end of the line closes a text that ends in a backslash.
                closes = line.count('\\"') % 2 and line.rstrip("\r\n").endswith('\\"')
                line = line.replace('\\"', '\\""', line.count('\\"') - closes)
            yield line


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _shape(sample: list[str], delimiter: str) -> _Shape:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(None, _reader(sample, delimiter, strict=False)), 30))
    split = [row for row in rows if len(row) > 1]
    if not split:
        return _Shape(0, 0, 0, has_short_header=False)
    [(width, count)] = Counter(map(len, split)).most_common(1)
    header = max(split, key=familiarity)
    short = sorted(len(cell.split()) for cell in header)[len(header) // 2] <= _WORDS_IN_A_HEADER
    return _Shape(familiarity(header), count / len(rows), width, short)
