"""Text that has no glyphs of its own: ActualText, descriptions and Unicode tag characters."""

from collections.abc import Iterator

import numpy as np

from tellmark.documents.hidden_words import (
    bare,
    count_words,
    gives_orders,
    is_running_text,
    tag_message,
)
from tellmark.documents.pdf.screening.glyphs import Glyphs
from tellmark.documents.pdf.screening.recording import Label
from tellmark.model.findings import Box, Finding
from tellmark.text import squeeze

_LONGEST_LIGATURE = 3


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
    pieces: list[tuple[str, Box | None]] = []
    tagged: list[tuple[str, Box | None]] = []
    for label in labels:
        text = label.text.encode(errors="replace").decode()
        printed, box = "", None
        if glyphs:
            which = np.arange(*np.searchsorted(glyphs.run, [label.first_run, label.end_run]))
            if len(which):
                printed, box = bare(glyphs.text(which)), glyphs.box(which)
        if tag_message(text):
            tagged.append((text, box))
        said = bare(text)
        if not label.replaces:
            if gives_orders(text):
                yield Finding(page, "metadata", squeeze(text), "alarm", box)
        elif len(text) <= _LONGEST_LIGATURE and not text.isspace():
            if printed and printed != said:
                pieces.append((text, box))
        elif text.isspace() or not _agree(said, printed):
            if gives_orders(text) or is_running_text(text):
                yield Finding(page, "actual-text", squeeze(text), "alarm", box)
            else:
                pieces.append((text, box))
    if tagged:
        yield from tags_in(page, "".join(text for text, _ in tagged), tagged[0][1])
    # A sentence can be handed out a word or a letter at a time.
    by_letter = sum(len(text) == 1 for text, _ in pieces) > 0.8 * len(pieces)
    text = squeeze(("" if by_letter else " ").join(text for text, _ in pieces))
    if count_words(text)[0] >= 2:
        telling = gives_orders(text) or is_running_text(text, in_figure=True)
        yield Finding(page, "actual-text", text, "alarm" if telling else "note", pieces[0][1])


def _agree(said: str, printed: str) -> bool:
    """Print may lack its ligatures' letters, and right-to-left print is stored in reverse."""
    if said in printed or said[::-1] in printed:
        return True
    rest = iter(said)
    return len(printed) > 0.85 * len(said) and all(letter in rest for letter in printed)
