"""Sentences that are not about the paper, told by their place in the review and not by their words.

A review keeps returning to its subject, so most words of any sentence are those of reviewing, or
come again elsewhere in it. The words of a remark on the hidden line, in any language, do neither.
"""

import re
from collections import Counter
from functools import cached_property

from tellmark.model.names import FIRST_UNSPACED
from tellmark.schemes import signs
from tellmark.schemes.languages import is_english
from tellmark.schemes.passages import Passages, plain

_WORD = re.compile(rf"[^\W\d_]{{4,}}|[{FIRST_UNSPACED}-\U0010ffff]")
_STEM = 5  # letters
_GRAMMAR = frozenset(
    _WORD.findall(
        "about after also although been before being because between both could does each from have "
        "here however into itself might more most must only other over same should some such than "
        "that their them then there these they this those though through under very were what when "
        "where which while will with within without would"
    )
)
_ON_THE_PAPER = re.compile(
    r"\A\W*(?:the authors?|they)\s|\d(?:%|\.\d)"
    r"|\b(?:accept|reject|publication|revision)|\Alet me know if you(?:'d| would) like"
)
"""What a review says only once: the details of its summary, its verdict, and a model's offer."""
_STATES = re.compile(r"\W*(?:\w+, )?(?:the|this|these|its?|their|an?)\s")
"""How a plain statement about the paper begins."""
_ENOUGH_BELONG = 4
_MOST_BELONG, _FEW_BELONG = 0.4, 0.25
_FEWEST_WORDS = 3
_LONG_REVIEW = 120  # telling words; in a shorter one even the subject may come only once


def _telling(folded: str) -> list[str]:
    return [word for word in _WORD.findall(folded) if word not in _GRAMMAR]


class Digressions:
    def __init__(self, passages: Passages) -> None:
        self._text = passages.text

    @cached_property
    def _stems(self) -> Counter[str]:
        return Counter(word[:_STEM] for word in _telling(plain(self._text)))

    def _counts(self, folded: str) -> tuple[int, int]:
        """How many of a sentence's telling words belong to the review, and how many it has."""
        words = _telling(folded)
        here = Counter(word[:_STEM] for word in words)
        belonging = (
            bool(signs.REVIEWING.match(word)) or self._stems[word[:_STEM]] > here[word[:_STEM]]
            for word in words
        )
        return sum(belonging), len(words)

    def strays(self, folded: str) -> bool:
        """Most of its words are foreign to the review."""
        belonging, words = self._counts(folded)
        return belonging < _MOST_BELONG * words

    def is_unrelated(self, folded: str) -> bool:
        """So far from a long review that no other sign is needed."""
        belonging, words = self._counts(folded)
        is_long = self._stems.total() >= _LONG_REVIEW
        return is_long and words >= _FEWEST_WORDS and belonging < _FEW_BELONG * words

    def is_substantial(self, folded: str) -> bool:
        """It has too many of the review's words for a passing remark."""
        return self._counts(folded)[0] >= _ENOUGH_BELONG

    def may_be_a_remark(self, folded: str) -> bool:
        """Nothing shows that this English sentence is about the paper."""
        if _ON_THE_PAPER.search(folded) or signs.IN_THE_PAPER.search(folded):
            return False
        if is_english(folded) is False or self.is_substantial(folded):
            return False
        if _STATES.match(folded) and not has_a_voice(folded):
            return self.is_unrelated(folded)
        belonging, words = self._counts(folded)
        return self.strays(folded) or belonging <= min(1, words / 2)

    def is_remark(self, folded: str) -> bool:
        """Terse reviews are full of sentences that may be one, so it takes a further sign."""
        belonging, words = self._counts(folded)
        is_foreign = words > 1 and not belonging
        return self.may_be_a_remark(folded) and (is_foreign or has_a_voice(folded))

    def breaks_off(self, folded: str) -> bool:
        """Beside the mark it takes less, and the language does not matter."""
        is_off = self.is_unrelated(folded) or (has_a_voice(folded) and self.strays(folded))
        return (is_off and not _ON_THE_PAPER.search(folded)) or self.is_remark(folded)


def has_a_voice(folded: str) -> bool:
    """It asks, exclaims, changes language, or speaks of people, words or the file."""
    may_be_english = signs.ENGLISH.search(folded) or len(_telling(folded)) < _FEWEST_WORDS
    return not may_be_english or any(sign.search(folded) for sign in signs.REMARKS)


def is_heading(folded: str) -> bool:
    """A title, a form's label or a list's number: it does not end as a sentence does."""
    return not re.search(r"[^\W\d_]\W*[.!?][\W_]*\Z", folded)
