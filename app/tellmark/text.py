"""Small text conventions that every layer shares."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime

FIELD_BREAK = "\n\f\n"
"""Joins the form fields of one review. A review can "open" after any of them."""

_WHOLE_NUMBER_AS_DECIMAL = re.compile(r"(\d+)[.,]0")


def clean_id(value: str) -> str:
    """A manuscript's or reviewer's id as shown: no stray spaces, and 12 for 12.0."""
    if not value.isascii():
        value = unicodedata.normalize("NFC", value)
        if not value.isprintable():
            value = "".join(char for char in value if unicodedata.category(char) != "Cf")
    value = " ".join(value.split())
    number = _WHOLE_NUMBER_AS_DECIMAL.fullmatch(value)
    return number[1] if number else value


def id_key(value: str) -> str:
    """What ids are joined on."""
    return clean_id(value).casefold()


def squeeze(text: str) -> str:
    """The text with every run of white space as one space."""
    return " ".join(text.split())


def utf16_length(text: str) -> int:
    """As Windows, Excel and Qt count: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def clipped(text: str, length: int) -> str:
    """At most `length` characters, and an ellipsis if there were more."""
    return text if len(text) <= length else f"{text[:length]}…"


def beginning(text: str, length: int) -> str:
    """As `clipped`, but cut between words where there are any."""
    if len(text) <= length:
        return text
    end = text.rfind(" ", length // 2, length)
    return f"{text[: end if end > 0 else length]} …"


def ending(text: str, length: int) -> str:
    """As `beginning`, from the other end."""
    if len(text) <= length:
        return text
    start = text.find(" ", -length, -length // 2)
    return f"… {text[start + 1 if start >= 0 else -length :]}"


def listed(items: Sequence[object], most: int = 20) -> str:
    rest = f" and {counted(len(items) - most, 'other')}" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def counted(number: int, noun: str, plural: str = "") -> str:
    """ "1 review", "2,000 reviews"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def odds(chance: float) -> str:
    """A probability as an editor says it: "1 in 1,000". Rounded so as never to understate it."""
    if chance <= 0:
        return "zero"
    if chance > 0.1:
        return f"{min(chance, 1) * 100:.3g}%"
    return f"1 in {int(1 / chance * (1 + 1e-12)):,}"


def now() -> str:
    """The time stamp of every record."""
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
