"""Rows of csv and tsv files."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO

from tellmark.errors import TellmarkError
from tellmark.reviews.cells import Rows
from tellmark.reviews.headers import familiarity
from tellmark.reviews.limits import MAX_TEXT, too_long

_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 200
_MOST = 0.8
_LONGEST_LINE = 10 * MAX_TEXT
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
# PHP, and so OJS, does not double a quote that follows a backslash.
_PHP_QUOTE = re.compile(r'\\"(?=[^",;\t|\r\n])')

csv.field_size_limit(max(MAX_TEXT, csv.field_size_limit()))


class Delimited:
    """A text file that may be a sheet."""

    def __init__(self, stream: IO[str], name: str) -> None:
        self._name = name
        lines = self._lines(stream)
        sample = list(islice(lines, _SAMPLE_LINES))
        hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
        if hint:
            del sample[0]
        scores = {mark: _score(sample, mark) for mark in (hint[1] if hint else _DELIMITERS)}
        self._delimiter = max(scores, key=scores.__getitem__)
        self._all_lines = chain(sample, lines)
        known_columns, even_rows, _ = scores[self._delimiter]
        self.has_columns = even_rows >= _MOST and len(sample) > 1
        self.surely_a_sheet = known_columns >= 2 or (self.has_columns and self._delimiter == "\t")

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
        while line := stream.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise too_long(self._name)
            yield _PHP_QUOTE.sub(r'\\""', line) if "\\" in line else line


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _score(sample: list[str], delimiter: str) -> tuple[int, float, int]:
    """The best header that this delimiter finds, the share of equally wide rows, their width."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(None, _reader(sample, delimiter, strict=False)), 30))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 0, 0
    [(width, count)] = widths.most_common(1)
    return max(familiarity(row) for row in rows if len(row) > 1), count / len(rows), width
