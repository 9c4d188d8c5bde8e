"""One of Rao et al.'s 1,200 ways to open a review."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tellmark.schemes.base import OPENING, Pool, PoolOptions, PoolScheme
from tellmark.schemes.folding import Span, fold, unfold
from tellmark.schemes.passages import Passages
from tellmark.schemes.slots import SlotPhrases
from tellmark.schemes.usage import opens_review
from tellmark.schemes.wording import opening_wordings

if TYPE_CHECKING:
    from tellmark.schemes.bulk import Bulk

# Within each slot, the first choice is the one that people write most.
_SLOTS = {
    "article": ["This", "The"],
    "work": ["paper", "study", "manuscript", "article", "research"],
    "verb": ["addresses", "focuses on", "investigates", "explores", "examines"],
    "weight": ["the", "an important", "the key", "a critical"],
    "subject": ["problem", "issue", "topic", "area", "aspect", "context"],
}
_LONGEST_OPENING = 120
# The opening ends in a noun such as "problem", which the sentence must go on to name.
_GOES_ON = re.compile(
    r"[*_]*(?:\s*[:,-]|\s\s?(?:of|in|for|within|by|that|where|on|with|at|to|around|through|from"
    r"|faced|related|relevant|central|\w+ing)\b)[\s*_]+(?!(?:is|are|was|were)\b)[\w\"]"
)
_STARTS_SENTENCE = re.compile(rb"(?:^|[\n:.!?])[^a-z]*\Z")


class Start(PoolScheme):
    name = "start"
    title = "A set opening"
    explanation = (
        "The review opens with one of 1,200 ordinary sentences, such as “This study examines a "
        "critical topic”. It is hard to notice, but weak evidence, and paraphrasing removes it."
    )
    look_alikes = (0.006, 0.005)
    near_misses = 0.074
    wordings = opening_wordings()

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool)
        self._openings = SlotPhrases(list(pool.values()))
        self.size = self._openings.size

    @classmethod
    def make_pool(cls, options: PoolOptions) -> Pool:
        return _SLOTS

    def watermark(self, index: int) -> str:
        return self._openings.phrase(index)

    def coordinates(self, watermark: str) -> list[tuple[int, int]]:
        choices = self._openings.choices(self.index(watermark))
        return list(zip(choices, map(len, self._openings.slots), strict=True))

    def commonness(self, index: int) -> float:
        return 0.5 ** sum(self._openings.choices(index))

    def _matches(self, text: str) -> Iterator[tuple[int, int, bytes, Span]]:
        """Entry, the offset of its field in the text, that field's folded head, and its span."""
        offset = 0
        for field in text.split("\f"):
            head = fold(field[: OPENING + _LONGEST_OPENING])
            for index, span in self._openings.search(head):
                if span[0] < OPENING:
                    yield index, offset, head, span
            offset += len(field) + 1

    def find(self, text: str) -> dict[int, bool]:
        found: dict[int, bool] = {}
        for index, _, head, (start, _) in self._matches(text):
            found[index] = found.get(index, False) or bool(_STARTS_SENTENCE.search(head[:start]))
        return found

    def _worth_reading(self, texts: "Bulk") -> list[int]:
        return texts.holding(self._openings.telling)

    def spans(self, text: str, watermark: str) -> list[Span]:
        own = self.index(watermark)
        return [
            (offset + start, offset + end)
            for index, offset, _, span in self._matches(text)
            if index == own
            for start, end in unfold(text[offset : offset + OPENING + _LONGEST_OPENING], [span])
        ]

    def uses_as_asked(self, text: str, watermark: str) -> bool:
        passages = Passages(text)
        return any(
            opens_review(passages, span, _GOES_ON, 3) for span in self.places(text, watermark)
        )
