"""How a copy left the office."""

from enum import StrEnum, auto
from typing import NamedTuple


class Way(StrEnum):
    DRAGGED = auto()
    PACKED = auto()
    DRAFTED = auto()
    UPLOADED = auto()
    BY_HAND = auto()

    @property
    def label(self) -> str:
        return _WAYS[self]


_WAYS = {
    Way.DRAGGED: "Dragged out",
    Way.PACKED: "Packed",
    Way.DRAFTED: "Put in a mail",
    Way.UPLOADED: "Uploaded",
    Way.BY_HAND: "Sent",
}


class Delivery(NamedTuple):
    copy_id: int
    person_id: int | None
    """None when it went to all the round's reviewers, as into a submission system."""
    way: Way
    staff: str
    made_at: str
