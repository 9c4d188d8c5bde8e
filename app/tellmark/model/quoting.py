"""Lines that start with ">", as a mail sets the words of an earlier one.

A text that is all quoted has only one voice, which is taken for its writer's.
"""

import re

SEVERAL_WRITERS = "[Remarks by several people]"
"""Stands above a document's comments and tracked changes, if they bear more than one name."""

_QUOTED_LINE = re.compile(r"^[ \t]*>.*", re.M)
_QUOTE_MARKS = re.compile(r"^[ \t]*>[> \t]*", re.M)
_CITES_SOMEONE = re.compile(
    r"\b(?:wrote|writes|schrieb[^\n:]{0,100}|a écrit ?|escribió):[ \t\r]*\n\s*+(?!>)"
)
_REVIEWER_HEADING = re.compile(
    r"^[ \t#*]*(?:reviewer|referee)[ :#]*(\d|[A-D])\b[ \t*]*(?::|\r?$)", re.I | re.M
)


def sole_writers_words(text: str) -> str:
    """Up to where someone else's begin without ">". None of a file of several reviewers' reports."""
    if len(set(_REVIEWER_HEADING.findall(text))) > 1:
        return ""
    return _CITES_SOMEONE.split(text.partition(SEVERAL_WRITERS)[0], 1)[0]


def as_quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines())


def own_words(text: str) -> str:
    if ">" not in text:
        return text
    unquoted = _QUOTED_LINE.sub("", text)
    return unquoted if unquoted.strip() else _QUOTE_MARKS.sub("", text)


def quoted_words(text: str) -> str:
    if ">" not in text or not _QUOTED_LINE.sub("", text).strip():
        return ""
    return "\n".join(_QUOTED_LINE.findall(text))
