"""What a file's name says: which paper it is of, and what part of it."""

import re
from typing import NamedTuple

from tellmark.inputs.file_names import manuscript_in
from tellmark.inputs.manuscripts import is_document
from tellmark.model.submissions import Role, SubmissionFile, split_revision
from tellmark.text import clean_id

PICTURES = frozenset((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".bmp", ".svg", ".eps"))

_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_VERSION = (
    r"(?:final|clean|revised|revision|rev|new|updated|corrected|submitted|submission|draft|copy|signed"
    r"|(?:un|non )?(?:blind(?:ed)?|anon(?:ym(?:ous|i[sz]ed))?)|files?|documents?|docx?|pdf|text"
    r"|without authors?(?: details| names)?|for (?:peer )?review|(?:v|version|r) \d+)"
)
_NUMBERS = r"(?: (?:\d+|[a-z]|and|ii|iii|iv))*"
_EXTRA = r"(?:supp(?:l|lement(?:ary|al|s)?)?|supporting|additional|extended|online)"
_MATTER = (
    r"(?:materials?|mat|information|info|data(?:sets?)?|files?|methods?|results|notes?|text"
    r"|appendix|appendices|resources?|tables?|fig(?:ure)?s?|movies?|videos?)"
)
# For each role: phrases that tell wherever they stand, then words that also occur in titles.
_PHRASES = {
    Role.NOT_FOR_REVIEWERS: (
        r"cover(?:ing)? ?(?:letter|note|page|sheet)|title ?(?:page|sheet)"
        r"|(?:letter|note)s? (?:to|for) (?:the )?editors?|submission letter"
        r"|authors? (?:details|info(?:rmation)?|bio\w*|list|agreement|statement|contributions?|photo)"
        r"|(?:conflicts?|declarations?) of (?:competing )?interests?|competing interests?"
        r"|(?:suggested|opposed|recommended) (?:reviewers|referees)|reviewer suggestions"
        r"|copyright (?:form|transfer|agreement)|(?:un|non ?|not )(?:blind(?:ed)?|anonym\w+)"
        r"|not (?:for|to be sent to) (?:the |peer )?(?:review\w*|referees?)"
        r"|(?:for (?:the )?)?editors? only|do not (?:send|share|forward)|decision letter"
        r"|(?:ethic(?:s|al)(?: committee)?|irb|iacuc) (?:approval|clearance)|permissions? (?:letter|form)"
        r"|i ?thenticate|turnitin|(?:similarity|plagiarism) (?:report|check)|orcid|proof of payment"
        r"|for (?:the )?editor(?:s|ial office)?$|with authors?(?: names?)?$|with affiliations?"
        r"|carta de presentaci\w+|lettre d accompagnement|anschreiben|titelseite|page de titre",
        r"cover|letter|title|coi|disclosures?|declarations?|icmje|copyright|licen[cs]e|invoice"
        r"|acknowledge?ments?|funding|biograph(?:y|ies)|cv|consent(?: form)?|signatures?|authors"
        r"|(?<= )confidential|headshots?|passport|receipts?|certificates?|waiver|payment",
    ),
    Role.SUPPLEMENT: (
        rf"{_EXTRA} ?{_MATTER}|(?:response|reply|answer)s? to (?:the )?(?:review\w*|referees?)"
        r"|response letter|rebuttal letter|(?:fig(?:ure)?|table|movie|video|data) s \d+"
        r"|s \d+ (?:fig(?:ure)?|table|file|text|appendix|data)|track(?:ed)? ?changes",
        r"supp(?:l|lement(?:ary|al|s)?)?|si|esm|appendix|appendices|annex|tables?|rebuttal"
        r"|response|highlights|checklist|tracked|marked up",
    ),
    Role.FIGURE: (
        r"graphical abstract|fig(?:ure)? (?:legends?|captions?)",
        r"fig(?:ure)?s?|plates?|schemes?|artwork",
    ),
    Role.MAIN: (
        r"main (?:text|document|manuscript|file|body|paper|article)|article text|full ?text",
        r"manuscripts?|manuscri(?:to|t)|manuskript|main|ms|papers?|article",
    ),
}
_TELLING = {
    role: re.compile(rf"\b(?:{phrases})\b(?! (?:in|among) \w+ \w+)")
    for role, (phrases, _) in _PHRASES.items()
}
_PLAIN = {
    role: re.compile(
        rf"\b(?:{words}){'' if role is Role.MAIN else _NUMBERS}(?: {_VERSION})*$"
        + ("" if role is Role.MAIN else rf"|^(?:{words}) \d+\b")
    )
    for role, (_, words) in _PHRASES.items()
}
# "Manuscript with figures" is no figure, and "Manuscript without title page" no title page.
_CONTENTS = re.compile(
    r" (?:without|no|excluding) .*| (?:with|and|including|incl|plus) (?:fig|table|supp|append).*"
)
_A_VERSION = re.compile(r"track|marked up|confidential|^with (?:author|affil)")
"""Such a file may be the whole text again, which must not go out unmarked beside its copy."""
_ORDINARY = re.compile(
    r"tables|figures|plates|schemes?|response|funding|licen[cs]e|authors|consent|waiver|payment"
    r"|passport|receipts?|certificates?|orcid|turnitin|nonblind(?:ed)?|for (?:the )?editors?"
    r"|ethic\w+ approval|decision letter|(?:similarity|plagiarism) check"
)
"""Among other words, these may be part of a paper's title."""
_ONLY_VERSION = re.compile(rf"(?:{_VERSION} ?)*")
_YEAR = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d|199\d|20[0-3]\d")
_OFFICE_ID = re.compile(r"(?:[A-Z]{1,12}[-_ ]?)*?(?P<number>\d+)|[A-Z]{2,12}(?:[-_]\d+){2,}")


class Naming(NamedTuple):
    paper: str
    """What is left for the paper: "paper1" of "paper1-supplementary", and nothing of "Figure 2"."""
    role: Role | None
    certain: bool = True
    """Otherwise the role holds only beside a main text: "bees_tracked" may be all that was sent."""


def naming(name: str) -> Naming:
    name = clean_id(name)
    if is_an_id(name) and re.search(r"\d{4}", name):  # of a journal that is called SI or FIG
        return Naming(name, None)
    spaced = _CAMEL.sub(" ", name)
    found = list(_WORD.finditer(spaced))
    words = _CONTENTS.sub("", " ".join(word[0].lower() for word in found))
    for patterns in (_TELLING, _PLAIN):
        for role, pattern in patterns.items():
            match = pattern.search(words)
            if match is None:
                continue
            before = words[: match.start()]
            paper = "" if _ONLY_VERSION.fullmatch(before) else _first_words(name, before)
            # "The water table" is a title; "12-table" and "Smith_table2" are tables.
            is_title = " " in paper and not re.search(r"\d", paper + match[0])
            if patterns is _TELLING or not is_title:
                if _A_VERSION.search(match[0]):
                    return Naming(paper, Role.NOT_FOR_REVIEWERS, False)
                has_other_words = not is_an_id(paper) if paper else match.end() < len(words)
                return Naming(paper, role, not (has_other_words and _ORDINARY.fullmatch(match[0])))
    return Naming(name, None)


def _first_words(name: str, words: str) -> str:
    """The start of the name that these words were taken from."""
    left = len(words.replace(" ", ""))
    for place, char in enumerate(name, 1):
        left -= char.isalnum()
        if left <= 0:
            return name[:place]
    return name


def is_an_id(name: str) -> bool:
    """True of "0007" and "SJ-2041", and not of "2027", "ICML2026" or "week3"."""
    name = split_revision(clean_id(name))[0]
    if (found := manuscript_in(name)) and found.written == name:
        return True
    match = _OFFICE_ID.fullmatch(name)
    return bool(match and not _YEAR.fullmatch(match["number"] or ""))


def says_nothing(folder: str) -> bool:
    """True of a folder such as "Files" or "Final version"."""
    return bool(_ONLY_VERSION.fullmatch(" ".join(_WORD.findall(folder.lower()))))


def can_be_joined(file: SubmissionFile) -> bool:
    """Data and films stay files of their own. So does SVG, whose style sheets MuPDF ignores."""
    is_picture = file.source.file.suffix.lower() in PICTURES - {".eps", ".svg"}
    has_pages = is_picture or is_document(file.source)
    return file.role is Role.MAIN or (file.role.enclosed and has_pages)


def is_anonymous(name: str) -> bool:
    return bool(re.search(r"blind|anon|without.?author", name, re.I))
