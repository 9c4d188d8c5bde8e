"""What the values in cells mean."""

import re
from collections.abc import Iterator, Sequence

from tellmark.errors import TellmarkError
from tellmark.limits import MAX_ID, too_long
from tellmark.text import clean_id

Row = Sequence[object]
Rows = Iterator[tuple[int, Row]]
"""Each row with the number that a spreadsheet program shows beside it."""

_YES = frozenset(
    "yes y true 1 x ✓ ✔ ja oui sí si sì sim tak ano áno da да так igen evet kyllä ya ναι "  # noqa: SIM905
    "是 はい 예 نعم بله wahr vrai verdadero".split()
)
_NO = frozenset("no n false 0 - – — n/a na none nein non não nie ne nee nej нет 否".split())  # noqa: SIM905
_POLICY = r"((ai|llms?|models?)( use)? )?"
_ALLOWED = re.compile(_POLICY + r"(allow(ed)?|permit(ted)?|permissive|declared)")
_FORBIDDEN = re.compile(
    _POLICY + r"(not (allowed|permitted|declared)|forbidden|prohibited|banned|disallowed"
    r"|conservative|strict|no (ai|llms?)|falsch|faux|falso)"
)
_ROUND = re.compile(r"(?:round ?)?0*([1-9]\d?)(?:[.,]0+|(?:st|nd|rd|th)(?: round)?)?")
_REVISION = re.compile(r"(?:r|rev\.? ?|revision ?)?(\d\d?)(?:[.,]0+)?|original")
_TIDY_ID = re.compile(r"\w[\w@.-]{0,99}(?<!\.0)(?<!\.00)", re.ASCII)
_FORMATTED_NUMBER = re.compile(r"(\d+|[1-9]\d{0,2}(?:[, ]\d{3})+)(?:[.,]00?)?")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_PROTECTED = re.compile(r"'(?=[=+\-@])|=\"(?=[^\"]*\"$)")


def cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell)


def is_blank(row: Row) -> bool:
    return all(isinstance(cell, str) and (not cell or cell.isspace()) for cell in row)


def unprotected(text: str) -> str:
    """Undoes what keeps a csv cell from being a formula or a number: '=a and ="007"."""
    guard = _PROTECTED.match(text)
    if guard is None:
        return text
    return text[1:] if guard[0] == "'" else text[2:-1]


def cell_id(cell: object, where: str) -> str:
    text = cell if type(cell) is str else cell_text(cell)
    if _TIDY_ID.fullmatch(text):
        return text
    text = clean_id(unprotected(_CONTROL.sub("", text).strip()))
    if number := _FORMATTED_NUMBER.fullmatch(text):
        text = "".join(str(int(digit)) for digit in number[1] if digit.isdecimal())
    if len(text) > MAX_ID:
        raise too_long(f"An id in {where}", MAX_ID)
    return text


def is_yes(cell: object) -> bool:
    return _word(cell) in _YES


def cell_permitted(cell: object, where: str) -> bool:
    """Never guessed: a wrong no can accuse someone who kept to the rules."""
    word = _word(cell)
    if word in _YES or _ALLOWED.fullmatch(word):
        return True
    if not word or word in _NO or _FORBIDDEN.fullmatch(word):
        return False
    raise TellmarkError(
        f"{where} says “{word[:40]}” about whether a language model was permitted; write yes or no."
    )


def cell_round(cell: object, where: str, *, counts_revisions: bool) -> int | None:
    """Revision 0 is round 1. In a round column "R1" could mean either, so it is refused."""
    word = _word(cell)
    if word in ("", "-", "n/a", "na"):
        return None
    if counts_revisions and (revision := _REVISION.fullmatch(word)):
        return int(revision[1] or 0) + 1
    if number := _ROUND.fullmatch(word):
        return int(number[1])
    raise TellmarkError(
        f"{where} gives “{cell_text(cell)[:40]}” as the round; "
        "write 1 for the first round of review, 2 for the second."
    )


def _word(cell: object) -> str:
    return cell_id(cell_text(cell)[:MAX_ID], "").casefold()
