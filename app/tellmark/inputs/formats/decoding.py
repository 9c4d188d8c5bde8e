"""Bytes into text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from tellmark.errors import TellmarkError
from tellmark.sources import Source

# What spreadsheets and editors save. Fewer candidates keep the guess right on a short file.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1254", "gb18030", "cp932", "cp949"),
)
_GLANCE_BYTES = 10_000_000


@contextmanager
def open_text(source: Source, limit: int, *, glance: bool = False) -> Iterator[IO[str]]:
    """The file as a stream of text, with its line ends as they are.

    A `glance` is for showing the start of a file, and does not wait to judge all its bytes.
    """
    import chardet

    unreadable = TellmarkError(
        f"{source.name} is not text in one known encoding; save it again as UTF-8 or as xlsx."
    )
    with source.open(limit) as stream:
        data = stream.read(_GLANCE_BYTES + 1 if glance else -1)
        most = _GLANCE_BYTES if glance else limit
        encoding = chardet.detect(data, max_bytes=most, include_encodings=ENCODINGS)["encoding"]
        del data
        if encoding is None:
            raise unreadable
        stream.seek(0)
        try:
            yield io.TextIOWrapper(stream, encoding, "replace" if glance else "strict", newline="")
        except UnicodeError as error:
            raise unreadable from error


def read_text(source: Source, limit: int) -> str:
    with open_text(source, limit) as stream:
        return stream.read()
