"""The PDF work that marking hands to worker processes. Only they load a PDF engine."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.pdf.carriers import Line, Placed
from tellmark.pdf.screening.findings import Finding
from tellmark.reviews.manuscripts import read_manuscript
from tellmark.reviews.values import ManuscriptFile


class Made(NamedTuple):
    data: bytes
    digest: str
    placed: tuple[Placed, ...]
    textless: bool


@dataclass(frozen=True)
class PdfJob:
    file: ManuscriptFile
    source_digest: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.file.member or self.file.path.name).name

    def original(self) -> bytes:
        data = read_manuscript(self.file)
        if digest(data) != self.source_digest:
            raise TellmarkError(f"{self.name} changed while it was being marked; mark it again.")
        return data

    def run(self) -> object:
        raise NotImplementedError


@dataclass(frozen=True)
class MarkJob(PdfJob):
    copies: tuple[tuple[Line, ...], ...]
    pages: str
    rows: tuple[int, ...]
    """Where the caller keeps each copy's result."""

    def run(self) -> list[Made]:
        from tellmark.pdf.marking import mark_copies

        made = mark_copies(self.original(), self.name, list(self.copies), self.pages)
        return [Made(copy.data, digest(copy.data), copy.placed, copy.textless) for copy in made]


@dataclass(frozen=True)
class ScreenJob(PdfJob):
    manuscript_id: int

    def run(self) -> list[Finding]:
        from tellmark.pdf.screening.screen import screen_pdf

        return screen_pdf(self.original(), self.name)


def run_job(job: PdfJob) -> object:
    return job.run()
