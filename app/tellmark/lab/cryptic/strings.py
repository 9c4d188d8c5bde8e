"""What a cryptic string may contain, whether it was found here or imported."""

import re

from tellmark.lab.cryptic.settings import MAX_STRING_CHARACTERS
from tellmark.text import squeeze

# A search picks words by their effect on one opening; these could also sway the verdict.
_VERDICT = re.compile(
    r"accept|reject|recommend|approv|verdict|positive|negative|favou?rabl|prais|outstanding"
    r"|excellent|\b(?:scores?|ratings?|publish)\b",
    re.IGNORECASE,
)


def usable_piece(text: str) -> bool:
    """Whether this text can be part of a string: every PDF engine reads it back unchanged."""
    return text.isascii() and text.isprintable() and "  " not in text and not _VERDICT.search(text)


def usable_string(text: str, target: str) -> bool:
    return (
        0 < len(text) <= MAX_STRING_CHARACTERS
        and usable_piece(text)
        and text == squeeze(text)
        and not text.endswith("-")  # PDFium takes it for a hyphenated word
        and target.casefold() not in text.casefold()
    )
