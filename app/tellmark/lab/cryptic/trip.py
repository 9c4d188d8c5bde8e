"""A string's trip into a real copy and out through an extractor."""

from tellmark.errors import TellmarkError
from tellmark.lab.cryptic.prompt import Extracted
from tellmark.pdf.carriers import Line
from tellmark.pdf.engines import page_texts
from tellmark.pdf.marking import mark_copies

STAND_IN = "zq * * * * * * * * * * * * * * * * * * * * * * * * * * * * qz"
"""Holds the string's place, to learn what an extractor puts on either side of it."""


def read_back(original: bytes, name: str, line: Line, engine: str = "mupdf") -> Extracted:
    """Marks the manuscript with the line, and extracts the text up to the end of that line."""
    (copy,) = mark_copies(original, name, [(line,)], "last")
    text = "".join(page_texts(copy.data, engine, range(copy.placed[-1].page)))
    before, found, after = text.rpartition(line.text)
    if not found:
        raise TellmarkError(f"{name} does not give the string back unchanged; use another carrier.")
    return Extracted(before, after[: after.find("\n") + 1])
