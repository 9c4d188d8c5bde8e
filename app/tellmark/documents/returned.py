"""Signs that a document is the manuscript sent back, and not a review."""

import re

MARK_FONT = "ReviewMarginSans"
"""Part of the name of every font that carries an instruction."""
SMALL_PRINT = 7.2
"""In points. Instructions are set no larger, and nobody writes a review so small."""

_HEADING = r"(?im)^[ \t\d.]{0,12}(%s)[ \t]*([:.—–-].*|\d*)$"
_OPENING = re.compile(_HEADING % "abstract|introduction|key ?words")
_CLOSING = re.compile(_HEADING % "references|bibliography|literature cited|works cited")
_SHORTEST_MANUSCRIPT = 20_000


def reads_like_a_manuscript(text: str) -> bool:
    """A review may go through a paper under its headings too, but not at such length."""
    return len(text) > _SHORTEST_MANUSCRIPT and all(
        heading.search(text) for heading in (_OPENING, _CLOSING)
    )
