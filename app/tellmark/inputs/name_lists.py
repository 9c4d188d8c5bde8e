"""Several people in one cell."""

import re

from tellmark.errors import TellmarkError
from tellmark.model.names import spoken_order
from tellmark.text import squeeze

_SURE_BREAK = re.compile(r"[;\r\n|；、]| / | & | and ")
_ADDRESS = r"[^\s<>(),;@]+@[^\s<>(),;/]+"
_UP_TO_AN_ADDRESS = re.compile(rf"[\s,/]*(.*?{_ADDRESS}[>)]?)")
_AFTER_A_NAME = re.compile(
    r"jr\.?|sr\.?|i{2,3}|ph\.? ?d\.?|m\.?d\.?|m\.?sc\.?|mph|dphil|frcp|frs|rn", re.I
)
_IN_BRACKETS = re.compile(r"\((?:[^()@]|\([^()@]*\))*\)")
_COMMA = re.compile(",")


def is_surname_first(cell: str) -> bool:
    """True of "Lee, Ann" and "Lee, Ann Marie"."""
    pieces = _pieces(cell)
    return len(pieces) == 2 and " " not in pieces[0] and not pieces[0].islower()


def people_in(cell: str, where: str, *, several: bool, surnames_first: bool) -> list[str]:
    """`several`: the header is a plural. `surnames_first`: other cells have "Lee, Ann"."""
    if (
        not several
        and all(len(line.split()) == 1 for line in cell.splitlines()[1:])
        and "@" not in cell
    ):
        cell = squeeze(cell)  # one name that was wrapped
    parts = [part.strip(" ,") for part in _split(cell, _SURE_BREAK) if part.strip(" ,")]
    if len(parts) == 2 and re.fullmatch(f"<?{_ADDRESS}>?", parts[1]) and "@" not in parts[0]:
        return [" ".join(parts)]  # a name, and the address under it
    return [
        name
        for part in parts
        for name in _at_commas(
            part, where, several and len(parts) == 1, surnames_first or len(parts) > 1
        )
    ]


def _split(text: str, breaks: re.Pattern[str]) -> list[str]:
    """Not in the brackets after a name, as in "Bo Chen (Texas A & M)"."""
    masked = _IN_BRACKETS.sub(lambda each: "_" * len(each[0]) if each.start() else each[0], text)
    ends = [0, *(end for each in breaks.finditer(masked) for end in each.span()), len(text)]
    return [text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]


def without_affiliation(name: str) -> str:
    return squeeze(_IN_BRACKETS.sub("", name))


def _pieces(text: str) -> list[str]:
    pieces = (piece.strip() for piece in _IN_BRACKETS.sub("", text).split(","))
    return [piece for piece in pieces if piece and not _AFTER_A_NAME.fullmatch(piece)]


def _at_commas(text: str, where: str, several: bool, surnames_first: bool) -> list[str]:
    if text.count("@") > 1:
        people = _UP_TO_AN_ADDRESS.findall(text)
        rest = text[text.rindex(people[-1]) + len(people[-1]) :].strip(" ,") if people else text
        return [*people, *filter(None, [rest])]
    pieces = _pieces(re.sub(f"[<(]?{_ADDRESS}[>)]?", "", text))
    if len(pieces) < 2:
        return [text]
    whole_names = all(len(spoken_order(piece)) > 1 for piece in pieces)
    handles = all(" " not in piece and (piece.islower() or piece[0] == "~") for piece in pieces)
    if (whole_names or handles) and (several or len(pieces) > 2) and not surnames_first:
        return [piece for piece in map(str.strip, _split(text, _COMMA)) if _pieces(piece)]
    if len(pieces) == 2 and (surnames_first or not (whole_names or handles or several)):
        return [text]
    raise TellmarkError(
        f"{where} has “{text[:60]}”, which may be one reviewer or several; put a semicolon "
        "between people, and write a single name without its comma."
    )
