"""What stands in a document that came as a review."""

from dataclasses import dataclass
from typing import NamedTuple

from tellmark.model.statuses import Gap


class Remark(NamedTuple):
    text: str
    writer: str = ""
    """As their program names them, if it does."""


@dataclass(frozen=True)
class Content:
    fields: tuple[str, ...]
    """All that a person can see on its pages. Each cell of a table starts a new one."""
    comments: tuple[Remark, ...] = ()
    """What was added to the pages: notes, and the answers in a form."""
    insertions: tuple[Remark, ...] = ()
    """Tracked changes. They stand in `fields` too."""
    faint: str = ""
    """The text of `fields` that is set as our lines are: small, white or grey."""
    unseen: str = ""
    """What no person sees. It is never tested, but our line in it says whose copy this is."""
    is_our_copy: bool = False
    """By the font that only our copies have."""
    is_our_record: bool = False
    """Such as a report or a recovery sheet."""
    pages: int = 0
    has_pictured_page: bool = False
    """Such as a scan, which may hold words. In a manuscript it is only a figure."""
    gap: Gap | None = None
    """For what was added and cannot be read, such as handwriting."""
