"""What people and submission systems call their columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_LONGEST_HEADER = 1000


def key(header: str) -> str:
    """A header as it is compared: "Paper_ID", "paperId" and "paper id:" are all "paperid"."""
    letters = unicodedata.normalize("NFKD", header[:_LONGEST_HEADER].casefold())
    return "".join(char for char in letters if char.isalnum() or char == "#")


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


def _combined(nouns: str, endings: str) -> tuple[str, ...]:
    return tuple(noun + end for end in endings.split(",") for noun in nouns.split())


# Each list runs from the surest name to the least sure.
MANUSCRIPT = (
    "manuscript",
    *_combined("manuscript submission paper ms article proposal", "id,number,no,nr,#,ref,"),
    *_names("manuskript manuscrit manuscrito forum pid filename file"),
)
VAGUE_MANUSCRIPT = _names("id number reference ref")
REVIEWER = (
    *_combined("reviewer referee", ",id,email,emailaddress,username,name,fullname"),
    *_names("membername pcmember gutachter relecteur revisor reviewers referees"),
)
VAGUE_REVIEWER = _names("email emailaddress username name reviewernumber reviewerno reviewer#")
REVISION = _names("revision revisionnumber revisionno")
ROUND = (*_names("round reviewround roundnumber roundno runde ronda"), *REVISION)
PERMITTED = (
    *_combined("ai llm model aiuse llmuse", "permitted,allowed,policy,declared"),
    *_names("permitted allowed policy mayuseai"),
)
STATUS = _names("reviewstatus reviewerstatus assignmentstatus invitationstatus status")
WATERMARK = _names("watermark mark key phrase")
KEYWORDS = (*_combined("keyword authorkeyword keyphrase term technicalterm", "s,"), "topics")

_REVIEW_TEXT = re.compile(
    r"(full|peer|main|reviewers?|referees?)?(review|report|feedback|evaluation|assessment)"
    r"(s|text|body|content|comments?)?|text|body|content|gutachten"
    r"|(reviewers?|referees?|confidential|general|detailed|major|minor|additional|other|public)?"
    r"(comments?|remarks)((to|for|on)\w+)?"
    r"|(paper|review)?summary(of\w+)?|strengths?(\w*weaknesses)?|weakness(es)?|limitations"
    r"|(questions|suggestions)((to|for)\w+)?"
)
_SOMEONE_ELSES = re.compile(
    r"^(authors?|editors?|chairs?|ae)s?(comment|note|respon|repl|feedback|remark)|rebuttal"
    r"|^(response|decision|metareview|coverletter|abstract|keywords?$|affiliation|notes?$)"
    r"|^(paper|manuscript|submission|article|review)?(title|abstract|authors?)$|interests$"
)
_KNOWN = [
    frozenset(names)
    for names in (MANUSCRIPT + VAGUE_MANUSCRIPT, REVIEWER + VAGUE_REVIEWER, ROUND, PERMITTED)
] + [frozenset(WATERMARK), frozenset(KEYWORDS), frozenset({"title", "orcid", "orcidid"})]


def find(keys: Sequence[str], names: Iterable[str]) -> int | None:
    """The column that has the first of `names` that any column has."""
    return next((keys.index(name) for name in names if name in keys), None)


def is_review_text(name: str) -> bool:
    return _REVIEW_TEXT.fullmatch(name) is not None


def is_someone_elses(name: str) -> bool:
    """Prose that the reviewer did not write, and must not answer for."""
    return _SOMEONE_ELSES.search(name) is not None


def familiarity(cells: Iterable[object]) -> int:
    """How many kinds of known column a row names. A header names the most."""
    keys = {key(cell) for cell in cells if isinstance(cell, str) and len(cell) < 80}
    return sum(not keys.isdisjoint(names) for names in _KNOWN) + any(map(is_review_text, keys))
