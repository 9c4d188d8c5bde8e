"""A review's sentences, so that a rule can point at the words that it rests on."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from tellmark.schemes import signs
from tellmark.schemes.folding import Span, fold

_SENTENCE_END = re.compile(
    r"[.!?](?<!\bal\.)(?<![\s.(][a-z]\.)(?<!\A[a-z]\.)(?<!\bpp\.)(?<!\bdr\.)(?<!\bfig\.)"
    r"[\"'”’)*]*\s+"
    r"|[。！？\f]|\n[\s>]*\n|\n(?=[ >]*(?:[-*#]|\d+\.) )",
    re.IGNORECASE,
)
_REACH = 400  # characters on each side, where a text has no stops


def plain(text: str) -> str:
    return fold(text).decode()


class Passages:
    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]

    @cached_property
    def sentences(self) -> list[tuple[Span, str]]:
        """Each with its folded words."""
        return [(span, plain(self.text[slice(*span)])) for span in pairwise(self._starts)]

    def around(self, span: Span, neighbours: int = 0) -> Span:
        """The sentences that hold this span, and so many more on each side."""
        last = len(self._starts) - 1
        first = bisect_right(self._starts, span[0]) - 1 - neighbours
        after = bisect_right(self._starts, span[1] - 1) + neighbours
        start, end = self._starts[max(0, first)], self._starts[min(last, after)]
        return max(start, span[0] - _REACH), min(end, span[1] + _REACH)

    def beside(self, span: Span, neighbours: int = 0) -> tuple[str, str]:
        """The folded words of `around`, before the span and after it."""
        start, end = self.around(span, neighbours)
        before = signs.SALUTATION.sub("", plain(self.text[start : span[0]]))
        return before, plain(self.text[span[1] : end])

    @property
    def fields(self) -> list[list[tuple[Span, str]]]:
        """The sentences of each box of a form, without the blank ones."""
        fields: list[list[tuple[Span, str]]] = [[]]
        for span, said in self.sentences:
            if said.strip():
                fields[-1].append((span, said))
            if "\f" in self.text[slice(*span)]:
                fields.append([])
        return fields

    def whole(self, spans: Iterable[Span]) -> list[Span]:
        """Their sentences, in order and each once."""
        merged: list[Span] = []
        for start, end in sorted(map(self.around, spans)):
            if merged and start < merged[-1][1]:
                start, end = merged[-1][0], max(end, merged.pop()[1])
            merged.append((start, end))
        return merged
