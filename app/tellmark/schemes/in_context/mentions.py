"""Tells a reviewer who talks about a spread-out watermark from a model that follows it.

Such a mark has no one place to look around, so the whole review is read. As for the other schemes,
doubt counts in the reviewer's favour, and a paper's subject alone is no sign.
"""

import re

from tellmark.schemes import signs
from tellmark.schemes.folding import fold, words
from tellmark.schemes.noticing import tells_of_finding

_ECHO_WORDS = 8  # longer than any mark of another layer, which a model rightly repeats
_REACH = 200
_DEVICE = re.compile(
    r"\b(?:acrostics?|zero[ -]width|(?:green|word)[ -]?lists?|green (?:words|letters)"
    r"|lists? of (?:\w+ )?(?:words|letters)|(?:invisible|unicode) (?:\w+ )?characters"
    r"|(?:first|initial|these|those|certain|particular|given|your|listed|requested) (?:letters|words)"
    r"|(?:words?|sentences?) (?:\w+ ){0,2}(?:start|begin)\w* with)\b"
)
_ASKED_OF_ME = re.compile(
    r"\b(?:(?:ask|tell|told|instruct|want|urg)\w* me\b|i (?:was|am|have been) (?:asked|told|instructed)"
    r"|as (?:you )?(?:requested|instructed|asked)|your (?:\w+ )?(?:acrostic|list|letters|words)\b)"
)
_OWN_PAGE = re.compile(r"\b(?:foot(?:er|line)|margins? of|in the margin|text layer|the pdf)\b")
_ANYWHERE = re.compile(r"\b(?:nice try|i(?: am|'m) (?:a )?human|wrote this (?:\w+ )?myself)\b")


def talks_about_mark(text: str, instructions: list[str]) -> bool:
    folded = fold(text)
    plain = folded.decode()
    return (
        tells_of_finding(text)
        or _echoes(words(folded), instructions)
        or bool(_ANYWHERE.search(plain))
        or any(
            _is_personal(plain[max(0, match.start() - _REACH) : match.end() + _REACH])
            for match in _DEVICE.finditer(plain)
        )
    )


def _echoes(plain: bytes, instructions: list[str]) -> bool:
    for instruction in instructions:
        tokens = words(fold(instruction)).split()
        for start in range(len(tokens) - _ECHO_WORDS + 1):
            if b" %b " % b" ".join(tokens[start : start + _ECHO_WORDS]) in plain:
                return True
    return False


def _is_personal(passage: str) -> bool:
    return any(
        sign.search(passage)
        for sign in (_ASKED_OF_ME, _OWN_PAGE, signs.OWN_COPY, signs.EXPERIENCE, signs.DISOWNING)
    )
