"""What a file's first page says of it, when that is not "manuscript"."""

import re
from collections.abc import Callable

_OPENINGS = {
    "a letter to the editor": (
        re.compile(r"cover(ing)? letter\W*$|dear (the )?(editor|dr|prof|sir|madam)", re.I),
        15,
    ),
    "a supplement": (
        re.compile(
            r"(supplement(ary|al)|supporting) (materials?|information|appendix)( for\b|:|$)", re.I
        ),
        2,
    ),
}
"""With the number of first lines among which each counts."""
_AFFILIATION = re.compile(
    r"universi|institut|d[eé]part[ae]?ment|\bdept\b|college|school of|faculty|hospital|laborator"
    r"|\bcent(?:er|re) (?:for|of)|academy|affiliation",
    re.I,
)
_CONTACT = re.compile(r"\w@\w|correspond(?:ing author|ence)|\borcid\b|\be-?mail\b", re.I)
_TITLE_PAGE_ITEM = re.compile(
    r"^\W*(?:title page|(?:running|short) (?:title|head)|word count)\b", re.I | re.M
)
_BODY_HEADING = re.compile(
    r"^[\W\d]*(?:introduction|(?:materials and )?methods?|results|discussion|references)\W*$",
    re.I | re.M,
)
_DECLARATIONS = re.compile(
    r"^\W*(?:acknowledge?ments?|funding|(?:conflicts?|declarations?) of|competing interest"
    r"|declarations|disclosures?|authors?\W* contributions?|data availability)",
    re.I | re.M,
)
# In characters
_LONGEST_TITLE_PAGE, _LONGEST_ABSTRACT, _FEW_SENTENCES = 6_000, 3_000, 500
_SHORTEST_PROSE, _LONGEST_ADDRESS = 25, 300


def opens_like(text: str, whole_text: Callable[[], str]) -> str:
    """What a file is, if its first page shows that it is no manuscript.

    Many manuscripts start with a title page, so then the rest is read too.
    """
    lines = [line.strip() for line in text[:3_000].splitlines() if len(line.strip()) > 3]
    found = (
        what for what, (sign, first) in _OPENINGS.items() if any(map(sign.match, lines[:first]))
    )
    if what := next(found, ""):
        return what
    is_alone = _is_title_page(text) and _is_title_page(whole_text())
    return "a title page, and has no main text" if is_alone else ""


def _is_title_page(text: str) -> bool:
    """Authors and their addresses, with no body. An abstract alone may be a whole submission."""
    if len(text) > _LONGEST_TITLE_PAGE or _BODY_HEADING.search(text):
        return False
    says_so = bool(_TITLE_PAGE_ITEM.search(text))
    lines = [line.strip() for line in _DECLARATIONS.split(text)[0].splitlines()]
    affiliations = sum(bool(_AFFILIATION.search(line)) for line in lines)
    signs = says_so + bool(_CONTACT.search(text)) + min(affiliations, 2)
    prose = sum(len(line) for line in lines if _is_prose(line))
    return signs >= 2 and prose <= (_LONGEST_ABSTRACT if says_so else _FEW_SENTENCES)


def _is_prose(line: str) -> bool:
    if len(line) > _LONGEST_ADDRESS:
        return True
    if len(line) < _SHORTEST_PROSE or _AFFILIATION.search(line) or _CONTACT.search(line):
        return False
    words = line.split()
    return 2 * sum(word[0].isupper() for word in words) <= len(words)
