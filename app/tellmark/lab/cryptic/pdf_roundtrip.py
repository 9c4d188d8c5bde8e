"""A string's trip into a real copy and out through an extractor."""

from dataclasses import dataclass, replace

from tellmark.errors import TellmarkError
from tellmark.lab.cryptic.prompt import Extracted
from tellmark.model.marks import Line
from tellmark.steps.mark.document_jobs import DocumentJob
from tellmark.workers import run_each

STAND_IN = "zq * * * * * * * * * * * * * * * * * * * * * * * * * * * * qz"
"""Holds the string's place, to learn what an extractor puts on either side of it."""


def read_back(
    original: bytes, name: str, lines: tuple[Line, ...], engine: str = "mupdf"
) -> Extracted:
    """Marks the manuscript, and extracts its text up to the end of the last line, the string."""
    from tellmark.documents.pdf.engines import page_texts
    from tellmark.documents.pdf.marking import mark_copies

    (copy,) = mark_copies(original, name, [lines], "last")
    text = "".join(page_texts(copy.data, engine, range(copy.placed[-1].page)))
    before, found, after = text.rpartition(lines[-1].text)
    if not found:
        raise TellmarkError(f"{name} does not give the string back unchanged; use another carrier.")
    return Extracted(before, after[: after.find("\n") + 1])


@dataclass(frozen=True)
class Roundtrip(DocumentJob):
    lines: tuple[Line, ...]

    def run(self) -> Extracted:
        return read_back(self.original(), self.name, self.lines)

    def carrying(self, string: str) -> Extracted:
        """`read_back` with this string, in a worker process."""
        job = replace(self, lines=(*self.lines[:-1], replace(self.lines[-1], text=string)))
        ((_, outcome),) = run_each(Roundtrip.run, [job], 1, name=lambda job: job.name, label="")
        if isinstance(outcome, TellmarkError):
            raise outcome
        return outcome
