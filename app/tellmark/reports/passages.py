"""The part of a review that shows its watermark."""

import re
from dataclasses import dataclass

from tellmark.reports.characters import reveal
from tellmark.schemes.folding import Span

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
            text = (
                text[:at] + f"{text[at:start].rstrip()} …"
            )  # or later matches would show unmarked
            break
        if end <= start:
            continue
        gap = text[at:start]
        if not kept:
            gap = _ending(gap).lstrip()
        elif len(gap) > 2 * _REACH:
            gap = _beginning(gap) + _ending(gap).removeprefix("…")
        shown += _SPACE.sub(" ", gap)
        at = min(end, start + _ENOUGH)
        match = _SPACE.sub(" ", text[start:at])
        kept.append((len(shown), len(shown) + len(match)))
        shown += match
    rest = _SPACE.sub(" ", _beginning(text[at:]))
    return Passage((shown + rest).rstrip() if kept else rest.strip(), tuple(kept))


def _beginning(text: str) -> str:
    if len(text) <= _REACH:
        return text
    end = text.rfind(" ", _REACH // 2, _REACH)
    return f"{text[: end if end > 0 else _REACH]} …"


def _ending(text: str) -> str:
    if len(text) <= _REACH:
        return text
    start = text.find(" ", -_REACH, -_REACH // 2)
    return f"… {text[start + 1 if start >= 0 else -_REACH :]}"
