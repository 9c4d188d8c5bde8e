"""Undoes what typesetting puts between the words of a sentence."""

import re

_BROKEN_WORD = re.compile(r"[-\xad‐][ \t]*\r?\n[ \t]*(?=[^\W\d_])")
_NUMBERS = (re.compile(r"[ \t]*(\d{1,4})(?:[ \t]+|\r?$)"), re.compile(r"(?:^|[ \t])(\d{1,4})\s*$"))
_YEARS = range(1900, 2100)
_STEPS = ((1, 3), (5, 12))
"""Every line is numbered, or every fifth; and within how many lines the next number must come."""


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
