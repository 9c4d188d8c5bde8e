"""The work that marking hands to worker processes. Only they load a document's engine."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

from tellmark.documents.base import MarkedCopy, Opening
from tellmark.documents.table import document_type
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.model.findings import Finding
from tellmark.model.marks import Line, Placed
from tellmark.sources import Source
from tellmark.steps.mark.first_pages import opens_like


class Made(NamedTuple):
    parts: tuple[bytes, bytes]
    """The copy's bytes. All copies have the same first part, which so leaves the worker once."""
    digest: str
    placed: tuple[Placed, ...]
    textless: bool
    notices: tuple[str, ...]


@dataclass(frozen=True)
class DocumentJob:
    file: Source
    source_digest: str

    @property
    def name(self) -> str:
        return self.file.name

    def original(self) -> bytes:
        data = self.file.read()
        if digest(data) != self.source_digest:
            raise TellmarkError(f"{self.name} changed while it was being marked; mark it again.")
        return data

    def run(self) -> object:
        raise NotImplementedError


@dataclass(frozen=True)
class MarkJob(DocumentJob):
    copies: tuple[tuple[Line, ...], ...]
    pages: str
    rows: tuple[int, ...]
    """Where the caller keeps each copy's result."""

    wants_title: bool = False
    vouched: bool = True
    """It is known to be the main text, however it opens."""

    def run(self) -> tuple[list[Made], str]:
        """The copies, and the manuscript's title, if it has one."""
        data = self.original()
        kind = document_type(data, self.name)
        copies = kind.mark(data, self.name, list(self.copies), self.pages)
        opening = copies[0].opening or Opening(
            kind.title(data) if self.wants_title else "",
            "" if self.vouched else kind.model_texts(data, [0])[0],
        )
        if not self.vouched and (
            what := opens_like(opening.text, lambda: "\n".join(kind.model_texts(data)))
        ):
            raise TellmarkError(
                f"{self.name} opens like {what}; if reviewers should get it as the main text, say "
                f'so in the list or with --role "{self.file.file.name}=main".'
            )
        return _made(copies), opening.title


def _made(copies: list[MarkedCopy]) -> list[Made]:
    start = copies[0].data[: copies[0].shared]
    of_start, made = hashlib.sha256(start), []
    for copy in copies:
        rest, whole = copy.data[len(start) :], of_start.copy()
        whole.update(rest)
        made.append(
            Made((start, rest), whole.hexdigest(), copy.placed, copy.textless, copy.notices)
        )
    return made


@dataclass(frozen=True)
class ScreenJob(DocumentJob):
    round_id: int

    def run(self) -> list[Finding]:
        data = self.original()
        return document_type(data, self.name).screen(data, self.name)


def run_job(job: DocumentJob) -> object:
    return job.run()
