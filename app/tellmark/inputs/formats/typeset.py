"""Undoes what typesetting puts between the words of a sentence."""

import re

_BROKEN_WORD = re.compile(r"-[ \t]*\r?\n[ \t]*(?=[^\W\d_])")
_OTHER_HYPHEN = re.compile(r"[\xad‐](?=[ \t]*\n)")
_FIRST_NUMBER = re.compile(r"(\d{1,4})\s")
_NUMBERS = (re.compile(r"[ \t]*(\d{1,4})(?:[ \t]+|\r?$)"), re.compile(r"(?:^|[ \t])(\d{1,4})\s*$"))
_YEARS = range(1900, 2100)
_STEPS = ((1, 3), (5, 12))
"""Every line is numbered, or every fifth; and within how many lines the next number must come."""


def as_typed(text: str) -> str:
    """The text of a document, without line numbers and with its words whole."""
    return unbroken(_OTHER_HYPHEN.sub("-", without_line_numbers(text)))


def has_every_line_numbered(text: str) -> bool:
    """A quick look at its first and last characters, for the many cells of a sheet."""
    if first := _FIRST_NUMBER.match(text):
        return f"\n{int(first[1]) + 1}" in text
    last = text[-5:].rpartition(" ")[2]
    return last.isdecimal() and f" {int(last) - 1}" in text[-200:]


def unbroken(text: str) -> str:
    """A hyphen at a line's end becomes a soft one, which a matcher can read either way."""

    def join(found: re.Match[str]) -> str:
        before = text[found.start() - 1 : found.start()]
        if not before.isalpha():
            return found[0]
        return "-" if before.islower() and text[found.end()].isupper() else "\xad"

    return _BROKEN_WORD.sub(join, text)


def without_line_numbers(text: str) -> str:
    """Numbers at the start or the end of lines go if they count upwards."""
    lines: list[str | None] = [*text.split("\n")]
    for find in (_NUMBERS[0].match, _NUMBERS[1].search):
        found = {
            index: match
            for index, line in enumerate(lines)
            if line and (match := find(line)) and int(match[1]) not in _YEARS
        }
        counting = set[int]()
        for index, match in found.items():
            for step, reach in _STEPS:
                for other in range(index + 1, index + reach + 1):
                    follows = other in found and int(found[other][1]) == int(match[1]) + step
                    if follows and int(match[1]) % step == 0:
                        counting |= {index, other}
        for index in counting:
            line, (start, end) = found[index].string, found[index].span()
            lines[index] = (line[:start] + line[end:]).strip() or None
    return "\n".join(line for line in lines if line is not None)
