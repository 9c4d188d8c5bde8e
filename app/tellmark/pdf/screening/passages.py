"""Joins hidden glyphs into passages, and weighs each."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tellmark.pdf.screening.findings import Box, Finding
from tellmark.pdf.screening.glyphs import Array, Glyphs, split_where
from tellmark.pdf.screening.hiding import KIND, KIND_NAMES, SEEN
from tellmark.pdf.screening.recording import Label
from tellmark.pdf.screening.wording import (
    bare,
    count_words,
    gives_orders,
    is_running_text,
    tag_message,
)
from tellmark.text import squeeze

_LONGEST_GLIMPSE = 12  # glyphs of a hidden line that may show, as where it crosses a picture
_LABELS_IN_A_FIGURE = 4


class Passages:
    def __init__(self, page: int, glyphs: Glyphs, chars: Array, kinds: Array) -> None:
        self._page, self._glyphs, self._chars, self._kinds = page, glyphs, chars, kinds

    @cached_property
    def _seen(self) -> str:
        return bare(self._glyphs.text(np.flatnonzero(self._kinds == SEEN)))

    def findings(self) -> Iterator[Finding]:
        glyphs = self._glyphs
        scanned = self._kinds == KIND["ocr-layer"]
        hidden = (self._kinds != SEEN) & ~scanned & ~glyphs.space
        texts = [(part, glyphs.text(part, self._chars)) for part in self._join(hidden)]
        lines = [line for _, text in texts for line in text.splitlines()]
        in_figure = sum(count_words(line)[0] < 3 for line in lines) >= _LABELS_IN_A_FIGURE
        harmless: dict[int, list[Array]] = {}
        for part, text in texts:
            kinds = self._kinds[part]
            kind = int(np.bincount(kinds[kinds != SEEN]).argmax())
            says_something = gives_orders(text) or is_running_text(text, in_figure=in_figure)
            if says_something and bare(text) not in self._seen:
                yield Finding(self._page, KIND_NAMES[kind], squeeze(text), "alarm", self._box(part))
            else:
                harmless.setdefault(kind, []).append(part)
        if scanned.any():
            harmless[KIND["ocr-layer"]] = [np.flatnonzero(scanned)]
        for kind, parts in harmless.items():
            # One note a kind. Words scattered over the page may only give orders together.
            whole = np.concatenate(parts)
            text = squeeze(glyphs.text(whole, self._chars))
            if len(bare(text)) > 1:
                orders = gives_orders(text) and bare(text) not in self._seen
                severity = "alarm" if orders else "note"
                yield Finding(self._page, KIND_NAMES[kind], text, severity, self._box(whole))

    def _box(self, part: Array) -> Box:
        left, top, right, bottom = self._glyphs.box(part)
        return left - 1, top - 1, right + 1, bottom + 1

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
        if np.array_equal(glyphs.char[before], glyphs.char[after]):
            return False
        one, other = glyphs.box(before), glyphs.box(after)
        apart = max(other[0] - one[2], one[0] - other[2], other[1] - one[3], one[1] - other[3])
        return bool(apart < max(2 * size, 15))


def tag_findings(page: int, glyphs: Glyphs) -> Iterator[Finding]:
    tags = np.flatnonzero(glyphs.char >> 7 == 0xE0000 >> 7)
    if len(tags):
        yield from tags_in(page, "".join(map(chr, glyphs.char[tags])), glyphs.box(tags))


def tags_in(page: int, text: str, box: Box | None) -> Iterator[Finding]:
    if message := squeeze(tag_message(text)):
        # A flag emoji is spelled with tags too, but never with a space or a dozen letters.
        telling = " " in message or len(message) > 12
        yield Finding(page, "tag-characters", message, "alarm" if telling else "note", box)


def label_findings(page: int, labels: list[Label], glyphs: Glyphs | None) -> Iterator[Finding]:
    """Replacement text that says more than the print, and descriptions that give orders."""
    added: list[tuple[str, Box | None]] = []
    for label in labels:
        if len(label.text) < 2 and not tag_message(label.text):
            continue
        text = label.text.encode(errors="replace").decode()
        printed, box = "", None
        if glyphs:
            which = np.arange(*np.searchsorted(glyphs.run, [label.first_run, label.end_run]))
            if len(which):
                printed, box = glyphs.text(which), glyphs.box(which)
        yield from tags_in(page, text, box)
        if not label.replaces:
            if gives_orders(text):
                yield Finding(page, "metadata", squeeze(text), "alarm", box)
        elif bare(text) not in bare(printed) and sorted(bare(text)) != sorted(bare(printed)):
            added.append((squeeze(text), box))
    rest = []
    for text, box in added:
        if gives_orders(text) or is_running_text(text):
            yield Finding(page, "actual-text", text, "alarm", box)
        else:
            rest.append((text, box))
    text = " ".join(text for text, _ in rest)
    if count_words(text)[0] >= 2:
        telling = gives_orders(text) or is_running_text(text, in_figure=True)
        yield Finding(page, "actual-text", text, "alarm" if telling else "note", rest[0][1])
