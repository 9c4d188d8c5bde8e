"""How much input is accepted. Each limit is well above what an office brings."""

from tellmark.errors import TellmarkError

MAX_SHEET_BYTES = 2_000_000_000
"""A sheet, on disk or unpacked."""
MAX_WHOLE_BYTES = 500_000_000
"""A file that has to be in memory all at once: a PDF, JSON, an xls or ods workbook."""
MAX_DOCUMENT_BYTES = 50_000_000
"""The text of one Word or text file, unpacked."""
MAX_MAIL_BYTES = 200_000_000
MAX_ARCHIVE_BYTES = 50_000_000_000
MAX_ARCHIVE_FILES = 500_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384
WIDEST_USUAL_ROW = 500
MAX_WIDE_CELLS = 3_000_000
"""In all the rows that are wider than that, as stray cells far to the right make them."""
MAX_PACKING = 400
"""How many times larger a workbook may be when unpacked. Real text packs to about a fifth."""
MAX_REPEATED_CELLS = 20_000
"""Filled cells that an ods file has only as "repeat this"."""
MAX_TEXT = 2_000_000
"""Characters in one cell or one review."""
MAX_ID = 300


def check_size(name: str, size: int, limit: int, state: str = "") -> None:
    if size > limit:
        raise TellmarkError(
            f"{name} is over the limit of {limit // 10**6:,} MB{state}; split or shrink it."
        )


def too_vast(name: str) -> TellmarkError:
    return TellmarkError(
        f"{name} unpacks to far more than a file of its size can truly hold; "
        "copy the rows that you need into a new sheet."
    )


def too_long(where: str, limit: int = MAX_TEXT) -> TellmarkError:
    return TellmarkError(
        f"{where} holds a text over the limit of {limit:,} characters; shorten or remove it."
    )
