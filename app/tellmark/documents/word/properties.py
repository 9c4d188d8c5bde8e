"""The people whom a Word file's properties name."""

import re

from tellmark.documents.word.package import Package, local
from tellmark.errors import TellmarkError

_FIELDS = ("creator", "lastModifiedBy", "Manager")
# What programs write when they know no name, or were told to remove it.
_NOBODY = re.compile(
    r"[\W\d]*|aut(?:h?or|eur|ore)s?|anonym\w*|unknown|un-named|admin(?:istrator)?|owner"
    r"|(?:microsoft (?:office )?|windows )?user|python-docx|apache poi",
    re.I,
)
_LONGEST_NAME = 80


def people_named(package: Package) -> list[str]:
    try:
        parts = package.property_parts()
    except TellmarkError:
        return []  # the text can be marked all the same
    values = (each.text or "" for part in parts for each in part if local(each) in _FIELDS)
    names = (" ".join(value.split())[:_LONGEST_NAME] for value in values)
    return [name for name in dict.fromkeys(names) if not _NOBODY.fullmatch(name)]
