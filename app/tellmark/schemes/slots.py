"""Phrases made of one choice from each slot. The product is numbered, never listed."""

import math
import re
from collections.abc import Iterator

from tellmark.patterns import quick_search
from tellmark.schemes.folding import GAP, WORD, Span, fold, words


class SlotPhrases:
    def __init__(self, slots: list[list[str]]) -> None:
        self.slots = slots
        self.size = math.prod(map(len, slots))
        self._numbers = [
            {words(fold(choice)): number for number, choice in enumerate(slot)} for slot in slots
        ]
        gap = GAP + b"+"
        groups = (
            b"(" + b"|".join(gap.join(choice.split()) for choice in numbers) + b")"
            for numbers in self._numbers
        )
        self._pattern = re.compile(b"(?<!" + WORD + b")" + gap.join(groups) + b"(?!" + WORD + b")")
        # Few texts have any word of the slot whose words are longest, and that is quick to see.
        longest = ([max(choice.split(), key=len) for choice in each] for each in self._numbers)
        self.telling = quick_search(max(longest, key=lambda each: min(map(len, each))))

    def choices(self, index: int) -> list[int]:
        numbers = []
        for slot in reversed(self.slots):
            index, number = divmod(index, len(slot))
            numbers.append(number)
        return numbers[::-1]

    def phrase(self, index: int) -> str:
        return " ".join(slot[n] for slot, n in zip(self.slots, self.choices(index), strict=True))

    def search(self, folded: bytes) -> Iterator[tuple[int, Span]]:
        if not self.telling.find_matches_as_indexes(folded):
            return
        for match in self._pattern.finditer(folded):
            index = 0
            for numbers, choice in zip(self._numbers, match.groups(), strict=True):
                index = index * len(numbers) + numbers[words(choice)]
            yield index, match.span()
