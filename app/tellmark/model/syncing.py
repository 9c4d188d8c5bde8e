"""How far each file of a connected submission system has come."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Stage(StrEnum):
    FETCHED = auto()
    MARKED = auto()
    """Its copy waits for someone to confirm the upload."""
    UPLOADED = auto()
    """The copy has yet to be downloaded again and audited."""
    IN_PLACE = auto()
    FAULTY = auto()
    """What came back after the upload failed its audit."""
    RESTORED = auto()
    """The authors' file is on the server again."""
    SUPERSEDED = auto()
    """The file was deleted from the server, or a later round has taken its place."""

    @property
    def waits(self) -> bool:
        return self in (Stage.FETCHED, Stage.MARKED)

    @property
    def is_sent(self) -> bool:
        return self in (Stage.UPLOADED, Stage.IN_PLACE, Stage.FAULTY)


@dataclass(frozen=True)
class SyncedFile:
    round_id: int
    remote_id: str
    submission: str
    """The server's id for it, which stays when the office renames the manuscript."""
    stage: Stage
    name: str
    """What the server calls it."""
    version: str
    """The server's name for the contents that were last seen there."""
    served: str
    """The digest of those contents."""
    original: str
    """The digest of the authors' file."""
    copy: str = ""
    """The digest of its marked copy."""
    stamp: str = ""
    """The submission's, when its files were last listed."""
    delivered: bool = False
    """A copy has been on the server at some time, so reviews may carry its mark."""
    reviews: int = 0
    """How many of its round's reviews were in when their attachments were last listed."""
    attachments: tuple[str, ...] = ()
    """The server's ids for those that have been dealt with."""

    @property
    def copy_is_there(self) -> bool:
        return self.served != self.original and self.stage is not Stage.SUPERSEDED
