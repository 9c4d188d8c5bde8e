"""What people and submission systems call their columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

_LONGEST_HEADER = 1000


def key(header: str) -> str:
    """A header as it is compared: "Paper_ID", "paperId" and "paper id:" are all "paperid"."""
    letters = unicodedata.normalize("NFKD", header[:_LONGEST_HEADER].casefold())
    return "".join(char for char in letters if char.isalnum() or char == "#")


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


def _combined(nouns: str, endings: str) -> tuple[str, ...]:
    return tuple(noun + end for end in endings.split(",") for noun in nouns.split())


_PAPERS = "manuscript submission paper ms article proposal"
# Each list runs from the surest name to the least sure.
MANUSCRIPT = (
    *_combined(_PAPERS, "id,number,no,nr,num,#,ref,reference,code,"),
    *_combined("manuskript manuscrit manuscrito", "id,nummer,nr,"),
    *_names("forum pid filename file"),
)
VAGUE_MANUSCRIPT = _names("id number reference ref")
TITLE = (*_combined(_PAPERS, "title"), *_names("title titel titre titulo"))
REVISION = _names("revision revisionnumber revisionno")
ROUND = (*_names("round reviewround roundnumber roundno runde ronda"), *REVISION)
VAGUE_PERMISSION = _names("permitted allowed policy permission")
WATERMARK = _names("watermark mark key phrase")
KEYWORDS = (*_combined("keyword authorkeyword keyphrase term technicalterm", "s,"), "topics")


class Aspect(Enum):
    """What a column says of a person, by the pattern of the words for it."""

    PERSON = ""
    ID = "(?:profile|user|person)?id"
    ADDRESS = "(?:primary|contact)?(?:e?mail)(?:address)?(?:e?s)?|correo|courriel"
    USER = "username|login"
    NAME = "(?:full|display)?names?"
    GIVEN = "(?:first|given|fore)names?|vorname|prenom|first"
    FAMILY = "(?:last|family|sur)name|nachname|apellidos?|last"
    STATUS = "(?:invitation|review|assignment)?(?:status|state)|invitationresponse"
    PERMISSION = "(?!)"  # `is_permission` knows its many wordings


class PersonColumn(NamedTuple):
    aspect: Aspect
    seat: str = ""
    """ "2" for the second reviewer of a row."""
    plural: bool = False


HALVES_OF_A_NAME = (PersonColumn(Aspect.GIVEN), PersonColumn(Aspect.FAMILY))
_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5"}
_ASPECT = "|".join(aspect.value for aspect in Aspect if aspect.value)
_REVIEWER_NOUN = (
    "reviewer|referee|assessor|evaluator|gutachter(?:in)?|relecteur|revisora?|evaluadora?"
)
_REVIEWER = re.compile(
    rf"(?:(?P<before>{_ASPECT})(?:of(?:the)?)?)??"
    rf"(?P<rank>{'|'.join(_ORDINALS)}|\d(?:st|nd|rd|th)|primary|secondary|lead|external|internal"
    r"|additional|extra|other|statistical|co)?(?:assigned|invited|peer)?"
    rf"(?:{_REVIEWER_NOUN}|pcmember|member(?=name)|(?:rev|ref|r)(?=#?\d))(?P<plural>s)??"
    rf"(?:(?:#|no|number)?(?P<number>\d\d?|[a-d]|one|two|three)s??)??"
    rf"(?:assigned|invited)?(?P<after>{_ASPECT})?(?P<last>\d\d?)?"
)
_BARE = re.compile(rf"(?:your)?(?P<aspect>{_ASPECT})(?P<number>\d\d?)?")
_OTHER_PERSON = re.compile(
    r"(?!comment|remark|question|suggestion|confidential|note|feedback|message)"
    r"(\w{0,15}(author|editor|chair|submitter|shepherd|handler|autor|auteur)s?|ae|eic|contact)"
    rf"\d?({_ASPECT})?"
)
_MODEL = "(?:gen(?:erative)?)?ai|llms?|(?:large)?(?:language)?models?|chatgpt|ki|ia"
_LEAVE = (
    "permitted|permission|permit|allowed|allow|policy|declared|declaration|disclosed|approved"
    "|authori[sz]ed|may|can|ok|consent|exempt|erlaubt|permitid[oa]|autorisee?"
)
_BAN = "prohibited|forbidden|banned|disallowed|not(?:allowed|permitted)"
_FILLER = "reviewers?|referees?|is|was|to|for|of|an?|the|use[ds]?|usage"
_FILLER += "|tools?|assistance|granted|given|yn|yesno|nutzung"
_PERMISSION = re.compile(rf"(?:{_MODEL}|{_LEAVE}|{_BAN}|{_FILLER}){{1,9}}")
_OF_MODELS = re.compile(
    r"\b(a\.?i|gen ?ai|llms?|(chat ?)?gpt|models?|artificial intelligence|ki|ia)\b"
)
_READERS = r"(?:to|for)(?:the)?(?:authors?|editors?|editorialoffice|pc|chairs?|committee|ae)\w*"
_REVIEW_TEXT = re.compile(
    r"(full|peer|main|written|reviewers?|referees?)?(review|report|feedback|evaluation|assessment)"
    r"(s|text|body|content|comments?|summary)?|text|body|content|gutachten"
    r"|(reviewers?|referees?)?(confidential|general|detailed|specific|major|minor|additional"
    r"|further|overall|other|public|private|blind)?"
    r"(comments?|remarks|issues|concerns|points)((to|for|on)\w+)?"
    r"|(paper|review)?summary(of\w+)?|strengths?(\w*weaknesses)?|weakness(es)?|limitations"
    rf"|(questions|suggestions)((to|for)\w+)?|(\w*(notes?|report|message|feedback))?{_READERS}"
)
_SOMEONE_ELSES = re.compile(
    r"^(corresponding|handling|associate|managing|section|area)?(authors?|editor(ial)?|chair|ae|eic"
    r"|office|staff|admin|internal)s?(comment|note|respon|repl|feedback|remark|summar|decision"
    r"|recommend|report|assess|rebuttal)|^rebuttal(text|letter)?$|metareview|^(final)?decision(text)?$"
    r"|(decision|cover|response|outcome|rejection|acceptance)(letter|e?mail)|^letter(to\w*authors?)?$"
    r"|^(response|reply)(tothe|to)?(review(er)?s?|referees?)?$|^keywords?$|affiliation"
    r"|(all|combined|consolidated|other|previous)(review(er)?s|reports)|interests$"
    r"|^(paper|manuscript|submission|article|review)?(title|abstract|authors?)$"
)
_KNOWN = [
    frozenset(names)
    for names in (MANUSCRIPT + VAGUE_MANUSCRIPT, ROUND, WATERMARK, KEYWORDS, ("title", "orcidid"))
]


def find(keys: Sequence[str], names: Iterable[str]) -> int | None:
    """The column that has the first of `names` that any column has."""
    return next((keys.index(name) for name in names if name in keys), None)


def _aspect(words: str) -> Aspect:
    return next(aspect for aspect in Aspect if re.fullmatch(aspect.value, words))


def reviewer_column(name: str) -> PersonColumn | None:
    """For "Reviewer", "Referee 2 e-mail", "Name of second reviewer" and the like."""
    if name in ("assignedto", "reviewedby"):
        return PersonColumn(Aspect.PERSON)
    if name == "profileid":
        return PersonColumn(Aspect.ID)
    match = _REVIEWER.fullmatch(name)
    if match is None:
        return None
    rank = match["rank"] or ""
    rank = rank[0] if rank[:1].isdecimal() else _ORDINALS.get(rank, rank)
    seat = rank + (match["number"] or match["last"] or "")
    words = match["after"] or match["before"] or ""
    plural = words.endswith(("names", "mails")) or bool(match["plural"] and not words)
    return PersonColumn(_aspect(words), seat, plural)


def bare_column(name: str) -> PersonColumn | None:
    """For "Email", "Your name" and "Last name 2", which do not say whose they are."""
    match = _BARE.fullmatch(name)
    return match and PersonColumn(_aspect(match["aspect"]), match["number"] or "")


def names_another_person(name: str) -> bool:
    return _OTHER_PERSON.fullmatch(name) is not None and not is_review_text(name)


def is_permission(name: str) -> bool:
    """For "Permitted to use AI", and also for "AI prohibited"."""
    about_leave = _PERMISSION.fullmatch(name) and re.search(f"{_LEAVE}|{_BAN}", name)
    return name in VAGUE_PERMISSION or bool(about_leave and re.search(_MODEL, name))


def seat_of_permission(name: str) -> str | None:
    """ "2" for "Reviewer 2 may use AI"; blank if it names nobody; None if it is no permission."""
    return "".join(re.findall(r"\d", name)) if is_permission(re.sub(r"\d", "", name)) else None


def is_prohibition(name: str) -> bool:
    return re.search(_BAN, name) is not None


def names_a_model(header: str) -> bool:
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", header)
    in_one_word = re.search(rf"^(?:{_MODEL})(?:use|{_LEAVE})|use(?:{_MODEL})$", key(header))
    return bool(in_one_word or _OF_MODELS.search(words.casefold()))


def may_hold_permission(header: str) -> bool:
    return names_a_model(header) or re.search("permi[ts]|allowed|policy", key(header)) is not None


def may_hold_reviewers(name: str) -> bool:
    about_them = re.search(r"number|no$|#$|date|count|score|rating|expertise|country|instit", name)
    hint = re.search(f"{_REVIEWER_NOUN}|assign|reviewedby|mail|your(full)?name|^name$", name)
    return bool(hint and not about_them and not names_another_person(name))


def is_review_text(name: str) -> bool:
    return _REVIEW_TEXT.fullmatch(name) is not None


def is_someone_elses(name: str) -> bool:
    """Prose that the reviewer did not write, and must not answer for."""
    return _SOMEONE_ELSES.search(name) is not None


def familiarity(cells: Iterable[object]) -> int:
    """How many kinds of known column a row names. A header names the most."""
    texts = [cell for cell in cells if isinstance(cell, str) and len(cell) < 80]
    if any(re.fullmatch(r"\S+@\S+", text) for text in texts):
        return 0
    keys = set(map(key, texts))
    tests = (is_review_text, is_permission, lambda name: reviewer_column(name) or bare_column(name))
    return sum(not keys.isdisjoint(names) for names in _KNOWN) + sum(
        any(map(test, keys)) for test in tests
    )
