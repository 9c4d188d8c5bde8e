"""The contract that every type of document keeps."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from tellmark.documents.views import Look, PageView
from tellmark.model.findings import Finding
from tellmark.model.marks import Copy, Line, Placed

WORD_PROCESSOR_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")


class Opening(NamedTuple):
    title: str
    text: str
    """Of the first page."""


class Cleaned(NamedTuple):
    data: bytes
    commenters: list[str]
    """The names on the comments and tracked changes that it still has."""


@dataclass(frozen=True)
class MarkedCopy:
    data: bytes
    placed: tuple[Placed, ...]
    textless: bool
    """The marked pages had no text to extract, as in a scan without OCR."""
    notices: tuple[str, ...] = ()
    """Sentences for the editor, such as that a digital signature was left out."""
    opening: Opening | None = None
    """The original's, if it was read on the way."""
    shared: int = 0
    """So many bytes at its start are the same in all the copies that were made with it."""


@dataclass(frozen=True)
class Check:
    title: str
    page: int
    passed: bool
    problem: str = ""


class DocumentType(ABC):
    """Its methods run in worker processes, and import their engines only when they are called."""

    name: ClassVar[str]
    suffix: ClassVar[str]
    paged: ClassVar[bool] = True
    """Its pages are fixed in the file."""

    @abstractmethod
    def recognises(self, start: bytes, name: str) -> bool:
        """Whether a file with these first bytes is of this type."""

    @abstractmethod
    def mark(
        self, original: bytes, name: str, copies: list[tuple[Line, ...]], pages: str
    ) -> list[MarkedCopy]:
        """One verified copy for each tuple of lines."""

    @abstractmethod
    def without_lines(self, data: bytes, name: str, lines: Collection[Line]) -> Cleaned | None:
        """A revision without the lines of earlier rounds; None if it has none of them."""

    @abstractmethod
    def verify(self, data: bytes, copy: Copy, original: bytes | None) -> list[Check]:
        """Whether an issued copy reads whole and, given the original, looks as it should."""

    @abstractmethod
    def model_texts(self, data: bytes, pages: Iterable[int] | None = None) -> list[str]:
        """What a language model is given, for the pages with these indices or for all."""

    def title(self, data: bytes) -> str:
        """The manuscript's, or nothing if the file does not make it plain."""
        return ""

    @abstractmethod
    def render(self, look: Look) -> PageView: ...

    @abstractmethod
    def screen(self, data: bytes, name: str) -> list[Finding]:
        """The text that a model is given and a person does not see."""
