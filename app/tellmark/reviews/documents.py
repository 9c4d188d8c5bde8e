"""One review from one document, which may turn out to be the manuscript sent back."""

import re
from dataclasses import dataclass

from tellmark.reviews.limits import MAX_TEXT, too_long
from tellmark.reviews.names import document_ids
from tellmark.reviews.sources import Source
from tellmark.reviews.values import Review
from tellmark.reviews.wording import NO_TEXT, why_untestable
from tellmark.text import FIELD_BREAK

MARK_FONT = "ReviewMarginSans"
"""Part of the name of every font that carries an instruction."""
SMALL_PRINT = 7.2
"""In points. Instructions are set no larger, and nobody writes a review so small."""

_HEADING = r"(?im)^[ \t\d.]{0,12}(%s)[ \t]*([:.—–-].*|\d*)$"
_OPENING = re.compile(_HEADING % "abstract|introduction|key ?words")
_CLOSING = re.compile(_HEADING % "references|bibliography|literature cited|works cited")
_SHORTEST_MANUSCRIPT = 20_000
_BARE_MANUSCRIPT = (
    "This looks like the manuscript itself, with no written comments; "
    "if it holds a review, paste that text."
)


@dataclass(frozen=True)
class Content:
    fields: tuple[str, ...]
    returned: bool = False
    """It is the manuscript, and `fields` holds only what the reviewer added."""


def reads_like_a_manuscript(text: str) -> bool:
    """A review may go through a paper under its headings too, but not at such length."""
    return len(text) > _SHORTEST_MANUSCRIPT and all(
        heading.search(text) for heading in (_OPENING, _CLOSING)
    )


def document_review(source: Source, content: Content) -> Review:
    text = FIELD_BREAK.join(filter(None, (field.strip() for field in content.fields)))
    if len(text) > MAX_TEXT:
        raise too_long(source.name)
    reason = why_untestable(text)
    if content.returned and reason == NO_TEXT:
        reason = _BARE_MANUSCRIPT
    where = f"{source.name} (annotations only)" if content.returned else source.name
    ids = document_ids(source.folders, source.file.stem)
    return Review(
        ids.manuscript, ids.reviewer, text, ids.round, where, reason, other_ids=ids.other_ids
    )
