"""The properties of a Word file that can name a person."""

from tellmark.documents.word.package import Package, local
from tellmark.errors import TellmarkError

_FIELDS = ("creator", "lastModifiedBy", "Manager")


def personal_properties(package: Package) -> list[str]:
    try:
        parts = package.property_parts()
    except TellmarkError:
        return []  # the text can be marked all the same
    return [each.text or "" for part in parts for each in part if local(each) in _FIELDS]
