"""Two ordinary phrases, as at ICML 2026."""

import math
from itertools import combinations, islice, pairwise, product
from typing import TYPE_CHECKING

from ahocorasick_rs import BytesAhoCorasick

from tellmark.schemes.base import Pool, PoolOptions, PoolScheme, shipped_list
from tellmark.schemes.folding import Span, fold, unfold, words
from tellmark.schemes.passages import Passages
from tellmark.schemes.slots import SlotPhrases
from tellmark.schemes.usage import is_aside, is_quoted, runs_as_prose
from tellmark.schemes.wording import term_wordings

if TYPE_CHECKING:
    from tellmark.schemes.bulk import Bulk

MAX_PHRASES_READ = 200
"""Only a review's first so many phrases count, since the pairs grow as their square."""

_SIDE_BY_SIDE = 20  # characters


class Phrases(PoolScheme):
    name = "phrases"
    title = "Two phrases"
    explanation = (
        "The review includes two ordinary phrases, such as “turning to the broader framing”. With "
        "over ten billion pairs, the error budget almost never runs out."
    )
    wordings = term_wordings("both of the phrases {mark}", "les deux expressions {mark}")

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool)
        self._phrases = SlotPhrases(list(pool.values()))
        self.size = math.comb(self._phrases.size, 2)
        leads, adjectives, nouns = pool.values()
        self._reach = max(len(words(fold(lead))) for lead in leads)
        # Every lead ends in "the", and patterns that all start alike are the quickest to look for.
        endings = product({lead.split()[-1] for lead in leads}, adjectives, nouns)
        self._endings = BytesAhoCorasick([words(fold(" ".join(each)))[1:-1] for each in endings])

    @classmethod
    def make_pool(cls, options: PoolOptions) -> Pool:
        slots = (line.split(": ") for line in shipped_list("phrase_slots.txt"))
        return {name: choices.split(", ") for name, choices in slots}

    def _pair(self, index: int) -> tuple[int, int]:
        larger = (1 + math.isqrt(1 + 8 * index)) // 2
        return index - math.comb(larger, 2), larger

    def watermark(self, index: int) -> str:
        return " | ".join(map(self._phrases.phrase, self._pair(index)))

    def request(self, watermark: str) -> str:
        first, second = watermark.split(" | ")
        return f'"{first}" and "{second}"'

    def find(self, text: str) -> dict[int, bool]:
        plain = words(fold(text))
        # The automaton skips at speed to the few places where a phrase can end.
        endings = self._endings.find_matches_as_indexes(plain)
        if len(endings) < 2:
            return {}
        windows = (
            plain[plain.rfind(b" ", 0, max(1, start - self._reach)) : plain.find(b" ", end)]
            for _, start, end in endings
        )
        held = dict.fromkeys(index for each in windows for index, _ in self._phrases.search(each))
        pairs = combinations(sorted(islice(held, MAX_PHRASES_READ)), 2)
        return {math.comb(larger, 2) + smaller: True for smaller, larger in pairs}

    def _worth_reading(self, texts: "Bulk") -> list[int]:
        endings = texts.word_matches(self._endings, overlapping=False)
        return [at for at, found in endings.items() if len(found) > 1]

    def spans(self, text: str, watermark: str) -> list[Span]:
        own = self._pair(self.index(watermark))
        return unfold(
            text, (span for index, span in self._phrases.search(fold(text)) if index in own)
        )

    def uses_as_asked(self, text: str, watermark: str) -> bool:
        """A model works its two phrases in apart; a person who lists them has them side by side."""
        passages, places = Passages(text), self.places(text, watermark)
        if any(later[0] - earlier[1] <= _SIDE_BY_SIDE for earlier, later in pairwise(places)):
            return False
        used = {
            words(fold(text[slice(*span)]))
            for span in places
            if runs_as_prose(passages, span, scholarly=is_quoted(passages, span))
        }
        return len(used) == 2 and not any(is_aside(passages, span) for span in places)
