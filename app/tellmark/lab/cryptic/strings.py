"""What a cryptic string may contain, whether it was found here or imported."""

import re

from tellmark.errors import TellmarkError
from tellmark.schemes.wording import check_no_verdict
from tellmark.text import squeeze

MAX_CHARACTERS = 600
CITATION_LEAD = "Following "

# A search glues words together, where a check of whole words would miss them.
_GLUED_VERDICT = re.compile("accept|reject|recommend", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[\W_]+")


def usable_piece(text: str) -> bool:
    """Whether this text can be part of a string. PDF engines read plain ASCII back unchanged."""
    plain = text.isascii() and text.isprintable() and "  " not in text
    return plain and not _GLUED_VERDICT.search(text)


def usable_string(text: str, opening: str) -> bool:
    """It never spells out the whole mark, so a person who pastes it has not written the mark."""
    if not (0 < len(text) <= MAX_CHARACTERS and usable_piece(text) and text == squeeze(text)):
        return False
    try:
        check_no_verdict(text, "string")
    except TellmarkError:
        return False
    hyphenated = text.endswith("-")  # PDFium would join it to the next line
    return not hyphenated and _letters(opening.removeprefix(CITATION_LEAD)) not in _letters(text)


def _letters(text: str) -> str:
    return _PUNCTUATION.sub("", text).casefold()
