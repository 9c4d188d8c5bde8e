"""Takes an earlier round's lines out of a revision that its authors wrote in a review copy.

The lines are known by their words: authors change fonts, and what they type can inherit ours.
"""

import re
from collections.abc import Collection

from tellmark.documents.base import Cleaned
from tellmark.documents.returned import MARK_FONT
from tellmark.documents.word.additions import without_signs
from tellmark.documents.word.marking import print_of
from tellmark.documents.word.package import Element, Package, local, serialised
from tellmark.documents.word.styles import font_size, is_on, settings_in
from tellmark.documents.word.text import text_of
from tellmark.errors import TellmarkError
from tellmark.model.marks import Line
from tellmark.text import clipped, squeeze

_TEXTS = ("{*}t", "{*}delText")
_OTHER_PARTS = ("comments", "footnotes", "endnotes", "header", "footer")
_HIDDEN_POINTS = 1
_LONGEST_QUOTE = 80


def without_lines(data: bytes, name: str, lines: Collection[Line]) -> Cleaned | None:
    package, remover = Package(data, name), _Remover(name, lines)
    members = [package.main, *package.related(*_OTHER_PARTS)]
    changed = {
        member: without_signs(serialised(package.part(member)))
        for member in members
        if remover.clean(package.part(member))
    }
    if not changed:
        return None
    names = (
        remark.get(f"{package.w}author", "")
        for member in members
        for remark in package.part(member).iter("{*}comment", "{*}ins", "{*}del")
    )
    return Cleaned(package.written(changed), sorted(set(filter(None, names))))


def _pattern(texts: Collection[str]) -> re.Pattern[str]:
    """Any of them, with the space that marking puts before it."""
    longest_first = sorted(filter(None, texts), key=len, reverse=True)
    spaced = (" ?" + r"\s+".join(map(re.escape, text.split())) for text in longest_first)
    return re.compile("|".join(spaced) or "(?!)")


class _Remover:
    def __init__(self, name: str, lines: Collection[Line]) -> None:
        self._name, self._instructions = name, {squeeze(line.text) for line in lines}
        self._instruction = _pattern(self._instructions)
        self._line = _pattern({*self._instructions, *map(print_of, lines)})

    def clean(self, part: Element) -> bool:
        """Whether it changed."""
        changed = [self._clean_paragraph(each) for each in list(part.iter("{*}p"))]
        fonts = [font for font in part.iter("{*}rFonts") if _is_our_font(font)]
        for font in fonts:
            if (run := next(font.iterancestors("{*}r", "{*}pPr"), None)) is not None:
                self._clean_leftover(run)
            for script in [key for key, given in font.items() if given == MARK_FONT]:
                del font.attrib[script]
        return any(changed) or bool(fonts)

    def _clean_paragraph(self, paragraph: Element) -> bool:
        pieces = [
            each
            for each in paragraph.iter(*_TEXTS)
            if next(each.iterancestors("{*}p")) is paragraph
        ]
        text = "".join(each.text or "" for each in pieces)
        # A cover line can be one common word, so it is ours only where it fills a frame.
        is_framed = paragraph.find("{*}pPr/{*}framePr") is not None
        if is_framed and text.strip() and not self._line.sub("", text).strip():
            _cut(pieces, [(0, len(text))])
            _dissolve(paragraph)
            return True
        spans = [found.span() for found in self._instruction.finditer(text)]
        _cut(pieces, spans)
        return bool(spans)

    def _clean_leftover(self, run: Element) -> None:
        """In our font: a part of an instruction, the authors' own words, or another copy's line."""
        look, text = settings_in(run.find("{*}rPr")), squeeze(text_of(run))
        if not text or not (is_on(look, "vanish") or font_size(look) <= _HIDDEN_POINTS):
            return
        if not any(text in instruction for instruction in self._instructions):
            raise TellmarkError(
                f"{self._name} is already marked, with hidden text that is of no earlier round of "
                f"this manuscript (“{clipped(text, _LONGEST_QUOTE)}”); use a file without it."
            )
        for piece in list(run.iter(*_TEXTS)):
            _remove(piece)


def _is_our_font(font: Element) -> bool:
    return MARK_FONT in font.attrib.values()


def _cut(pieces: list[Element], spans: list[tuple[int, int]]) -> None:
    """The spans count through the texts of all the pieces."""
    start = 0
    for piece in pieces if spans else ():
        text = piece.text or ""
        kept = "".join(
            char for at, char in enumerate(text, start) if not any(a <= at < b for a, b in spans)
        )
        start += len(text)
        if not kept:
            _remove(piece)
        elif kept != text:
            piece.text = kept
            piece.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def _remove(element: Element) -> None:
    """With the run, or the tracked change, that it leaves empty."""
    parent = element.getparent()
    assert parent is not None
    parent.remove(element)
    if local(parent) in ("r", "ins", "del") and all(local(each) == "rPr" for each in parent):
        _remove(parent)


def _dissolve(frame: Element) -> None:
    """What hangs on the paragraph, such as a comment or a bookmark, moves to the next."""
    following = next(frame.itersiblings("{*}p"), None)
    if following is None or frame.find("{*}pPr/{*}sectPr") is not None:
        _remove(frame.findall("{*}pPr/{*}framePr")[0])
        return
    start = len(following.findall("{*}pPr"))
    following[start:start] = [each for each in frame if local(each) != "pPr"]
    _remove(frame)
