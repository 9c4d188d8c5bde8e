"""Finds people's names in free text: notes, file names and other people's reviews."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from tellmark.model.names import (
    FIRST_UNSPACED,
    TITLES,
    NameKind,
    kind_of_name,
    name_key,
    spoken_order,
)
from tellmark.schemes.base import shipped_list
from tellmark.store.campaign import Campaign
from tellmark.store.people import read_people

_WORD = re.compile(r"[^\W_]+")
_SPACED_LETTER = f"[^\\W_{FIRST_UNSPACED}-\U0010ffff]"
_GAP = r"[\W_]{0,3}"
_TITLES = "|".join(sorted(TITLES))
_SHORTEST = 3
_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f])+"
_SURNAME = re.compile(rf"{_LETTERS}(?:(?:-|['’](?![sS]\b)){_LETTERS})*")
_REST_OF_CITATION = re.compile(
    rf",? et\.? al\b|(?: (?:and|&) {_SURNAME.pattern})?(?:,? [(\[]?|\()(?:19|20)\d\d[a-z]?(?![\w/-])"
)
_REST_OF_FILE_NAME = re.compile(r"[_/\\]|[^\s,;]*\.\w")
# Surnames too, but "He denied it" must not come to say that another reviewer did.
_OPENING_WORDS = frozenset({"He", "She", "Her", "You", "An", "So", "No", "To", "Do", "On", "In"})
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
ERASED = "[erased]"
ANOTHER_REVIEWER = "[another reviewer]"


def words(name: str) -> list[str]:
    return _WORD.findall(name)


def is_telling(name: str) -> bool:
    """An id such as "2" or "R1" says nothing of who is meant when it stands in a text."""
    letters = [char for char in name if char.isalpha()]
    return len(letters) >= (2 if name >= FIRST_UNSPACED else _SHORTEST)


def is_surname(name: str) -> bool:
    """One such word, "Long" or "Brown", is prose or a citation far more often than it is a reviewer."""
    return name.isalpha() and name.casefold() in _census()


@cache
def _census() -> frozenset[str]:
    return frozenset(map(str.casefold, shipped_list("surnames.txt")))


def _spellings(word: str) -> set[str]:
    """As typed, as folded, with accents as a Mac's file names have them, and without any."""
    if word.isascii():
        return {word, *_with_umlauts(word)}
    apart = unicodedata.normalize("NFD", word)
    bare = "".join(char for char in apart if not unicodedata.combining(char))
    return {word, word.casefold(), apart, bare, bare.casefold(), _spelt_out(word)}


def _spelt_out(word: str) -> str:
    """ "Müller" is "mueller"."""
    return unicodedata.normalize("NFC", word.casefold()).translate(_SPELT_OUT)


def _with_umlauts(word: str) -> set[str]:
    """ "Mueller" may be "müller"."""
    folded = word.casefold()
    dotted = folded.replace("ae", "ä").replace("oe", "ö").replace("ue", "ü")
    return {dotted, unicodedata.normalize("NFD", dotted)} - {folded}


def _has_surname(name: str) -> bool:
    first, *rest = words(name)
    return " " in name and bool(rest) and first.isalpha() and is_telling(rest[-1])


def _pattern(name: str) -> str:
    parts = [f"(?:{'|'.join(map(re.escape, sorted(_spellings(word))))})" for word in words(name)]
    forms = [_GAP.join(parts)]
    if _has_surname(name):
        forms.append(_GAP.join([rf"{parts[-1]}(?!\. )", *parts[:-1]]))
        initial = re.escape(words(name)[0][0])
        forms.append(rf"(?:(?:{_TITLES})\.? |{initial}\. ?){parts[-1]}(?! et al)")
    pattern = f"(?:{'|'.join(forms)})"
    if name >= FIRST_UNSPACED:
        return pattern
    return f"(?<!{_SPACED_LETTER}){pattern}(?!{_SPACED_LETTER})"


def _clues(name: str) -> list[set[str]]:
    """Each way of writing the name holds, once folded, a member of each of these sets."""
    needed = words(name)[-1:] if _has_surname(name) else words(name)
    return [{spelling.casefold() for spelling in _spellings(word)} for word in needed]


def _may_hold(folded: str, clues: list[set[str]]) -> bool:
    """Far quicker than the pattern. Generators would take longer than the search itself."""
    for either in clues:
        for clue in either:
            if clue in folded:
                break
        else:
            return False
    return True


def _is_prose(match: re.Match[str]) -> bool:
    """As in "it took too long", though someone is called Long. In a file's name it is the person."""
    text, (start, end) = match.string, match.span()
    in_a_sentence = text[start - 1 : start] == " " and not _REST_OF_FILE_NAME.match(text, end)
    return in_a_sentence and match[0].islower() and is_surname(match[0])


class Mentions:
    """Matches whole names in any letter case: "Ann Lee", "lee_ann", "Dr Lee", "A. Lee"."""

    def __init__(self, names: Iterable[str], spared: Iterable[str] = ()) -> None:
        """`spared` are names to leave whole, though they hold one of `names`."""
        sought = set(filter(is_telling, names))
        self._clues = [_clues(name) for name in sought]
        self._names = sorted(sought.union(filter(is_telling, spared)), key=lambda n: (-len(n), n))
        self._sought = sought
        self._pattern = re.compile("|".join(f"({_pattern(name)})" for name in self._names), re.I)

    def replace(self, text: str, stand_in: str) -> str:
        folded = text.casefold()
        for clues in self._clues:
            if _may_hold(folded, clues):
                break
        else:
            return text

        def replacement(match: re.Match[str]) -> str:
            is_sought = self._names[(match.lastindex or 0) - 1] in self._sought
            return stand_in if is_sought and not _is_prose(match) else match[0]

        return self._pattern.sub(replacement, text)

    def are_in(self, text: str) -> bool:
        return self.replace(text, "") != text


class Surnames:
    """Matches a capitalised surname that stands alone, as in a note, unless it is cited."""

    def __init__(self, names: Iterable[str], spared: Iterable[str] = ()) -> None:
        """Of the full names among `names`. No word of the `spared` names is matched."""
        self._keys = name_words(names, surnames_only=True) - name_words(spared)

    def replace(self, text: str, stand_in: str) -> str:
        return replace_each(text, standing_alone(text, self._keys), stand_in)


def name_words(names: Iterable[str], *, surnames_only: bool = False) -> set[str]:
    """Their keys. A surname may have two words, so only the first given name is passed over."""
    if surnames_only:
        names = (name for name in names if kind_of_name(name) is NameKind.FULL_NAME)
    each = (word for name in names for word in spoken_order(name)[surnames_only:])
    return word_keys(word for word in each if len(word) > 1)


def word_keys(of_names: Iterable[str]) -> set[str]:
    """An umlaut gives two: one without its dots, and one spelt out."""
    return {name_key(each) for word in of_names for each in (word, _spelt_out(word))}


def standing_alone(text: str, keys: Collection[str]) -> Iterator[re.Match[str]]:
    """Where one of these words of a name stands with a capital, and is not cited."""
    for match in _SURNAME.finditer(text):
        pieces = unicodedata.normalize("NFC", match[0]).split("-")
        if any(p != p.lower() and any(key in keys for key in word_keys([p])) for p in pieces):
            is_prose = match[0] in _OPENING_WORDS and opens_sentence(match)
            if not is_prose and not _REST_OF_CITATION.match(text, match.end()):
                yield match


def opens_sentence(match: re.Match[str]) -> bool:
    return match.string[: match.start()].rstrip(' "“(')[-1:] in ".!?:\n"


def replace_each(text: str, matches: Iterable[re.Match[str]], stand_in: str) -> str:
    for match in reversed(list(matches)):
        text = text[: match.start()] + stand_in + text[match.end() :]
    return text


def other_surnames(campaign: Campaign, own: Collection[int | None]) -> Surnames:
    """To be hidden in notes too, before these people are shown them."""
    people = read_people(campaign).values()
    return Surnames(
        (name for person in people for name in person.names),
        (name for person in people if person.id in own for name in person.names),
    )


def other_reviewers(
    campaign: Campaign, own: Collection[int | None], texts: Iterable[str]
) -> Mentions:
    """The names, other than these people's, that must be hidden before they are shown these texts."""
    people, folded = read_people(campaign).values(), "\n".join(texts).casefold()
    spared = [name for person in people if person.id in own for name in person.names]
    others = (
        name
        for person in people
        for name in person.names
        if name not in spared and is_telling(name) and _may_hold(folded, _clues(name))
    )
    return Mentions(others, spared)
