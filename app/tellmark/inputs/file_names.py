"""Ids in file and folder names. Only whole, known patterns count: a wrong id is a wrong join."""

import re
from dataclasses import dataclass

from tellmark.text import clean_id

_YEAR = re.compile(r"199\d|20[0-3]\d")
_END = r"(?![^\W_]|[.,-]\d)"
_JOURNAL = re.compile(
    # Editorial Manager's JEEM-D-26-00040_R1, and ScholarOne's TCAD-2026-0117.R1
    r"(?P<id>[A-Z][A-Z0-9]*(?:-[A-Z]+){0,2}-(?:D-\d\d-\d{5}|(?:20)?\d\d-(?:\d\d-)?\d{4,5}))"
    r"(?:[._ -]?R(?P<revision>\d\d?))?" + _END
)
_CONFERENCE = re.compile(
    # HotCRP's conf2027-paper12, EasyChair's CONF_2026_paper_108, OpenReview's submission7
    r"(?P<venue>[^\W_][\w.-]*?[_-])??(?:paper|submission|manuscript)[ _-]?(?P<id>\d{1,6})"
    r"(?:[._-]R(?P<revision>\d\d?)(?=$|_reviewer$))?" + _END,
    re.I,
)
_OJS = re.compile(r"(?P<id>\d{1,7})-[^\d-][^-]*-\d+-\d+-\d+-20\d{6}$")
_NUMBER = re.compile(r"(?P<id>\d{1,6})(?=$|_(?!\d+[_-]\d)| - )")
_ROUND_FOLDER = re.compile(r"round[ _-]?([1-9]\d?)", re.I)
_BEFORE_REVIEWER = re.compile(r"_+| - |-(?=reviewer)", re.I)
_NOT_A_PERSON = re.compile(
    r"(?:review(?:s|ed|er)?|referee|report|comments?|annotated|marked|returned|proof|hi|final"
    r"|copy|attachment|v\d+|[\W\d_])*+",
    re.I,
)
_NUMBERED_PERSON = re.compile(r"(reviewer|referee)[ _-]?\d+", re.I)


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
    for pattern in (_JOURNAL, _OJS, _CONFERENCE):
        if (match := pattern.match(name)) and not _may_be_a_year(match):
            revision = match.groupdict().get("revision")
            return FoundId(match["id"], int(revision) + 1 if revision else None, match[0])
    return None


def _may_be_a_year(match: re.Match[str]) -> bool:
    """True of "paper_2027", but not where a system's whole pattern leaves no doubt."""
    if match.re is _OJS or not _YEAR.fullmatch(match["id"]):
        return False
    venue_has_year = re.search(r"\d\d", match.groupdict().get("venue") or "")
    return not venue_has_year and match.string != f"submission{match['id']}"


def _id_in(name: str) -> FoundId | None:
    number = _NUMBER.match(name)
    if number and not _may_be_a_year(number):
        return FoundId(number[0], None, number[0])
    return manuscript_in(name)


def document_ids(folders: tuple[str, ...], stem: str) -> DocumentIds:
    """Whose review a document is. With no pattern, the manuscript is the stem."""
    stem, names = clean_id(stem), [clean_id(folder) for folder in folders]
    rounds = [int(match[1]) for match in map(_ROUND_FOLDER.fullmatch, names) if match]
    round = rounds[-1] if rounds else None
    names = [name for name in names if not _ROUND_FOLDER.fullmatch(name)]
    found, reviewer = _in_name(stem)
    folder = _id_in(names[-1]) if names else None
    if folder and folder.written == names[-1]:
        if found is None or found.written.isdecimal():  # 12/1.docx is a review of 12, not of 1
            found, reviewer = folder, reviewer if found and found.id == folder.id else _person(stem)
        elif found.id != folder.id:
            found, reviewer = None, ""
    if found is None:
        return DocumentIds(stem, "", round)
    pairs = dict.fromkeys([(found.id, reviewer), (found.written, reviewer), (stem, "")])
    others = [pair for pair in list(pairs)[1:] if not (pair[0].isdecimal() and pair[0] != found.id)]
    return DocumentIds(found.id, reviewer, found.round or round, tuple(others))


def _in_name(stem: str) -> tuple[FoundId | None, str]:
    manuscript, separator, reviewer = stem.partition("__")
    found = _id_in(manuscript)
    if separator and manuscript and (found is None or found.written != manuscript):
        return FoundId(manuscript, None, manuscript), reviewer
    if found is None or separator:
        return found, reviewer
    gap = _BEFORE_REVIEWER.match(stem, len(found.written))
    return found, _person(stem[gap.end() :]) if gap else ""


def _person(name: str) -> str:
    return "" if _NOT_A_PERSON.fullmatch(name) and not _NUMBERED_PERSON.fullmatch(name) else name
