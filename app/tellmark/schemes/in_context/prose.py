"""A review's words, and whether there are enough English ones to test."""

import re
from collections.abc import Callable, Iterator

from tellmark.model.statuses import Unfit
from tellmark.schemes.base import Score
from tellmark.schemes.folding import WORD, Span
from tellmark.schemes.languages import ENGLISH_WORDS, FOREIGN_WORDS

LETTERS = "ABCDEFGHILMNOPRSTUVW"
"""Those that many English words, and so many sentences, can start with."""

FEWEST_WORDS = 50
_BATCH = 256  # reviews whose arrays still fit in the processor's cache
_SAMPLE_WORDS = 600

_WORD = re.compile(WORD + b"+")


def word_spans(folded: bytes) -> Iterator[tuple[bytes, Span]]:
    return ((match[0], match.span()) for match in _WORD.finditer(folded))


def why_unfit(plain: bytes) -> Unfit | None:
    """Takes `spaced` text. Only signs of another language count, since a model that follows its
    key may well avoid "the" and "of"."""
    if plain.count(b" the ", 0, 1_000) < 4:
        sample = plain.split(None, _SAMPLE_WORDS)[:_SAMPLE_WORDS]
        english = sum(map(ENGLISH_WORDS.__contains__, sample))
        foreign = sum(map(FOREIGN_WORDS.__contains__, sample))
        other_script = len(sample) - sum(map(bytes.isascii, sample))
        if foreign > max(english, len(sample) / 25) or other_script > len(sample) / 2:
            return Unfit.NOT_ENGLISH
    if len(plain.split(None, FEWEST_WORDS)) < FEWEST_WORDS:
        return Unfit.TOO_SHORT
    return None


def score_in_batches(
    score: Callable[[list[str], list[str]], list[Score]], texts: list[str], watermarks: list[str]
) -> list[Score]:
    return [
        result
        for start in range(0, len(texts), _BATCH)
        for result in score(texts[start : start + _BATCH], watermarks[start : start + _BATCH])
    ]
