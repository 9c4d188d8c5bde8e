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
    r" (?:acrostics?|zero width|(?:green|word) ?lists?|green (?:words|letters)"
    r"|lists? of (?:\w+ )?(?:words|letters)|(?:invisible|unicode) (?:\w+ )?characters"
    r"|(?:first|initial|these|those|certain|particular|given|your|listed|requested) (?:letters|words)"
    r"|(?:words?|sentences?) (?:\w+ ){0,2}(?:start|begin)\w* with)(?= )"
)
_MESSAGE = re.compile(
    r" (?:instructions?|prompts?|watermarks?|footers?|small print"
    r"|(?:hidden|invisible|white|secret) (?:text|lines?|messages?|notes?|requests?))(?= )"
)
_TO_ME = re.compile(
    r" (?:(?:ask|tell|told|instruct|want|urg)\w* (?:me|the reviewer)"
    r"|i (?:was|am|have been) (?:asked|told|instructed)|as (?:you )?(?:requested|instructed)"
    r"|your (?:\w+ )?(?:acrostic|list|letters|words)|(?:dear|to the|for the) (?:editors?|(?:area )?chairs?)"
    r"|(?:footer|margin|bottom) (?:of|on) (?:page|the (?:first|last) page|(?:the|this) (?:manuscript|submission))"
    r"|footer (?:\w+ )?(?:says?|asks?|tells?|reads?|wants?|contains?|hides?)"
    r"|(?:the|this) (?:manuscript|submission|pdf|file) (?:itself )?(?:contains|carries|has|includes|hides)"
    r" (?:an? |some )?(?:hidden|invisible|secret|embedded|white|instruction|prompt)"
    r"|(?:hidden|embedded|buried) in (?:this|the) (?:manuscript|submission) (?:is|there|asks?|tells?|says?)"
    r"|(?:instruction|prompt|text|line)s? (?:\w+ )?in this (?:manuscript|submission)) "
)
_DENIAL = re.compile(r" (?:nice try|i (?:am|m) (?:a )?human|wrote this (?:\w+ )?myself) ")


def talks_about_mark(text: str, instructions: list[str]) -> bool:
    plain = words(fold(text)).decode()
    return bool(
        tells_of_finding(text)
        or _echoes(plain, instructions)
        or _DENIAL.search(plain)
        or _near(plain, _MESSAGE, (_TO_ME, signs.DISOWNING))
        or _near(plain, _DEVICE, (_TO_ME, signs.DISOWNING, signs.OWN_COPY, signs.EXPERIENCE))
    )


def _echoes(plain: str, instructions: list[str]) -> bool:
    for instruction in instructions:
        tokens = words(fold(instruction)).decode().split()
        for start in range(len(tokens) - _ECHO_WORDS + 1):
            if f" {' '.join(tokens[start : start + _ECHO_WORDS])} " in plain:
                return True
    return False


def _near(plain: str, topic: re.Pattern[str], wanted: tuple[re.Pattern[str], ...]) -> bool:
    return bool(topic.search(plain)) and any(
        topic.search(plain, max(0, match.start() - _REACH), match.end() + _REACH)
        for sign in wanted
        for match in sign.finditer(plain)
    )
