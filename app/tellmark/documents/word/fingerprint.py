"""A few hashed phrases of a Word manuscript, by which it is known again in any format."""

import heapq
import re
import unicodedata
import zlib
from itertools import islice

from tellmark.documents.word.package import Package
from tellmark.documents.word.text import text_of
from tellmark.model.marks import Copy

_PREFIX = "word:"
_PHRASE_WORDS, _SAMPLED_PHRASES, _OPENING_PARAGRAPHS, _OPENING_WORDS = 5, 24, 60, 250


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())


def _phrases(words: list[str]) -> set[int]:
    starts = range(len(words) - _PHRASE_WORDS + 1)
    return {zlib.crc32(" ".join(words[at : at + _PHRASE_WORDS]).encode()) for at in starts}


def phrases_in(text: str) -> set[int]:
    return _phrases(_words(text))


def fingerprint_of(package: Package) -> str:
    found: set[int] = set()
    # The others are read with their text box.
    outer = (p for p in package.body.iter("{*}p") if next(p.iterancestors("{*}p"), None) is None)
    for paragraph in islice(outer, _OPENING_PARAGRAPHS):
        words = _words(text_of(paragraph))
        if 2 * sum(map(str.isdecimal, words)) < len(words):  # a template's ruler tells nothing
            found |= _phrases(words)
        if len(found) > _OPENING_WORDS:
            break
    return _PREFIX + " ".join(f"{each:x}" for each in heapq.nsmallest(_SAMPLED_PHRASES, found))


def is_of_word(copy: Copy) -> bool:
    return any(spot.fingerprint.startswith(_PREFIX) for spot in copy.placed)


def share_found(copy: Copy, phrases: set[int]) -> float | None:
    """How much of the copy's sample a text has. None for a PDF, or a manuscript without text."""
    stored = copy.placed[0].fingerprint.removeprefix(_PREFIX) if is_of_word(copy) else ""
    sample = [int(each, 16) for each in stored.split()]
    return sum(each in phrases for each in sample) / len(sample) if sample else None
