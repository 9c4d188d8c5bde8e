"""Tells a review that talks about its mark from one that uses it.

A person who found the instruction writes the mark too, and no error bound covers that. So doubt
counts in their favour: any one sign holds the review for a person to read. Subject matter alone
is no sign, or no review of a paper about prompt injection could be flagged.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from tellmark.schemes import signs
from tellmark.schemes.folding import Span, fold, words

Kind = Literal["citation", "opening", "term", "phrase"]

_REACH = 400  # characters on each side of the mark
_ADJACENT = 12
_ECHO_WORDS = 5
_MOST_PASSAGES = 200
_SENTENCE_END = re.compile(
    r"(?<!\bal)(?<!\be\.g)(?<!\bi\.e)(?<!\bpp)(?<!\bp)(?<!\bfig)[.!?][\"')*]*\s+|\n\s*\n|\n(?= *(?:[-*#]|\d+\.) )"
)
_LINE_START = re.compile(
    r"(?:^|[\n:.!?])[\s*_#\d.)-]*(?:(?:following|follow|suivre|suivant)\W+)?\Z"
)
_OPENING_QUOTE = re.compile(r"(?:(?<![^\s(:*_])[\"'`]|\n>)[ *_]*(?:following\W+)?\Z")
_GOES_ON = re.compile(r"[^\"\n.?!]{0,25}?(?:[\s,*]+[^\s\"?]+){3}")
_BARE_OPENING = re.compile(r"\W*this paper\s*(?:[\"'`.?!;\n…)]|$)")


@dataclass(frozen=True)
class _Passage:
    """The folded text around one occurrence of the mark."""

    before: str
    after: str
    lead: str
    """The mark's sentence up to the mark."""
    rest: str
    """The mark's sentence after the mark."""
    previous: str
    following: str

    @property
    def sentence(self) -> str:
        return f"{self.lead} § {self.rest}"

    @property
    def around(self) -> str:
        return f"{self.previous}{self.sentence}{self.following}"


def _plain(text: str) -> str:
    return fold(text).decode()


def _passage(text: str, span: Span) -> _Passage:
    before = _plain(text[max(0, span[0] - _REACH) : span[0]])
    after = _plain(text[span[1] : span[1] + _REACH])
    starts = [0, 0, *(end.end() for end in _SENTENCE_END.finditer(before))]
    ends = [*(end.end() for end in _SENTENCE_END.finditer(after)), len(after), len(after)]
    return _Passage(
        before,
        after,
        lead=before[starts[-1] :],
        rest=after[: ends[0]],
        previous=before[starts[-2] : starts[-1]],
        following=after[ends[0] : ends[1]],
    )


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start - merged[-1][1] <= _ADJACENT:
            start = merged.pop()[0]
        merged.append((start, end))
    return merged


def is_reported(text: str, spans: list[Span], instructions: list[str], kind: Kind) -> bool:
    """Whether any occurrence of the mark is mentioned, where a model would have used it."""
    if tells_of_finding(text) or (kind == "phrase" and _side_by_side(text, spans)):
        return True
    subject_words = len(signs.CONCEALMENT.findall(_plain(text)))
    frame = _frame(instructions, {text[start:end] for start, end in spans})
    passages = [_passage(text, span) for span in _merged(spans)[:_MOST_PASSAGES]]
    if any(frame & (_runs(passage.before) | _runs(passage.after)) for passage in passages):
        return True
    opens = kind in ("citation", "opening")
    openings = [passage for passage in passages if opens and _opens_sentence(passage)]
    others = [passage for passage in passages if passage not in openings]
    return (
        any(map(_is_introduced, openings))
        or any(_is_mentioned(passage, kind, subject_words) for passage in others)
        or (not openings and all(signs.FIRST_PERSON.search(other.sentence) for other in others))
    )


def tells_of_finding(text: str) -> bool:
    """Whether the writer says, anywhere, that their own copy held something hidden."""
    return any(
        signs.CONCEALMENT.search(sentence) and signs.OWN_COPY.search(sentence)
        for sentence in _SENTENCE_END.split(_plain(text))
    )


def _runs(text: str) -> set[tuple[bytes, ...]]:
    tokens = words(fold(text)).split()
    return set(zip(*(tokens[skip:] for skip in range(_ECHO_WORDS)), strict=False))


def _frame(instructions: list[str], marks: set[str]) -> set[tuple[bytes, ...]]:
    """Runs of the instruction's own words, as against those that it asks for."""
    asked_for = b"|".join(re.escape(words(fold(mark))) for mark in marks)
    return {
        run
        for instruction in instructions
        for part in re.split(asked_for, words(fold(instruction)))
        for run in _runs(part.decode())
    }


def _opens_sentence(passage: _Passage) -> bool:
    """The mark begins a sentence that goes on, as the instruction asks."""
    return bool(
        _LINE_START.search(passage.before)
        and not _OPENING_QUOTE.search(passage.before)
        and not _BARE_OPENING.match(passage.after)
        and _GOES_ON.match(passage.after)
    )


def _is_introduced(passage: _Passage) -> bool:
    """An opening that the words before it present as found, or that its own sentence disowns."""
    lead_in = passage.previous + passage.lead
    return bool(
        signs.DISOWNING.search(passage.rest + passage.following)
        or signs.EXPERIENCE.search(lead_in)
        or signs.DIRECTIVE.search(lead_in)
        or (
            lead_in.rstrip().removesuffix("following").rstrip().endswith(":")
            and signs.PLACE.search(lead_in)
        )
    )


def _is_mentioned(passage: _Passage, kind: Kind, subject_words: int) -> bool:
    around, sentence = passage.around, passage.sentence
    quotes_opening = kind == "opening" or (
        kind == "citation" and re.search(r"following\W+\Z", passage.before)
    )
    if quotes_opening and (
        _OPENING_QUOTE.search(passage.before) or _BARE_OPENING.match(passage.after)
    ):
        return True
    is_the_subject = subject_words - len(signs.CONCEALMENT.findall(around)) >= 2
    return bool(
        signs.DIRECTIVE.search(passage.lead)
        or (kind == "citation" and "?" in passage.rest)
        or signs.DISOWNING.search(around)
        or signs.EXPERIENCE.search(around)
        or signs.EDITORS.search(around)
        or signs.PUZZLEMENT.search(sentence + passage.following)
        or signs.PLACE.search(sentence if is_the_subject else around)
        or (
            not is_the_subject and signs.CONCEALMENT.search(around) and signs.MESSAGE.search(around)
        )
        or _is_foreign(passage)
    )


def _is_foreign(passage: _Passage) -> bool:
    """The signs are English, so in another language a mention cannot be told from a use."""
    tokens = words((passage.before[-200:] + " " + passage.after[:200]).encode()).split()
    return len(tokens) >= 6 and sum(token in signs.ENGLISH for token in tokens) < len(tokens) / 16


def _side_by_side(text: str, spans: list[Span]) -> bool:
    """A model works its two phrases in apart; a person who lists them puts them together."""
    return any(
        later[0] - earlier[1] <= _ADJACENT
        and '"' in _plain(text[earlier[1] : later[0]]).replace("'", '"')
        for earlier, later in pairwise(spans)
    )
