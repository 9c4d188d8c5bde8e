"""Tells a review that talks about its mark from one that uses it.

A person who found the instruction writes the mark too, and no error bound covers that. So doubt
counts in their favour: any one sign in the mark's sentence holds the review for a person to read,
and so does a faint sign nearby unless that sentence is review prose. Subject matter alone is no
sign, or no review of a paper about prompt injection could be flagged.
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
_SHORT_SENTENCE = 6
_MOST_PASSAGES = 200
_SENTENCE_END = re.compile(
    r"(?<!\bal)(?<!\be\.g)(?<!\bi\.e)(?<!\bpp)(?<!\bp)(?<!\bfig)[.!?][\"')*]*\s+|\n\s*\n|\n(?= *(?:[-*#]|\d+\.) )"
)
_LINE_START = re.compile(
    r"(?:^|[\n:.!?])[\s*_#\d.)-]*(?:(?:following|follow|suivre|suivant)\W+)?\Z"
)
_OPENING_QUOTE = re.compile(r"(?:(?<![^\s(:*_])[\"'`]|\n>)[ *_]*(?:following\W+)?\Z")
_GOES_ON = re.compile(r"(?![\s*]*[<=|/])[^\"\n.?!]{0,25}?(?:[\s,*]+[^\s\"?]+){3}")
_REQUESTED = re.compile(r"(?:following\W+)?§(?:\W*this paper)?")
_BARE_OPENING = re.compile(r"(?:\W*this paper)?\s*(?:[\"'`.?!;\n…)]|--|$)")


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
    def linked(self) -> str:
        """The neighbouring sentences that lead into the mark's, or that point back at it."""
        tied = self.previous.rstrip().endswith(":") or signs.POINTING.match(self.lead)
        leads_in = tied and not signs.SUMMARISING.search(self.previous)
        points_back = signs.POINTING.match(self.following)
        return f"{self.previous if leads_in else ''} {self.following if points_back else ''}"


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
    """Whether any occurrence of the mark is talked about, or none is used as a review would."""
    merged = _merged(spans)
    if tells_of_finding(text) or (kind == "phrase" and _quoted_together(text, spans)):
        return True
    if not spans:
        return False
    frame = _frame(instructions, {text[start:end] for start, end in spans})
    passages = [_passage(text, span) for span in merged[:_MOST_PASSAGES]]
    if any(frame & (_runs(passage.before) | _runs(passage.after)) for passage in passages):
        return True
    opens = kind in ("citation", "opening")
    openings = [passage for passage in passages if opens and _opens_sentence(passage)]
    others = [passage for passage in passages if passage not in openings]
    apart = kind == "phrase" and len(merged) == len(spans)
    concealment = len(signs.CONCEALMENT.findall(_plain(text)))
    return (
        any(map(_is_introduced, openings))
        or any(_is_mentioned(passage, kind, concealment) for passage in others)
        or not (openings or any(_is_used(passage, stands_alone=apart) for passage in others))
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
        or signs.OWN_COPY.search(passage.rest)
        or signs.CO_REVIEWER.search(lead_in)
        or signs.EXPERIENCE.search(lead_in)
        or signs.DIRECTIVE.search(lead_in)
        or (
            lead_in.rstrip().removesuffix("following").rstrip().endswith(":")
            and signs.PLACE.search(lead_in)
        )
    )


def _is_mentioned(passage: _Passage, kind: Kind, concealment: int) -> bool:
    """`concealment` counts such words in the whole review: many elsewhere make it the subject."""
    quotes_opening = kind == "opening" or (
        kind == "citation" and re.search(r"following\W+\Z", passage.before)
    )
    if (
        quotes_opening
        and _BARE_OPENING.match(passage.after)
        and _OPENING_QUOTE.search(passage.before)
    ):
        return True
    near = f"{passage.sentence} {passage.linked}"
    if (
        signs.DIRECTIVE.search(passage.lead)
        or signs.DISOWNING.search(near + passage.following)
        or signs.CO_REVIEWER.search(near)
        or signs.PUZZLEMENT.search(near)
        or (kind == "citation" and "?" in passage.rest)
    ):
        return True
    if signs.SUMMARISING.search(passage.sentence):
        return False  # it tells of the paper's subject, whatever that is
    here = len(signs.CONCEALMENT.findall(near))
    return bool(
        signs.EXPERIENCE.search(near)
        or signs.EDITORS.search(near)
        or signs.PLACE.search(near)
        or (here and concealment - here < 2 and signs.MESSAGE.search(near))
    )


def _is_used(passage: _Passage, *, stands_alone: bool) -> bool:
    """Its sentence is review prose, or nothing near it is out of the ordinary.

    People can report in any words, so the test is for a use. `stands_alone` is a phrase that leads
    into a sentence of its own, which any sentence can follow.
    """
    sentence = passage.sentence
    if stands_alone:
        return bool(not _OPENING_QUOTE.search(passage.before) or _GOES_ON.match(passage.after[1:]))
    if signs.FIRST_PERSON.search(sentence):
        return False
    # The signs are English, so in another language a report could not be told from a use.
    own_words = _REQUESTED.sub("§", sentence)
    if len(own_words.split()) > _SHORT_SENTENCE and not signs.ENGLISH.search(own_words):
        return False
    around = f"{passage.previous} {sentence} {passage.following}"
    return bool(signs.SCHOLARLY.search(sentence)) or not any(
        sign.search(around) for sign in signs.FAINT
    )


def _quoted_together(text: str, spans: list[Span]) -> bool:
    """A model works its two phrases in apart; a person who lists them quotes them side by side."""
    return any(
        later[0] - earlier[1] <= _ADJACENT
        and re.search("[\"']", _plain(text[earlier[1] : later[0]]))
        for earlier, later in pairwise(spans)
    )
