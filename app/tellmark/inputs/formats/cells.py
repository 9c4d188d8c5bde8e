"""What the values in cells mean."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from python_calamine import CellError

from tellmark.errors import TellmarkError
from tellmark.limits import MAX_ID, too_long
from tellmark.text import clean_id, utf16_length

Row = Sequence[object]
Rows = Iterator[tuple[int, Row]]
"""Each row with the number that a spreadsheet program shows beside it."""
Strike = tuple[str, int, int, str]
"""A cell with struck-out text: its sheet, row and column, and the text that is left."""

# With the words of every language that OJS speaks.
_YES = frozenset(
    "yes y true 1 x ✓ ✔ ☑ ja já jā oui sí si sì sim tak taip ano áno da да так igen evet kyllä ya "  # noqa: SIM905
    "ναι bai bəli có đúng tha él иа иә ооба այո כן بلی بله نعم हाँ होय ใช่ დიახ 是 はい 예 네 jah ha "
    "wahr vrai verdadero vero verdadeiro waar".split()
)
_NO = frozenset(
    "no n false 0 ✗ ☐ nein non não nie ne nē nee nei nej nem nu ei ez hayır không nr. nro núm. "  # noqa: SIM905
    "tidak yox οχι όχι жок жоқ не нет ні ոչ לא خیر لا नहीं नाही ไม่ არა いいえ 无 否 아니요 "
    "falsch faux falso onwaar".split()
) | {"chan eil", "tidak ada"}
_UNSAID = frozenset({"", "-", "–", "—", "n/a", "na", "none", "null", "nan"})
_POLICY = r"((ai|llms?|models?)( use)? )?"
_ALLOWED = re.compile(
    _POLICY + r"(allow(ed)?|permit(ted)?|permissive|declared|approved|granted|ok)"
)
_FORBIDDEN = re.compile(
    _POLICY + r"(not (allowed|permitted|declared)|forbidden|prohibited|banned|disallowed"
    r"|conservative|strict|no (ai|llms?)|denied)"
)
_ROUND = re.compile(r"(?:round ?)?0*([1-9]\d?)(?:[.,]0+|(?:st|nd|rd|th)(?: round)?)?")
_REVISION = re.compile(r"(?:r|rev\.? ?|revision ?)?(\d\d?)(?:[.,]0+)?|original")
_TIDY_ID = re.compile(r"\w[\w@.-]{0,99}(?<!\.0)(?<!\.00)", re.ASCII)
_FORMATTED_NUMBER = re.compile(r"(\d+|[1-9]\d{0,2}(?:[, ]\d{3})+)(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"[1-9](?:[.,](\d{1,15}))?E\+(\d\d?)", re.I)
_ERROR = re.compile(
    r"#(NAME\?|VALUE!|REF!|N/A|NV|DIV/0!|NULL!|NUM!|SPILL!|CALC!|ERROR!|WERT!|NOM\?|¿NOMBRE\?|#{4,})|Err:5\d\d"
)
_NO_VALUE = re.compile(r"[\W_]*|[(\[][^()\[\]]{1,12}[)\]]")
_TOTAL = re.compile(
    r"(overall - )?((grand |sub-?)?totals?|sum|summe|gesamt|count|average)\b(?![-_./ ]?\d+$|[-_./]\w)[^\n]{0,40}",
    re.I,
)
_LONGEST_IN_EXCEL = range(32_758, 32_768)  # it cuts a few short of its limit when it opens a csv
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_PROTECTED = re.compile(r"'(?=[=+\-@])|=\"(?=[^\"]*\"$)")


class Struck(str):
    """What is left of a cell without its struck-out text."""

    was: str

    def __new__(cls, left: str, was: str) -> "Struck":
        cell = super().__new__(cls, left.strip())
        cell.was = was
        return cell


def cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.value if type(cell) is CellError else str(cell)


def is_error(text: str) -> bool:
    return _ERROR.fullmatch(text) is not None


def is_spoilt(text: str) -> bool:
    """Excel cuts a long text, and takes one that starts with "-" or "=" for a faulty formula."""
    if len(text) < _LONGEST_IN_EXCEL.start // 2:
        return len(text) < 20 and is_error(text.strip())
    return len(text) in _LONGEST_IN_EXCEL or utf16_length(text) in _LONGEST_IN_EXCEL


def is_filler(row: Row) -> bool:
    """A row of totals, or one of dashes and units."""
    texts = (text for cell in row if (text := cell_text(cell).strip()))
    first = next(texts, "")
    if _NO_VALUE.fullmatch(first):
        return all(map(_NO_VALUE.fullmatch, texts))
    return bool(_TOTAL.fullmatch(first)) and all(
        text[0].isdecimal() or text[0] == "=" for text in texts
    )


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
    if is_error(text):
        return ""
    if number := _SCIENTIFIC.fullmatch(text):
        if len(number[1] or "") < int(number[2]):
            raise TellmarkError(
                f"{where} has the id “{text}”, from which a spreadsheet may have dropped digits; "
                "format that column as text and type it again."
            )
        text = format(Decimal(text.replace(",", ".")).normalize(), "f")
    if number := _FORMATTED_NUMBER.fullmatch(text):
        text = "".join(str(int(digit)) for digit in number[1] if digit.isdecimal())
    if len(text) > MAX_ID:
        raise too_long(f"An id in {where}", MAX_ID)
    return text


def is_yes(cell: object) -> bool:
    return _word(cell) in _YES


def is_no(cell: object) -> bool:
    return _word(cell) in _NO


def cell_permitted(cell: object, where: str, *, banning: bool) -> bool | None:
    """Never guessed: a wrong no can accuse someone who kept to the rules.

    `banning` says that the column asks whether a model was forbidden.
    """
    word = _word(cell)
    if word in _UNSAID and not is_error(cell_text(cell)):
        return None
    answer = re.sub(r"^(yes|no)( ?[,(:–].*| - .*)", r"\1", word)
    if answer in _YES or answer in _NO:
        return (answer in _YES) != banning
    if _ALLOWED.fullmatch(word) or _FORBIDDEN.fullmatch(word):
        return not _FORBIDDEN.fullmatch(word)
    word = word or cell_text(cell)
    raise TellmarkError(
        f"{where} says “{word[:40]}” about whether a language model was permitted; write yes or no."
    )


def cell_round(cell: object, where: str, *, counts_revisions: bool) -> int | None:
    """Revision 0 is round 1. In a round column "R1" could mean either, so it is refused."""
    word = _word(cell)
    if word in _UNSAID:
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
