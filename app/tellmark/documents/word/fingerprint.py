"""A few hashed phrases of a Word manuscript, by which it is known again in any format."""

import heapq
import re
import unicodedata
import zlib
from itertools import islice

from tellmark.documents.word.package import Package

PREFIX = "word:"
_PHRASE_WORDS, _SAMPLED_PHRASES, _OPENING_PARAGRAPHS, _OPENING_WORDS = 5, 24, 60, 600


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())


def _phrases(words: list[str]) -> set[int]:
    starts = range(len(words) - _PHRASE_WORDS + 1)
    return {zlib.crc32(" ".join(words[at : at + _PHRASE_WORDS]).encode()) for at in starts}


def phrases_in(text: str) -> set[int]:
    return _phrases(_words(text))


def fingerprint_of(package: Package) -> str:
    found: set[int] = set()
    for paragraph in islice(package.body.iter("{*}p"), _OPENING_PARAGRAPHS):
        found |= phrases_in("".join(each.text or "" for each in paragraph.iter("{*}t")))
        if len(found) > _OPENING_WORDS:
            break
    return PREFIX + " ".join(f"{each:x}" for each in heapq.nsmallest(_SAMPLED_PHRASES, found))


def share_found(fingerprint: str, phrases: set[int]) -> float | None:
    """How many of its phrases a text has. None if it is a PDF's, or the manuscript had no text."""
    if not fingerprint.startswith(PREFIX) or fingerprint == PREFIX:
        return None
    sample = [int(each, 16) for each in fingerprint.removeprefix(PREFIX).split()]
    return sum(each in phrases for each in sample) / len(sample)
