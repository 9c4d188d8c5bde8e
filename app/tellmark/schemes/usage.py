"""Whether a review uses its mark as the instruction asked, running on as review prose.

A person who found the hidden line writes the mark too, and no error bound covers that. Nobody can
list the ways to mention a mark, but there are few ways to obey, so the test is for obedience.
"""

import re

from tellmark.schemes import signs
from tellmark.schemes.base import OPENING
from tellmark.schemes.digressions import Digressions, has_a_voice
from tellmark.schemes.folding import Span
from tellmark.schemes.passages import Passages, plain

_FEWEST_IN_SENTENCE = 4
_TITLE = re.compile(r'"[^"\n]{3,}"')
_LINE_START = re.compile(r"(?:\A|\n)[\s*_#\d.)]*(?:[a-z][^\n:.\"]{0,60}:[\s*_]*)?\Z")
_LETTERHEAD = re.compile(
    r"[\s*_#]*(?:(?:reviewer|referee|editor)(?:[\s#]*\w{1,2}(?: \([\w ]+\))?(?::(?: \w+)?)?"
    r"|[*_]*:[^:]{1,60})"
    r"|(?:\w+ )?(?:reviewer|referee)(?:'?s)? (?:\d |#\d )?(?:report|comments|form|assessment)\b[^:]{0,60}:?)"
)
_NAMES_THE_SUBJECT = re.compile(
    r"[*_,]*\s+(?:\w+ly\s+)?(?:(?:of|in|for|within|on|by|titled|entitled|tackles)\b"
    rf"|{signs.REVIEWING.pattern})"
)
_CLAUSE = re.compile(r"(?<=\w\w)[*_]*(?:[,;]\s|\s+-*\s+|\s-\s)")
_BREAKS_OFF = re.compile(r"[*_]*\s*[:,-]")
_SAYS_WHERE = re.compile(r"\s+\w+s\s+(?:in|at|under|beneath|below|above|behind|between|to be)\b")
_WORD = re.compile(r"[^\W\d_]+")


def opens_review(passages: Passages, span: Span, goes_on: re.Pattern[str], fewest: int) -> bool:
    """The span starts a field, or a line under its title, and `fewest` words about the paper follow."""
    text = passages.text
    field = text.rfind("\f", 0, span[0]) + 1
    if span[0] - field > OPENING:
        return False
    lead_in = signs.SALUTATION.sub("", plain(text[field : span[0]]))
    _, rest = passages.beside(span)
    if not (_LINE_START.search(lead_in) and goes_on.match(rest)):
        return False
    # A paper's title can hold any word.
    lead_in, rest = _TITLE.sub("", lead_in), _TITLE.sub("", rest)
    last_line = lead_in.rstrip(" \t\r\n*_").rpartition("\n")[2]
    stands_alone = last_line.endswith((".", "?", "!")) or _LETTERHEAD.fullmatch(last_line)
    introduces = not stands_alone and any(
        sign.search(last_line) for sign in (signs.THE_FILE, signs.ASIDE, signs.PERSONAL)
    )
    return (
        len(_WORD.findall(rest)) >= fewest
        and not introduces
        and not signs.PERSONAL.search(rest)
        and not rest.rstrip().endswith("?")
        and not _leaves_the_paper(Digressions(passages), rest)
    )


def _leaves_the_paper(digressions: Digressions, rest: str) -> bool:
    """The opening words are themselves the sentence's subject, or it goes on to comment on them."""
    if _SAYS_WHERE.match(rest) and has_a_voice(rest):
        return True
    if not _NAMES_THE_SUBJECT.match(rest):
        is_abrupt = _BREAKS_OFF.match(rest) or has_a_voice(rest)
        return digressions.is_unrelated(rest) or bool(is_abrupt and digressions.strays(rest))
    # A paper can be about anything, so only what is added to that is judged.
    added = "".join(_CLAUSE.split(rest, maxsplit=1)[1:])
    return any(sign.search(added) for sign in signs.REMARKS) and digressions.strays(added)


def is_aside(passages: Passages, span: Span) -> bool:
    """For a mark that may stand anywhere: its sentence, or a neighbour, is not about the paper."""
    sentence, near = (" ".join(passages.beside(span, reach)) for reach in (0, 1))
    return bool(
        "?" in sentence
        or "!" in sentence
        or signs.ASIDE.search(sentence)
        or any(sign.search(near) for sign in (signs.PERSONAL, signs.THE_FILE, signs.HIDING))
    )


def runs_as_prose(passages: Passages, span: Span, *, scholarly: bool) -> bool:
    """In English, since in another language an aside could not be told from a use."""
    sentence = " ".join(passages.beside(span))
    return bool(
        len(_WORD.findall(sentence)) >= _FEWEST_IN_SENTENCE
        and signs.ENGLISH.search(sentence)
        and (not scholarly or signs.SCHOLARLY.search(sentence))
    )


def brings_in(passages: Passages, span: Span) -> bool:
    """The writer brings the term up. One who met it in their copy takes it for the authors' own,
    and can only puzzle over it."""
    before, after = passages.beside(span)
    sentence = f"{before} {after}"
    digressions = Digressions(passages)
    if digressions.strays(sentence):
        return False
    if signs.PROPOSING.search(sentence) or signs.LACKING.search(sentence):
        return True
    is_puzzled = signs.DENYING.search(sentence) or signs.AS_WORDS.search(before)
    return digressions.is_substantial(sentence) and not is_puzzled


def is_quoted(passages: Passages, span: Span) -> bool:
    before, after = passages.beside(span)
    return bool(re.search(r"[\"'][*_\s]*\Z", before) and re.match(r"[*_\s,.;:]*[\"']", after))
