"""How much input is accepted. Each limit is well above what an office brings."""

from tellmark.errors import TellmarkError

MAX_SHEET_BYTES = 2_000_000_000
"""A sheet, on disk or unpacked."""
MAX_WHOLE_BYTES = 500_000_000
"""A file that has to be in memory all at once: a PDF, JSON, an xls or ods workbook."""
MAX_DOCUMENT_BYTES = 50_000_000
"""The text of one Word or text file, unpacked."""
MAX_ARCHIVE_BYTES = 50_000_000_000
MAX_ARCHIVE_FILES = 500_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384
MAX_TEXT = 2_000_000
"""Characters in one cell or one review."""
MAX_ID = 300


def check_size(name: str, size: int, limit: int, state: str = "") -> None:
    if size > limit:
        raise TellmarkError(
            f"{name} is over the limit of {limit // 10**6:,} MB{state}; split or shrink it."
        )


def too_long(where: str, limit: int = MAX_TEXT) -> TellmarkError:
    return TellmarkError(
        f"{where} holds a text over the limit of {limit:,} characters; shorten or remove it."
    )
