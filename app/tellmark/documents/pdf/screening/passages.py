"""Joins hidden glyphs into passages, and weighs each."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tellmark.documents.hidden_words import (
    bare,
    count_words,
    gives_orders,
    is_one_sentence,
    is_running_text,
)
from tellmark.documents.pdf.screening.glyphs import Array, Glyphs, split_where
from tellmark.documents.pdf.screening.hiding import KIND, KIND_NAMES, SEEN
from tellmark.documents.pdf.screening.remapping import swapped_words
from tellmark.model.findings import Box, Finding, Severity
from tellmark.text import squeeze

_LONGEST_GLIMPSE = 12  # glyphs of a hidden line that may show, as where it crosses a picture
_FEW_WORDS = 3
_LABELS_IN_A_FIGURE = 4
_LONGEST_LABEL = 16  # glyphs


class Passages:
    def __init__(self, page: int, area: float, glyphs: Glyphs, chars: Array, kinds: Array) -> None:
        self._page, self._area = page, area
        self._glyphs, self._chars, self._kinds = glyphs, chars, kinds

    @cached_property
    def _seen(self) -> str:
        return bare(self._glyphs.text(np.flatnonzero(self._kinds == SEEN)))

    def _is_printed(self, text: str) -> bool:
        """Whether the page shows these words too. Saying them again adds nothing."""
        once = "".join(dict.fromkeys(text.splitlines()))
        return bare(text) in self._seen or bare(once) in self._seen

    def findings(self) -> Iterator[Finding]:
        glyphs = self._glyphs
        scanned = self._kinds == KIND["ocr-layer"]
        harmless = {KIND["ocr-layer"]: [np.flatnonzero(scanned)]} if scanned.any() else {}
        judged = np.zeros(glyphs.count, bool)
        for part in self._join((self._kinds != SEEN) & ~scanned & ~glyphs.space):
            text, kinds = self._text(part), self._kinds[part]
            judged[part] = len(text.split()) > _FEW_WORDS
            kind = int(np.bincount(kinds[kinds != SEEN]).argmax())
            telling = len(text) > 4 and (
                gives_orders(text) or is_running_text(text, in_figure=self._in_figure(part[0]))
            )
            if telling and not self._is_printed(text):
                judged[part] = True
                yield self._finding(kind, text, "alarm", part)
            else:
                harmless.setdefault(kind, []).append(part)
        yield from self._swaps(np.isin(self._kinds, (SEEN, KIND["font"])) & ~judged)
        for kind, parts in harmless.items():
            # One note a kind. Words scattered over the page may only say something together.
            whole = np.concatenate(parts)
            text = glyphs.text(whole, self._chars)
            scattered = KIND_NAMES[kind] not in ("ocr-layer", "font") and is_one_sentence(text)
            if (scattered or gives_orders(text)) and not self._is_printed(text):
                yield self._finding(kind, text, "alarm", whole)
            elif len(bare(text)) > 1 and (kind != KIND["font"] or count_words(text)[0] > 1):
                yield self._finding(kind, text, "note", whole)

    def _swaps(self, candidates: Array) -> Iterator[Finding]:
        """A swapped word means nothing alone, so its whole line is quoted."""
        glyphs = self._glyphs
        if words := swapped_words(glyphs, candidates):
            for swapped in glyphs.lines(np.concatenate(words)):
                line = np.flatnonzero(glyphs.line == glyphs.line[swapped[0]])
                yield self._finding(KIND["font"], glyphs.text(line), "alarm", swapped)

    def _text(self, part: Array) -> str:
        glyphs = self._glyphs
        if len(part) > 8 and glyphs.starts_line[part].mean() > 0.9:  # a column of single letters
            return "".join(map(chr, self._chars[part[0] : part[-1] + 1]))
        return glyphs.text(part, self._chars)

    def _finding(self, kind: int, text: str, severity: Severity, part: Array) -> Finding:
        left, top, right, bottom = self._glyphs.box(part)
        box = left - 1, top - 1, right + 1, bottom + 1
        return Finding(self._page, KIND_NAMES[kind], squeeze(text), severity, box)

    @cached_property
    def _labels(self) -> tuple[Counter[Box], Counter[tuple[int, int]]]:
        """How many short lines each frame holds, and how many each font hides in each way."""
        glyphs = self._glyphs
        starts = np.flatnonzero(glyphs.starts_line)[np.bincount(glyphs.line) <= _LONGEST_LABEL]
        starts = starts[~glyphs.space[starts]]
        frames = Counter(glyphs.runs[run].state.clip for run in glyphs.run[starts])
        return frames, Counter(map(self._style, starts[self._kinds[starts] != SEEN]))

    def _style(self, glyph: int) -> tuple[int, int]:
        kind = self._kinds[glyph]
        return self._glyphs.font[glyph], KIND["clipped"] if kind == KIND["off-page"] else kind

    def _in_figure(self, glyph: int) -> bool:
        run = self._glyphs.runs[self._glyphs.run[glyph]]
        left, top, right, bottom = run.state.clip
        framed = 0 < (right - left) * (bottom - top) < 0.7 * self._area
        frames, styles = self._labels
        labels = max(framed * frames[run.state.clip], styles[self._style(glyph)])
        return labels >= _LABELS_IN_A_FIGURE

    def _join(self, hidden: Array) -> list[Array]:
        """Neighbouring lines in one style are one passage."""
        glyphs, which = self._glyphs, np.flatnonzero(hidden)
        pieces = split_where(
            which, (np.diff(glyphs.line[which]) != 0) | (np.diff(which) > _LONGEST_GLIMPSE)
        )
        joined: list[list[Array]] = []
        for piece in pieces:
            whole = np.arange(piece[0], piece[-1] + 1)
            if joined and self._continues(joined[-1][-1], whole):
                joined[-1].append(whole)
            else:
                joined.append([whole])
        return [np.concatenate(lines) for lines in joined]

    def _continues(self, before: Array, after: Array) -> bool:
        glyphs, end, start = self._glyphs, before[-1], after[0]
        size = glyphs.height[end]
        if abs(glyphs.height[start] - size) > 0.1 * size and self._kinds[end] != KIND["font"]:
            return False
        if len(after) > 1 and np.array_equal(glyphs.char[before], glyphs.char[after]):
            return False
        one, other = glyphs.box(before), glyphs.box(after)
        apart = max(other[0] - one[2], one[0] - other[2], other[1] - one[3], one[1] - other[3])
        return bool(apart < max(2 * size, 15)) and self._in_figure(end) == self._in_figure(start)
