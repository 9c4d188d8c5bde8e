"""Ids in file and folder names. Only whole, known patterns count: a wrong id is a wrong join."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from tellmark.model.names import NameKind, kind_of_name, resemble
from tellmark.text import clean_id, id_key

_YEAR = re.compile(r"199\d|20[0-3]\d")
_END = r"(?![^\W_]|[.,-]\d)"
_JOURNAL = re.compile(
    # Editorial Manager's JEEM-D-26-00040_R1, and ScholarOne's TCAD-2026-0117.R1
    r"(?P<id>[A-Z][A-Z0-9]*(?:-[A-Z]+){0,2}-(?:D-\d\d-\d{5}|(?:20)?\d\d-(?:\d\d-)?\d{4,5}))"
    r"(?:[._ -]?R(?P<revision>\d\d?)|(?P<first_revision>R))?" + _END
)
_CONFERENCE = re.compile(
    # HotCRP's conf2027-paper12, EasyChair's CONF_2026_paper_108, OpenReview's submission7
    r"(?P<venue>[^\W_][\w.-]*?[_-])??(?:paper|submission|manuscript)[ _-]?(?P<id>\d{1,6})"
    r"(?:[._-]R(?P<revision>\d\d?)(?=$|_reviewer$))?" + _END,
    re.I,
)
_OJS = re.compile(r"(?P<id>\d{1,7})-[^\d-][^-]*-\d+-\d+-\d+-20\d{6}$")
# OJS 3.3 as a reviewer downloads a file: acronym, submission, genre, file
_OJS_ASSIGNMENT = re.compile(r"[^\W_][\w+.-]*?-review-assignment-(?P<id>\d{1,7})-.+-\d+$")
_OJS_REVIEW = re.compile(r"submission_review_(?P<id>\d{1,7})-\d+")
_HOTCRP_REVIEW = re.compile(r"(?:[\w.-]+-)?(?:au)?review(?P<id>\d{1,6})[A-Z]{1,2}$")
_LEAD_IN = re.compile(
    r"(?:(?:peer|my|referee|reviewer)s?[ _-])?(?:review|report|comments|gutachten)[ _-]+"
    r"(?:(?:of|for|on|zu)[ _-]+#?|#|(?=[^\W\d])|(?=\d+(?:_| - | by )[^\W\d]|\d{4}))",
    re.I,
)
_NUMBER = re.compile(
    r"(?P<id>\d{1,6})(?=$|_(?!\d+[_-]\d)| - | by |[ -](?=review|referee|report))", re.I
)
_WORD_WITH_A_DIGIT = re.compile(r"(?<![^\s_(])[^\s_(),]*\d[^\s_(),]*(?: R\d\d?(?![^\s_(),]))?")
_COUNTER = re.compile(r"^\d\d?(?:_(?!_)| - )(?=.*(?<![A-Z])[A-Z]{2,12}(?:-[A-Z])?(?:-\d+){2,})")
"""As in "2_Ann Lee_JCE-26-041", where the id is the other number."""
_LONG_NUMBER = re.compile(rf"(?!(?:{_YEAR.pattern})\b)(\d{{4,6}})(?:$| (\D+)$)")
_SECOND_NUMBER = re.compile(r"(?:_| - )0*([1-9]\d{1,5})(?=$|[ _]|-\D)")
_SECOND_DOWNLOAD = re.compile(r" \(\d\d?\)$")
_ROUND_FOLDER = re.compile(r"round[ _-]?([1-9]\d?)", re.I)
_OUR_ROUND = re.compile(r"_review_round([1-9]\d?)(?![^\W_])")
_REVISION_FOLDER = re.compile(r"revision[ _-]?(\d\d?)", re.I)
_BEFORE_REVIEWER = re.compile(r"[ _-]by[ _-]|_+| - |[ -](?=review|referee|report)", re.I)
_FILLER = (
    r"(?:review(?:s|ed|ers?)?|referees?|reports?|comments?|annotat(?:ed|ions)|marked|returned|proof"
    r"|hi|final|copy|attachments?|manuscript|paper|gutachten|notes|form|signed|from|by|v\d+"
    r"|(?:round|copy|set)\d+|(?:to|for)[ _-](?:the[ _-])?(?:authors?|editors?)"
    r"|20\d\d[_.-]?[01]\d[_.-]?[0-3]\d)"
)
_NOT_A_PERSON = re.compile(rf"(?:{_FILLER}|r\d\d?|[\W\d_])*+", re.I)
_AROUND_A_PERSON = re.compile(
    rf"^(?:{_FILLER}[ _-]+|r\d\d? (?:- )?)+|(?:[ _-]+(?:{_FILLER}|\(\d+\))| r\d\d?)+$", re.I
)
_SAYS_WHAT_IT_IS = re.compile(
    r"\b(?:remark|point|change|edit|correction|suggestion|question|text|version|file|document"
    r"|material|figure|table|appendix|reference|checklist|letter|summary|feedback|analysis)s?\b",
    re.I,
)
_NUMBERED_PERSON = re.compile(
    r"(reviewer|referee)[ _-]?(\d+|(?-i:[A-Z]))|(?-i:Reviewer)_\w{4}", re.I
)


@dataclass(frozen=True)
class FoundId:
    id: str
    round: int | None
    written: str
    """The part of the name that the pattern covers, such as "conf2027-paper12"."""


@dataclass(frozen=True)
class DocumentIds:
    manuscript: str
    reviewer: str
    round: int | None = None
    other_ids: tuple[tuple[str, str], ...] = ()


def manuscript_in(name: str) -> FoundId | None:
    """The id at the start of a name that a submission system made. Revision R1 is round 2."""
    for pattern in (_JOURNAL, _OJS, _OJS_ASSIGNMENT, _CONFERENCE):
        if (match := pattern.match(name)) and not _may_be_a_year(match):
            return _found(match)
    return None


def ids_mentioned(labels: Iterable[str]) -> list[str]:
    """What could be an id in a mail's subject or the like. A bare number could be anything."""
    words = (word.strip(".:;[]") for each in labels for word in _WORD_WITH_A_DIGIT.findall(each))
    return [word for word in dict.fromkeys(words) if not word.isdecimal()]


def name_several_reviews(mail: str, attachments: Iterable[str]) -> bool:
    """Whether a mail's files are named for several manuscripts, or for several reviewers."""
    named = [_in_name(_COUNTER.sub("", clean_id(stem))) for stem in (mail, *attachments)]
    people = [name if _is_a_full_name(name) else "" for _, name in named]
    ids = {
        number
        for (found, _), person in zip(named, people, strict=True)
        # "1_comments" and "manuscript1" are only numbered.
        if found and len(number := id_key(found.id).lstrip("0")) > (not person)
    }
    return any(_are_of_one_series(*pair) for pair in combinations(ids, 2)) or not all(
        resemble(*pair) for pair in combinations({*people[1:]} - {""}, 2)
    )


def _is_a_full_name(name: str) -> bool:
    is_written_so = kind_of_name(name) is NameKind.FULL_NAME and name.istitle()
    return is_written_so and not _SAYS_WHAT_IT_IS.search(name)


def _are_of_one_series(one: str, other: str) -> bool:
    """Beside 12, neither the date 270104 nor the journal's JCE-2026-0012 is a second manuscript."""
    return one.isdecimal() == other.isdecimal() and abs(len(one) - len(other)) <= 2


def is_ojs_download(stem: str) -> bool:
    return _OJS_REVIEW.match(stem) is not None


def _found(match: re.Match[str]) -> FoundId:
    groups = match.groupdict()
    revision = groups.get("revision") or (1 if groups.get("first_revision") else None)
    return FoundId(match["id"], int(revision) + 1 if revision else None, match[0])


def _may_be_a_year(match: re.Match[str]) -> bool:
    """True of "paper_2027", but not where a system's whole pattern leaves no doubt."""
    if match.re in (_OJS, _OJS_ASSIGNMENT) or not _YEAR.fullmatch(match["id"]):
        return False
    venue_has_year = re.search(r"\d\d", match.groupdict().get("venue") or "")
    return not venue_has_year and match.string != f"submission{match['id']}"


def _id_in(name: str) -> FoundId | None:
    if review := _OJS_REVIEW.match(name) or _HOTCRP_REVIEW.match(name):
        return _found(review)
    number = _NUMBER.match(name)
    if number and not _may_be_a_year(number):
        return _found(number)
    return manuscript_in(name)


def document_ids(
    folders: tuple[str, ...], stem: str, surroundings: tuple[str, ...] = ()
) -> DocumentIds:
    """Whose review a document is. With no pattern, the manuscript is the stem.

    Of the `surroundings` above `folders` the last counts, and only if nothing else gives an id.
    """
    stem = _COUNTER.sub("", clean_id(stem))
    path = _without_dates([*map(clean_id, ("", *surroundings, *folders))])
    chosen, *names = path[len(surroundings) :]
    rounds = list(filter(None, map(_round_in, names)))
    rounds += map(int, _OUR_ROUND.findall(stem))
    round = rounds[-1] if rounds else None
    found, reviewer = _in_name(stem)
    if found and names[-1:] == [""] and _may_count_reviews(found, reviewer):
        # 2027/7/1.docx may be July's review of 1, or the first of 7.
        return DocumentIds("/".join((*folders, stem)), "", round, ())
    names = [name for name in names if name and not _round_in(name)]
    if found is None and not any(map(_whole_id, names)) and _whole_id(chosen):
        names.insert(0, chosen)
    for place in reversed(range(len(names))):
        if folder := _whole_id(names[place]):
            below = names[place + 1 :]
            if found is None or (
                _may_count_reviews(found, reviewer) and not below and not _same(found, folder)
            ):
                found, reviewer = folder, _person(stem)  # 12/1.docx is a review of 12, not of 1
            elif not _same(found, folder):
                found, reviewer = (found, reviewer) if below else (None, "")
                break
            round = folder.round or round
            reviewer = next(filter(None, [reviewer, *map(_person, below)]), "")
            break
    else:
        if found and "__" not in stem and _has_a_rival(found, stem):
            return DocumentIds(stem, "", round, ())
    if found is None:
        return DocumentIds(stem, "", round, _guesses(names, stem))
    pairs = dict.fromkeys([(found.id, reviewer), (found.written, reviewer), (stem, "")])
    others = [pair for pair in list(pairs)[1:] if not (pair[0].isdecimal() and pair[0] != found.id)]
    return DocumentIds(found.id, reviewer, found.round or round, tuple(others))


def _without_dates(folders: list[str]) -> list[str]:
    """With a blank for what may be the month and the day, as in 2027/12 and 2027/12/31."""
    kept = [*folders]
    for year in (at for at, folder in enumerate(folders) if _YEAR.fullmatch(folder)):
        for at, (folder, most) in enumerate(zip(folders[year + 1 :], (12, 31), strict=False)):
            if not (folder.isdecimal() and len(folder) <= 2 and int(folder) <= most):
                break
            kept[year + 1 + at] = ""
    return kept


def _may_count_reviews(found: FoundId, reviewer: str) -> bool:
    """As "87" and "2_ann" may, in a manuscript's folder. "13_ann" is rather a misfiled review."""
    return found.written.isdecimal() and (len(found.written.lstrip("0")) == 1 or not reviewer)


def _has_a_rival(found: FoundId, stem: str) -> bool:
    """In "12_13_ann" either number may be the manuscript. In "12_2_ann" the second only counts."""
    second = _SECOND_NUMBER.match(stem.partition(found.written)[2])
    if not (second and found.written.isdecimal()) or _YEAR.fullmatch(second[1]):
        return False
    number = found.id.lstrip("0")
    return second[1] != number and _are_of_one_series(number, second[1])


def _round_in(folder: str) -> int | None:
    if revision := _REVISION_FOLDER.fullmatch(folder):
        return int(revision[1]) + 1
    return int(match[1]) if (match := _ROUND_FOLDER.fullmatch(folder)) else None


def _whole_id(folder: str) -> FoundId | None:
    found = _id_in(folder)
    return found if found and found.written == folder else None


def _same(one: FoundId, other: FoundId) -> bool:
    return one.id.lstrip("0") == other.id.lstrip("0")


def _guesses(folders: list[str], stem: str) -> tuple[tuple[str, str], ...]:
    """An office's own kind of id, as in "MS-4_ann" or "MS-4/ann". Only a known one will count."""
    name = stem[lead.end() :] if (lead := _LEAD_IN.match(stem)) else stem
    name = _SECOND_DOWNLOAD.sub("", name)
    cuts = [
        (name[: gap.start()], _person(name[gap.end() :])) for gap in _BEFORE_REVIEWER.finditer(name)
    ]
    inside = [(folder, _person(stem)) for folder in reversed(folders)]
    within = [
        (word[0], _person(clean_id(f"{name[: word.start()]} {name[word.end() :]}").strip(" _-()")))
        for word in _WORD_WITH_A_DIGIT.finditer(name)
    ]
    guesses = [(name, ""), *reversed(cuts), *inside, *within]
    worded = tuple(
        each for each in guesses if each[0] not in ("", stem) and not each[0].isdecimal()
    )
    number = _LONG_NUMBER.match(name)
    return (*worded, (number[1], _person(number[2] or ""))) if number else worded


def _in_name(stem: str) -> tuple[FoundId | None, str]:
    manuscript, separator, reviewer = stem.partition("__")
    found = _id_in(manuscript)
    if separator and manuscript and (found is None or found.written != manuscript):
        return FoundId(manuscript, None, manuscript), reviewer
    if found is None and (lead := _LEAD_IN.match(stem)):
        return _in_name(stem[lead.end() :])
    if found is None and (inside := re.search(rf"(?<=[ _]){_JOURNAL.pattern}", stem)):
        return _found(inside), _person(stem[: inside.start()].strip(" _-"))
    if found is None or separator:
        return found, reviewer
    gap = _BEFORE_REVIEWER.match(stem, len(found.written))
    return found, _person(stem[gap.end() :]) if gap else ""


def _person(name: str) -> str:
    if _NOT_A_PERSON.fullmatch(name) and not _NUMBERED_PERSON.search(name):
        return ""
    numbered = _NUMBERED_PERSON.match(name)
    if (
        numbered
        and _NOT_A_PERSON.fullmatch(name, numbered.end())
        and not name[numbered.end() :][:1].isalpha()
    ):
        return numbered[0]
    return _AROUND_A_PERSON.sub("", name)
