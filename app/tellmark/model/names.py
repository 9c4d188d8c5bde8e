"""When two spellings are one person's name, and when they only might be."""

import re
import unicodedata
from difflib import SequenceMatcher
from enum import Enum, auto

from tellmark.text import clean_id

_ADDRESS = re.compile(r"[^\s<>(),;:\"]+@[^\s<>(),;:\"]+")
# Python does not count as letters the vowel signs of Hebrew, Arabic and the scripts of South Asia.
_WORD = re.compile(r"(?:[^\W\d_]|[\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0ecd])+|\d+")
_NOBODY = re.compile(r"anon(ymous)?\.?( reviewer| referee)?|unknown|n/?a|none|[-–—?]+", re.I)
_LABEL = re.compile(r"(?:(?:anonymous )?(?:reviewer|referee|rev|r)\W*)?\d{1,2}", re.I)
TITLES = frozenset(
    {"dr", "dra", "prof", "professor", "mr", "mrs", "ms", "mx", "miss", "sir", "dame", "assoc"}
    | {"associate", "asst", "assistant", "doctor", "ing", "med", "herr", "frau", "mme", "dott"}
)
_DEGREES = frozenset({"phd", "md", "msc", "mph", "dphil", "frcp", "frs", "rn"})
_DOTTED_DEGREE = re.compile(r"[\s,]+(?:ph\.\s?d|m\.d)\.?$")
_LETTERS_WITH_STROKES = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
FIRST_UNSPACED = "\u2e80"  # Chinese, Japanese and Korean names may be written with no space
_FIRST_WITH_VOWEL_SIGNS = "\u0900"
_ALIKE = 0.75


class NameKind(Enum):
    FULL_NAME = auto()
    ADDRESS = auto()
    HANDLE = auto()
    """One word: a user name or a system's id."""
    LABEL = auto()
    """Such as "Reviewer 2", which is another person on each manuscript."""


def kind_of_name(name: str) -> NameKind:
    if "@" in name:
        return NameKind.ADDRESS
    if _LABEL.fullmatch(name.replace("_", " ")):
        return NameKind.LABEL
    is_spaced = (" " in name or "," in name) and not any(map(str.isdecimal, name))
    return NameKind.FULL_NAME if is_spaced or name >= FIRST_UNSPACED else NameKind.HANDLE


def names_nobody(text: str) -> bool:
    """True of what a file puts where it does not know the reviewer."""
    return _NOBODY.fullmatch(text) is not None


def names_in(text: str) -> tuple[str, ...]:
    """ "Ann Lee <ann@x.org>" gives the name and the address; any other text gives itself."""
    address = _ADDRESS.search(text) if "@" in text else None
    if address is None or address[0] == text:
        return (text,) if text else ()
    name = clean_id(text.replace(address[0], " ").replace("mailto:", "").strip(" <>(),;\"'"))
    return (name, address[0]) if name else (address[0],)


def spoken_order(name: str) -> list[str]:
    """The words of a name, given names first and without titles: "Lee, Dr Ann" is ann, lee."""
    first, _, rest = name.partition(" ")
    if (
        len(first) > 1
        and first.isupper()
        and first.isalpha()
        and "," not in rest
        and not rest.isupper()
    ):
        name = name if first.casefold() in TITLES else f"{first}, {rest}"  # "LEE Ann"
    name = _DOTTED_DEGREE.sub("", re.sub("['’]", "", name.casefold()))
    pieces = [_WORD.findall(piece) for piece in name.split(",")]
    pieces = [piece for piece in pieces if not _DEGREES.issuperset(piece)] or pieces
    while len(pieces) > 1 and len(pieces[0]) > 1 and pieces[0][0] in TITLES:  # "Dr Lee, Ann"
        del pieces[0][0]
    while len(pieces) > 1 and len(pieces[-1]) > 1 and pieces[-1][-1] in _DEGREES:  # "Lee, Ann PhD"
        del pieces[-1][-1]
    words = [word for piece in (*pieces[1:], pieces[0]) for word in piece]
    while len(words) > 2 and words[0] in TITLES:  # "Mr Smith" is not "Mrs Smith"
        del words[0]
    while len(words) > 2 and words[-1] in _DEGREES:
        del words[-1]
    return words


def name_key(name: str) -> str:
    """The same for spellings that differ in order, titles, letter case, accents or punctuation."""
    if "@" in name:
        return name.casefold()
    words = list(map(_without_accents, spoken_order(name)))
    if any(map(str.isdecimal, words)):
        return " ".join(words)
    if words and min(words) >= FIRST_UNSPACED:
        return "".join(words)
    return " ".join(sorted(words)) or name.casefold()


def _without_accents(word: str) -> str:
    if word.isascii() or _FIRST_WITH_VOWEL_SIGNS <= word < "\u1e00" or word >= FIRST_UNSPACED:
        return word
    apart = unicodedata.normalize("NFKD", word.translate(_LETTERS_WITH_STROKES))
    return "".join(char for char in apart if not unicodedata.combining(char))


def can_be_compared(one: str, other: str) -> bool:
    """A name says nothing of whose an address is, and neither does one in another script."""
    kind = kind_of_name(one)
    same_kind = kind is kind_of_name(other) and kind is not NameKind.LABEL
    return same_kind and _is_latin(one) == _is_latin(other)


def _is_latin(name: str) -> bool:
    return any(char.isalpha() for char in _ascii_only(name))


def _ascii_only(text: str) -> str:
    """What a wrongly guessed encoding leaves intact."""
    return text.encode("ascii", "ignore").decode()


def resemble(one: str, other: str) -> bool:
    """Whether they could be one person's, given initials, slips of the pen and garbled accents."""
    one, other = one.partition("@")[0], other.partition("@")[0]
    bare = name_key(_ascii_only(one))
    if len(bare) > 2 and bare == name_key(_ascii_only(other)):
        return True
    words = (
        [_without_accents(word) for word in spoken_order(name) if word not in TITLES]
        for name in (one, other)
    )
    shorter, longer = sorted(words, key=len)
    return any(len(word) > 1 for word in shorter) and all(
        any(_words_resemble(word, each) for each in longer) for word in shorter
    )


def _words_resemble(one: str, other: str) -> bool:
    if one.isdecimal() or other.isdecimal():
        return one == other
    is_short_form = one.startswith(other) or other.startswith(one)
    return is_short_form or SequenceMatcher(None, one, other).ratio() >= _ALIKE


def share_a_surname(one: str, other: str) -> bool:
    """True of "Bob Lee" and "Robert Lee"."""
    surnames = {_without_accents("".join(spoken_order(name)[-1:])) for name in (one, other)}
    return len(surnames) == 1 and kind_of_name(one) is kind_of_name(other) is NameKind.FULL_NAME
