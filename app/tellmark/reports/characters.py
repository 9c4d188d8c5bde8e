"""Makes the characters that have no shape of their own fit for a page or a cell."""

import re
import unicodedata

_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_SHORT_NAMES = {"\u200b": "ZWSP", "\u200c": "ZWNJ", "\u200d": "ZWJ", "\u2060": "WJ"}


def stand_in(char: str) -> str:
    """What is shown for a character that cannot be: "[ZWSP]", "[U+0007]"."""
    return f"[{_SHORT_NAMES.get(char) or f'U+{ord(char):04X}'}]"


def printable(text: str) -> str:
    """The text with one kind of line break, and with its control characters spelled out."""
    return _CONTROL.sub(lambda match: stand_in(match[0]), _LINE_BREAK.sub("\n", text))


def is_invisible(char: str) -> bool:
    return unicodedata.category(char) == "Cf"


def reveal(text: str) -> str:
    """The text with its zero-width characters spelled out, since a watermark can be made of them."""
    return _BEYOND_ASCII.sub(
        lambda match: stand_in(match[0]) if is_invisible(match[0]) else match[0], text
    )
