"""A file's properties can name its authors, and so unblind a review."""

import re
from collections.abc import Iterable

# What programs write when they know no name, or were told to remove it.
_NOBODY = re.compile(
    r"[\W\d]*|aut(?:h?or|eur|ore)s?|anonym.*|unknown|un-named|admin(?:istrator)?|owner"
    r"|(?:microsoft (?:office )?|windows )?user|python-docx|apache poi",
    re.I,
)
_BRACKETS = re.compile(r"^\W+|\W+$")
_LONGEST_NAME = 80
_NAMED = (
    "The properties of {} name {}, and so do its copies; for a blind review, remove the names "
    "and mark it again."
)


def authorship_notices(file_name: str, properties: Iterable[str]) -> list[str]:
    names = (" ".join(value.split())[:_LONGEST_NAME] for value in properties)
    people = [
        name for name in dict.fromkeys(names) if not _NOBODY.fullmatch(_BRACKETS.sub("", name))
    ]
    return [_NAMED.format(file_name, " and ".join(people))] if people else []
