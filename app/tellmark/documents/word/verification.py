"""The checks that a Word copy passes before it is issued, and again in an audit."""

import re

from tellmark.documents.base import Check
from tellmark.documents.word.additions import take_apart
from tellmark.documents.word.package import (
    CONTENT_TYPES,
    RELATIONSHIPS,
    Element,
    Package,
    serialised,
)
from tellmark.documents.word.placement import Places
from tellmark.documents.word.text import text_of
from tellmark.model.marks import Copy, Line
from tellmark.text import squeeze

SIGNATURES = "_xmlsignatures/"
# An empty paragraph is written as one tag, but as two once it has held an addition.
_EMPTIED = re.compile(rb"(<((?:\w+:)?p)(?: [^<>]*)?)></\2>")


def verify(
    copy: Package, lines: tuple[Line, ...], original: Package, unmarked: bytes
) -> list[Check]:
    """`unmarked` is the original's main text, as Tellmark writes it."""
    rest, additions = take_apart(copy.main_bytes)
    checks = _check_reading(additions, lines)
    same = rest == unmarked or _EMPTIED.sub(rb"\1/>", rest) == unmarked
    same = same and _other_parts(copy) == _other_parts(original)
    problem = "" if same else "more than its own lines differs from the manuscript"
    return [*checks, Check("All else is the manuscript's, unchanged", 1, same, problem)]


def verify_issued(data: bytes, copy: Copy, original: bytes | None) -> list[Check]:
    package = Package(data, copy.file.name)
    if original is None:
        return _check_reading(take_apart(package.main_bytes)[1], copy.lines)
    source = Package(original, copy.source.name)
    Places(source)  # adds a last paragraph where marking had to
    return verify(package, copy.lines, source, serialised(source.root))


def _check_reading(additions: list[Element], lines: tuple[Line, ...]) -> list[Check]:
    runs = [run for each in additions for run in each.iter("{*}r")]
    printed = [run for run in runs if run.find("{*}rPr/{*}vanish") is None]
    checks = []
    for title, problem, among in (
        ("The text holds the whole instruction", "the text lacks the instruction", runs),
        ("A PDF made of it would hold it too", "a PDF made of it would lack it", printed),
    ):
        text = squeeze(" ".join(map(text_of, among)))
        whole = all(squeeze(line.text) in text for line in lines)
        checks.append(Check(title, 1, whole, "" if whole else problem))
    return checks


def _other_parts(package: Package) -> dict[str, tuple[int, int]]:
    listings = (package.main, CONTENT_TYPES, RELATIONSHIPS)
    return {
        member: (info.file_size, info.CRC)
        for member, info in package.members.items()
        if member not in listings and not member.startswith(SIGNATURES)
    }
