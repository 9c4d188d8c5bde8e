"""The notes and the struck-out text of an xls file, which calamine does not read."""

import io
from collections.abc import Iterator
from itertools import pairwise, product
from typing import TYPE_CHECKING

from tellmark.inputs.formats.cells import Strike
from tellmark.sources import Source, damaged

if TYPE_CHECKING:
    from xlrd import Book


def xls_notes(source: Source, data: bytes) -> Iterator[tuple[str, int, str]]:
    """Each with its sheet and row."""
    for sheet in _book(source, data).sheets():
        for (row, _), note in sheet.cell_note_map.items():
            yield sheet.name, row + 1, note.text


def xls_strikes(source: Source, data: bytes) -> Iterator[Strike]:
    book = _book(source, data)
    struck = {number for number, font in enumerate(book.font_list) if font.struck_out}
    for sheet in book.sheets() if struck else ():
        for row, column in product(range(sheet.nrows), range(sheet.ncols)):
            text = str(sheet.cell_value(row, column))
            own_font = book.xf_list[sheet.cell_xf_index(row, column)].font_index
            changes = sheet.rich_text_runlist_map.get((row, column), ())
            runs = pairwise([(0, own_font), *changes, (len(text), own_font)])
            left = "".join(
                text[start:end] for (start, font), (end, _) in runs if font not in struck
            )
            if left != text:
                yield sheet.name, row + 1, column, left


def _book(source: Source, data: bytes) -> "Book":
    import xlrd  # few files need it

    try:
        return xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ignore_workbook_corruption=True,
            logfile=io.StringIO(),  # it would print in the middle of --json
        )
    except Exception as error:  # it has no one kind of error for a bad file
        raise damaged(source) from error
