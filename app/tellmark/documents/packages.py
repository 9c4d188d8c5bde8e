"""The parts of an Office file, found by its own links: their names are only a custom."""

import posixpath
import zipfile
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring

_LONGEST_LIST_BYTES = 10_000_000


class Link(NamedTuple):
    id: str
    kind: str
    """The last word of its type, such as "comments"."""
    path: str


def linked_parts(package: zipfile.ZipFile, part: str) -> list[Link]:
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in package.namelist():
        return []
    with package.open(listing) as stream:
        links = fromstring(stream.read(_LONGEST_LIST_BYTES))
    return [
        Link(
            link.get("Id", ""),
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip(
                "/"
            ),
        )
        for link in links
    ]


def main_part(package: zipfile.ZipFile) -> str | None:
    links = linked_parts(package, "")
    return next((link.path for link in links if link.kind == "officeDocument"), None)
