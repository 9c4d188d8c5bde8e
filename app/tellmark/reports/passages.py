"""The part of a review that shows its watermark."""

import re
from dataclasses import dataclass

from tellmark.reports.characters import reveal
from tellmark.schemes.folding import Span
from tellmark.text import beginning, ending

_REACH = 160  # characters on each side of a match
_ENOUGH = 600  # a scored scheme matches all through the review
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    spans: tuple[Span, ...]
    """The matches: in order, and apart."""

    def as_text(self) -> str:
        """For a cell, which has no highlighter: each match stands between « and »."""
        parts, at = [], 0
        for start, end in self.spans:
            parts += [self.text[at:start], "«", self.text[start:end], "»"]
            at = end
        return reveal("".join(parts) + self.text[at:])


def passage(text: str, spans: list[Span]) -> Passage:
    """The first matches with the words around them; with none, the review's opening."""
    shown, at = "", 0
    kept: list[Span] = []
    for start, end in sorted(spans):
        start = max(start, at)
        if len(shown) > _ENOUGH:
            # Cut here, or later matches would show unmarked.
            text = text[:at] + f"{text[at:start].rstrip()} …"
            break
        if end <= start:
            continue
        gap = text[at:start]
        if not kept:
            gap = ending(gap, _REACH).lstrip()
        elif len(gap) > 2 * _REACH:
            gap = beginning(gap, _REACH) + ending(gap, _REACH).removeprefix("…")
        shown += _SPACE.sub(" ", gap)
        at = min(end, start + _ENOUGH)
        match = _SPACE.sub(" ", text[start:at])
        kept.append((len(shown), len(shown) + len(match)))
        shown += match
    rest = _SPACE.sub(" ", beginning(text[at:], _REACH))
    return Passage((shown + rest).rstrip() if kept else rest.strip(), tuple(kept))
