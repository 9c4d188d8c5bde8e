"""What a reviewer wrote in a document, without what is ours.

A marked copy holds its own watermark, so reading one as a review would accuse whoever sent it back.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from tellmark.documents.content import Content, Remark
from tellmark.model.quoting import SEVERAL_WRITERS
from tellmark.model.statuses import Gap

MARK_FONT = "ReviewMarginSans"
"""Part of the name of every font that carries an instruction."""
SMALL_PRINT = 7.2
"""In points. Instructions are set no larger."""

_HEADING = r"(?im)^[ \t\d.]{0,12}(%s)[ \t]*([:.—–-].*|\d*)$"
_OPENING = re.compile(_HEADING % "abstract|introduction|key ?words")
_CLOSING = re.compile(_HEADING % "references|bibliography|literature cited|works cited")
_SHORTEST_MANUSCRIPT = 20_000
_LONGEST_REVIEW_PAGES = 20
_WORD = re.compile(r"[^\W_]+(?:\xad[^\W_]+)*")
_SHINGLE = 5
_SHORTEST_REMARK = 4
_SHORTEST_SENTENCE = 8
_LONGEST_QUOTATION = 15


class Original(NamedTuple):
    text: str
    remarks: str = ""
    """The `letters` of the comments and tracked changes that it had before any reviewer saw it.

    In one piece, since two people's changes become one when their names are taken out.
    """

    @classmethod
    def of(cls, content: Content) -> "Original":
        remarks = "".join(letters(each.text) for each in (*content.comments, *content.insertions))
        return cls("\n".join(content.fields), remarks)

    def with_cover(self, cover: str) -> "Original":
        return self._replace(text=f"{self.text}\n{cover}")


@dataclass(frozen=True)
class Ours:
    lines: tuple[str, ...] = ()
    """The `letters` of each instruction that stands in the document."""
    manuscripts: tuple[Original, ...] = ()
    """Each that it might be, the likeliest first."""


NOTHING = Ours()


class Own(NamedTuple):
    fields: tuple[str, ...]
    returned: bool
    """It is the manuscript, and `fields` holds only what the reviewer added."""
    gap: Gap | None


def letters(text: str) -> str:
    """What is left of a line however it was wrapped, spaced or converted."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def reads_like_a_manuscript(content: Content) -> bool:
    """A review may go through a paper under its headings too, but not at such length."""
    text = "\n".join(content.fields)
    return content.pages > _LONGEST_REVIEW_PAGES or (
        len(text) > _SHORTEST_MANUSCRIPT and all(each.search(text) for each in (_OPENING, _CLOSING))
    )


def may_be_a_manuscript(content: Content) -> bool:
    """Whether it is worth comparing with one."""
    text = "\n".join(content.fields)
    was_annotated = bool(content.comments or content.insertions or content.gap)
    is_long = len(text) > _SHORTEST_MANUSCRIPT // 3 or content.pages > _LONGEST_REVIEW_PAGES
    return content.is_our_copy or was_annotated or is_long or bool(_OPENING.search(text))


def reviewers_own(content: Content, ours: Ours) -> Own:
    body = "\f".join(content.fields)
    bare = _without(body, ours.lines)
    for manuscript, old in ours.manuscripts:
        comments = [each for each in content.comments if letters(each.text) not in old]
        insertions = [each for each in content.insertions if letters(each.text) not in old]
        has_comments = bool(comments or insertions)
        # A copy that stands in for its manuscript must not make our words pass for the authors'.
        if (added := _added_to(_without(manuscript, ours.lines), bare, has_comments)) is not None:
            inserted = (_without(each.text, ours.lines) for each in insertions)
            written = letters("".join(added))
            small = [each for each in inserted if letters(each) not in written]
            return Own((*_headed(comments, insertions), *added, *small), True, content.gap)
    has_no_text = not letters(bare)  # a scanned manuscript cannot be compared
    if (not ours.manuscripts or has_no_text) and (
        content.is_our_copy or reads_like_a_manuscript(content)
    ):
        inserted = (_without(each.text, ours.lines) for each in content.insertions)
        remarks = (*_headed(content.comments, content.insertions), *inserted)
        return Own(remarks, True, content.gap or Gap.COMMENTS_ONLY)
    # A line in plain sight was quoted by someone who found it. It stays, and holds the review.
    everything, faint = (letters(body), letters(content.faint)) if ours.lines else ("", "")
    unnoticed = tuple(line for line in ours.lines if faint.count(line) >= everything.count(line))
    gap = content.gap or (Gap.UNREAD_PIECE if content.has_pictured_page else None)
    return Own((*_without(body, unnoticed).split("\f"), *_headed(content.comments)), False, gap)


def _headed(comments: Sequence[Remark], insertions: Sequence[Remark] = ()) -> list[str]:
    """The comments' texts. A file may have gone from one reviewer to the next."""
    writers = {letters(each.writer) for each in (*comments, *insertions)} - {""}
    return [SEVERAL_WRITERS] * (len(writers) > 1) + [each.text for each in comments]


def _without(text: str, lines: tuple[str, ...]) -> str:
    if not lines:
        return text
    spelling = {char: letters(char) for char in set(text)}
    places = [index for index, char in enumerate(text) for _ in spelling[char]]
    solid = "".join(map(spelling.__getitem__, text))
    pattern = "|".join(map(re.escape, sorted(lines, key=len, reverse=True)))
    kept, position = [], 0
    for found in re.finditer(pattern, solid):
        kept.append(text[position : places[found.start()]])
        position = places[found.end() - 1] + 1
        while text[position : position + 1] in ('"', "”", "."):
            position += 1
    return "".join(kept) + text[position:]


def _words(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Without numbers: those of lines, pages and footnotes move when a file is converted."""
    return ((letters(word[0]), word) for word in _WORD.finditer(text) if not word[0].isdecimal())


def _added_to(manuscript: str, text: str, has_comments: bool) -> list[str] | None:
    """The passages of `text` that the manuscript lacks, or None if it is not that manuscript."""
    original, found = [word for word, _ in _words(manuscript)], list(_words(text))
    words, size = [word for word, _ in found], min(_SHINGLE, len(original))
    if not size:
        return None
    shingles = {tuple(original[at : at + size]) for at in range(len(original) - size + 1)}
    known = [False] * len(words)
    for at in range(len(words) - size + 1):
        if tuple(words[at : at + size]) in shingles:
            known[at : at + size] = [True] * size
    is_mostly_it = 2 * sum(known) >= len(words) and sum(known) >= 10 * _LONGEST_QUOTATION
    if not is_mostly_it and 2 * sum(known) < len(original):
        return None
    # Another program breaks a few words differently; and a review may borrow a phrase.
    for value, shortest in (
        (False, _SHORTEST_REMARK),
        (True, min(_LONGEST_QUOTATION, len(original))),
    ):
        for is_known, start, end in list(_runs(known)):
            inside = start > 0 and end < len(words)
            if is_known is value and end - start < shortest and (inside or not value):
                known[start:end] = [not value] * (end - start)
    added = [(start, end) for is_known, start, end in _runs(known) if not is_known]
    vocabulary = set(original)
    new = [(start, end) for start, end in added if not vocabulary.issuperset(words[start:end])]
    if not has_comments and not any(end - start >= _SHORTEST_SENTENCE for start, end in new):
        return []  # a running head or the like
    ends = [match.start() for _, match in found] + [len(text)]
    return [text[ends[start] : ends[end]] for start, end in added]


def _runs(flags: list[bool]) -> Iterator[tuple[bool, int, int]]:
    start = 0
    for value, run in groupby(flags):
        end = start + len(list(run))
        yield value, start, end
        start = end
