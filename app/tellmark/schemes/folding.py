"""Removes the differences that a matcher ignores. Works on bytes, which is several times faster."""

import codecs
import re
import string
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache

Span = tuple[int, int]

WORD = rb"[a-z0-9\x80-\xff]"
GAP = rb"[^a-z0-9\x80-\xff]"

_PUNCTUATION = {
    **dict.fromkeys("‘’‚‛ʼ′´", "'"),
    **dict.fromkeys("“”„‟«»‹›「」『』", '"'),
    **dict.fromkeys("‐‑", "-"),
    **{"。": ".", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"},
}
_IN_WORDS = (string.ascii_lowercase + string.digits).encode() + bytes(range(128, 256))
_ONLY_WORDS = bytes(byte if byte in _IN_WORDS else 32 for byte in range(256))
_WORTH_AN_ARRAY = 1_000
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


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


def spaced(folded: bytes) -> bytes:
    """Everything but the words as spaces, each byte in its place."""
    return folded.translate(_ONLY_WORDS)


def words(folded: bytes) -> bytes:
    """Only the words, with one space between them and one at each end."""
    if len(folded) < _WORTH_AN_ARRAY:
        return b" ".join([b"", *spaced(folded).split(), b""])
    import numpy as np

    codes = np.frombuffer(b"x %b " % folded, np.uint8)
    in_word = (codes - ord("a") < 26) | (codes - ord("0") < 10) | (codes > 127)
    blanked = np.maximum(codes * in_word, ord(" "))
    return bytes(blanked[1:][in_word[1:] | in_word[:-1]])  # a space stays only after a letter


def phrase_spans(folded: bytes, phrase: bytes) -> list[Span]:
    """Where the folded text has what `words` turns into `phrase`."""
    pattern = (GAP + b"+").join(map(re.escape, phrase.split()))
    whole = b"(?<!" + WORD + b")" + pattern + b"(?!" + WORD + b")"
    return [match.span() for match in re.finditer(whole, folded)]


def unfold(text: str, spans: Iterable[Span]) -> list[Span]:
    """Turns spans of `fold(text)` into spans of `text`."""
    spans = list(spans)
    if not spans or text.isascii():
        return spans
    # Only the few characters that are not ASCII can change their length.
    places, starts, ends, reach = [-1], [-1], [0], max(end for _, end in spans)
    for other in _NOT_ASCII.finditer(text):
        start = ends[-1] + other.start() - places[-1] - 1
        if start >= reach:
            break
        places.append(other.start())
        starts.append(start)
        ends.append(start + len(_fold_char(other[0])))

    def character(byte: int) -> int:
        last = bisect_right(starts, byte) - 1
        return places[last] + max(0, byte - ends[last] + 1)

    return [(character(start), character(end - 1) + 1) for start, end in spans]
