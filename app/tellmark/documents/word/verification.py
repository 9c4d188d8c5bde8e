"""The checks that a Word copy passes before it is issued, and again in an audit."""

from tellmark.documents.base import Check
from tellmark.documents.word.own_runs import own_runs, remove_own
from tellmark.documents.word.package import CONTENT_TYPES, RELATIONSHIPS, Package, serialised
from tellmark.documents.word.placement import Places
from tellmark.documents.word.text import text_of
from tellmark.model.marks import Copy, Line
from tellmark.text import squeeze

SIGNATURES = "_xmlsignatures/"


def verify(
    copy: Package, lines: tuple[Line, ...], original: Package, unmarked: bytes
) -> list[Check]:
    """`unmarked` is the original's main text, serialised. Takes our lines out of `copy`."""
    checks = check_reading(copy, lines)
    remove_own(copy)
    same = serialised(copy.root) == unmarked and _other_parts(copy) == _other_parts(original)
    problem = "" if same else "more than its own lines differs from the manuscript"
    return [*checks, Check("All else is the manuscript's, unchanged", 1, same, problem)]


def verify_issued(data: bytes, copy: Copy, original: bytes | None) -> list[Check]:
    package = Package(data, copy.file.name)
    if original is None:
        return check_reading(package, copy.lines)
    source = Package(original, copy.source.name)
    Places(source)  # adds a last paragraph where marking had to
    return verify(package, copy.lines, source, serialised(source.root))


def check_reading(package: Package, lines: tuple[Line, ...]) -> list[Check]:
    runs = own_runs(package)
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
