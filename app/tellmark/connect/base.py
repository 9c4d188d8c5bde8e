"""What a sync needs of a submission system. Each system is one module that gives it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, ClassVar

from tellmark.connect.site import Credentials
from tellmark.inputs.values import Batch

if TYPE_CHECKING:
    from tellmark.connect.web import Web


@dataclass(frozen=True)
class RemoteFile:
    submission: str
    id: str
    name: str
    version: str
    """It differs whenever the contents do."""


@dataclass(frozen=True)
class RemoteSubmission:
    id: str
    title: str
    round: int | None
    """None where the system keeps one file, and a revision takes its place."""
    stamp: str
    """While it stays the same, the files need not be listed again. Blank if that is free."""
    reviewers: int = 0
    """Those who can download this round's files."""
    reviewed: int = 0
    """Those of them who have handed in a review."""
    open: bool = True
    """False once it has been decided."""
    problem: str = ""
    """Why this account must leave it alone."""


class Remote(ABC):
    """One visit to a site. Only `replace` changes anything there."""

    title: ClassVar[str]
    secret_name: ClassVar[str]
    needs_user: ClassVar[bool]
    example: ClassVar[str]
    how_to_sign_in: ClassVar[str]
    who_sees_it: ClassVar[str]
    """Who can download a copy once it is uploaded."""
    what_is_withheld: ClassVar[str] = ""

    def __init__(self, web: "Web", credentials: Credentials) -> None:
        self._web, self._credentials = web, credentials

    @staticmethod
    @abstractmethod
    def home(url: str) -> str:
        """The site's own address, from that of one of its pages."""

    @abstractmethod
    def sign_in(self) -> str:
        """The account's name. It fails unless the account may do all that a sync does."""

    @abstractmethod
    def submissions(self) -> list[RemoteSubmission]:
        """All that are under review, and perhaps some that were."""

    @abstractmethod
    def files(self, submission: RemoteSubmission) -> list[RemoteFile]:
        """The texts that reviewers get in its current round, without figures and supplements."""

    @abstractmethod
    def download(self, file: RemoteFile) -> bytes:
        """Exactly that version of the file."""

    @abstractmethod
    def replace(self, file: RemoteFile, data: bytes) -> RemoteFile:
        """Puts `data` in its place and sends no mail. Raises `FileChanged` if it is out of date."""

    @abstractmethod
    def reviews(self) -> Batch:
        """A row for each assignment, finished or not."""

    def attachments(self, submission: str, round_: int) -> list[tuple[RemoteFile, str]]:
        """The files of a round's finished reviews, each with the reviewer who uploaded it."""
        return []


def read_export(name: str, data: bytes) -> Batch:
    """An export, read just as if the user had downloaded it."""
    from tellmark.inputs.reading import read_reviews

    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        return read_reviews([path])
