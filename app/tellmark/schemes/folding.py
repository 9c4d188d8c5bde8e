"""Removes the differences that a matcher ignores. Works on bytes, which is several times faster."""

import codecs
import re
import string
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate

import numpy as np
from ahocorasick_rs import BytesAhoCorasick

Span = tuple[int, int]

WORD = rb"[a-z0-9\x80-\xff]"
GAP = rb"[^a-z0-9\x80-\xff]"

_PUNCTUATION = {
    **dict.fromkeys("‘’‚‛ʼ′´", "'"),
    **dict.fromkeys("“”„‟«»‹›「」『』", '"'),
    **dict.fromkeys("‐‑", "-"),
    **{"。": ".", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"},
}
_WORTH_AN_ARRAY = 400
_KEPT = (string.ascii_lowercase + string.digits).encode() + bytes(range(128, 256))
_ONLY_WORDS = bytes(byte if byte in _KEPT else 32 for byte in range(256))


@cache
def _fold_char(char: str) -> bytes:
    folded = []
    for part in _PUNCTUATION.get(char) or unicodedata.normalize("NFKD", char).casefold():
        part = _PUNCTUATION.get(part, part)
        if part.isascii():
            folded.append(part)
        elif unicodedata.category(part) in ("Cf", "Mn"):  # zero-width characters and accents
            continue
        elif not part.isalnum():
            folded.append(" ")
        elif unicodedata.east_asian_width(part) == "W":  # these scripts put no space between words
            folded.append(f" {part} ")
        else:
            folded.append(part)
    return "".join(folded).encode()


def _fold_run(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return b"".join(map(_fold_char, error.object[error.start : error.end])), error.end


# As an error handler, Python code runs only for the few characters that are not ASCII.
codecs.register_error("tellmark_fold", _fold_run)


def fold(text: str) -> bytes:
    """Lower case, without accents, ligatures, curly quotes or zero-width characters."""
    return text.encode("ascii", "tellmark_fold").lower()


def words(folded: bytes) -> bytes:
    """Only the words, with one space between them and one at each end."""
    spaced = folded.translate(_ONLY_WORDS)
    if len(spaced) < _WORTH_AN_ARRAY:
        return b" ".join([b"", *spaced.split(), b""])
    codes = np.frombuffer(b"x %b " % spaced, np.uint8)
    inked = codes != 32
    return bytes(codes[1:][inked[1:] | inked[:-1]])  # a space stays only after a letter


def matches_in_each(
    automaton: BytesAhoCorasick, folded: Sequence[bytes], *, overlapping: bool
) -> dict[int, list[tuple[int, int]]]:
    """By the position of each text whose `words` have a pattern: each match's pattern and length.

    One long search is quicker than many short ones, and lets other threads run meanwhile.
    """
    plain = words(b" \xff ".join(folded))  # UTF-8 never has this byte
    found: dict[int, list[tuple[int, int]]] = {}
    position, counted = 0, 0
    for pattern, start, end in automaton.find_matches_as_indexes(plain, overlapping=overlapping):
        while (border := plain.find(b"\xff", counted, end)) >= 0:
            position, counted = position + 1, border + 1
        counted = end
        found.setdefault(position, []).append((pattern, end - start))
    return found


def phrase_spans(folded: bytes, phrase: bytes) -> list[Span]:
    """Where the folded text has what `words` turns into `phrase`."""
    pattern = (GAP + b"+").join(map(re.escape, phrase.split()))
    whole = b"(?<!" + WORD + b")" + pattern + b"(?!" + WORD + b")"
    return [match.span() for match in re.finditer(whole, folded)]


def unfold(text: str, spans: Iterable[Span]) -> list[Span]:
    """Turns spans of `fold(text)` into spans of `text`."""
    if text.isascii():
        return list(spans)
    ends = list(accumulate(map(len, map(_fold_char, text))))
    return [(bisect_right(ends, start), bisect_left(ends, end) + 1) for start, end in spans]
