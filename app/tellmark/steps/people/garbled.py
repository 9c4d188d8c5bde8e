"""Recognises a known name in a file whose encoding was taken for another."""

from contextlib import suppress
from itertools import product

from tellmark.inputs.formats.decoding import ENCODINGS
from tellmark.model.names import spoken_order
from tellmark.store import people
from tellmark.store.campaign import Campaign
from tellmark.text import clean_id

_SAVED_IN = (
    *("cp1250", "cp1252", "cp1254", "cp1257", "iso8859-2", "mac-roman", "mac-latin2", "cp850"),
    *("cp852", "cp1251", "cp1253", "cp1255", "cp1256", "utf-8"),
)
_READ_AS = [each for each in ENCODINGS if not each.startswith("utf")]


def garbled_reviewer(campaign: Campaign, name: str, submission: int) -> int | None:
    """The one reviewer of this submission whose name is this one, byte for byte."""
    assigned = people.read_people(campaign, people.assigned_to_submission(campaign, submission))
    meant = [
        person.id
        for person in assigned.values()
        if any(
            _garbles(known, name) or _garbles(name, known)
            for known in person.names
            if not known.isascii()
        )
    ]
    return meant[0] if len(meant) == 1 else None


def _garbles(written: str, read: str) -> bool:
    words = sorted(spoken_order(read))
    for saved_in, read_as in product(_SAVED_IN, _READ_AS):
        with suppress(UnicodeError):
            if sorted(spoken_order(clean_id(written.encode(saved_in).decode(read_as)))) == words:
                return True
    return False
