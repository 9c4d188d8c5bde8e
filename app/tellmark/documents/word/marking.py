"""Makes verified copies of one Word manuscript. Only its main text is rewritten.

A hidden line goes in twice, since neither way reaches every reader. As white print in a frame at
the foot of the page it survives conversion to PDF, and moves no text. As hidden text at the end of
a paragraph it survives copy and paste.
"""

from collections.abc import Iterator

from lxml import etree

from tellmark.documents.authorship import authorship_notices
from tellmark.documents.base import MarkedCopy
from tellmark.documents.carriers import CARRIERS, ORNAMENTS
from tellmark.documents.pages import wanted_pages
from tellmark.documents.returned import MARK_FONT
from tellmark.documents.word.additions import Addition, Gap, GappedText, new_addition
from tellmark.documents.word.colours import page_colour
from tellmark.documents.word.fingerprint import fingerprint_of
from tellmark.documents.word.own_runs import check_unmarked
from tellmark.documents.word.package import (
    CONTENT_TYPES,
    RELATIONSHIPS,
    Element,
    Package,
    serialised,
)
from tellmark.documents.word.placement import Places, page_size, section_of
from tellmark.documents.word.properties import personal_properties
from tellmark.documents.word.text import text_of
from tellmark.documents.word.verification import SIGNATURES, verify
from tellmark.errors import TellmarkError
from tellmark.model.marks import Line, Placed

_SIDE, _FOOT, _WHITE_BAND, _PRINT_BAND = 480, 120, 100, 150  # twips
_PRINT_SIZE, _SMALLEST_SIZE = 12, 2  # half points
_LETTER_WIDTH = 62  # twips, of the print
_MANY_PAGES = 1_000
_SIGNED = "{} was digitally signed; the signature cannot hold for a copy, and was left out."


def mark_copies(
    original: bytes, name: str, copies: list[tuple[Line, ...]], pages: str
) -> list[MarkedCopy]:
    package = Package(original, name)
    if not package.is_plain_document:
        raise TellmarkError(
            f"{name} is a template or holds macros; save it as a plain .docx first."
        )
    check_unmarked(package)
    places, unsigned = Places(package), _without_signatures(package)
    fingerprint, writer = fingerprint_of(package), _Writer(package, places)
    width, height = page_size(package, section_of(package, places.first))
    top = height - _FOOT - _WHITE_BAND - 2 * _PRINT_BAND
    box = _SIDE / 20, top / 20, (width - _SIDE) / 20, (height - _FOOT) / 20
    textless = next(package.body.iter("{*}t", "{*}altChunk"), None) is None
    additions = [list(writer.additions(lines, pages)) for lines in copies]
    text = GappedText(package, {gap for its in additions for gap, _ in its})
    notices = [_SIGNED.format(name)] if unsigned else []
    notices += authorship_notices(name, personal_properties(package))
    made, unmarked = [], text.filled([])
    for lines, its in zip(copies, additions, strict=True):
        data = package.written(unsigned | {package.main: text.filled(its)})
        checks = verify(Package(data, name), lines, package, unmarked)
        if failed := [check for check in checks if not check.passed]:
            raise TellmarkError(
                f"{name} cannot be marked soundly, because {failed[0].problem}; save it as PDF."
            )
        placed = tuple(Placed(line.carrier, 1, box, fingerprint) for line in lines)
        made.append(MarkedCopy(data, placed, textless, tuple(notices)))
    return made


def _without_signatures(package: Package) -> dict[str, bytes | None]:
    """Word would tell each reviewer that the file had been tampered with."""
    changed: dict[str, bytes | None] = {
        m: None for m in package.members if m.startswith(SIGNATURES)
    }
    for listing in (CONTENT_TYPES, RELATIONSHIPS) if changed else ():
        root = package.part(listing)
        for entry in [e for e in root if SIGNATURES in e.get("PartName", e.get("Target", ""))]:
            root.remove(entry)
        changed[listing] = serialised(root)
    return changed


class _Writer:
    def __init__(self, package: Package, places: Places) -> None:
        self._package, self._places = package, places
        self._ground = bytes(page_colour(package)).hex().upper()

    def additions(self, lines: tuple[Line, ...], pages: str) -> Iterator[Addition]:
        places, wanted = self._places, wanted_pages(pages, _MANY_PAGES)
        hidden = dict.fromkeys(
            line.text
            for line in lines
            if line.carrier != "cryptic" and CARRIERS[line.carrier].look != "print"
        )
        in_body = any(not CARRIERS[line.carrier].in_margin for line in lines)
        anchors = [places.abstract] if in_body or wanted[0] < _MANY_PAGES - 1 else []
        if in_body or wanted[-1] > 0:
            anchors.append(places.end_of_body)
        if shown := " ".join(dict.fromkeys(filter(None, map(print_of, lines)))):
            yield self._frame(
                places.first if wanted[0] < _MANY_PAGES - 1 else places.last, shown, visible=True
            )
        for anchor in dict.fromkeys(anchors if hidden else ()):
            yield self._frame(anchor, " ".join(hidden), visible=False)
            yield from self._hidden_run(anchor, " ".join(hidden))
        for line in lines:
            if line.carrier == "cryptic":
                yield self._frame(places.last, line.text, visible=False)
                yield from self._hidden_run(places.very_last, line.text)

    def _child(self, parent: Element, tag: str, **settings: object) -> Element:
        w = self._package.w
        return etree.SubElement(parent, w + tag, {w + name: str(v) for name, v in settings.items()})

    def _look(self, parent: Element, size: int, colour: str, *, vanish: bool = False) -> None:
        """In the order that the format requires, and leaving nothing to the authors' styles."""
        look = self._child(parent, "rPr")
        self._child(look, "rFonts", ascii="Arial", hAnsi="Arial", cs=MARK_FONT)
        for switch in ("b", "i", "caps", "smallCaps"):
            self._child(look, switch, val=0)
        self._child(look, "noProof")
        if vanish:
            self._child(look, "vanish")
        self._child(look, "color", val=colour)
        self._child(look, "sz", val=size)
        self._child(look, "szCs", val=size)

    def _fill(
        self, run: Element, text: str, size: int, colour: str, *, vanish: bool = False
    ) -> None:
        self._look(run, size, colour, vanish=vanish)
        self._write(run, text)

    def _write(self, run: Element, text: str) -> None:
        words = self._child(run, "t")
        words.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        words.text = text

    def _hidden_run(self, paragraph: Element, text: str) -> Iterator[Addition]:
        run = new_addition(self._package, "r")
        self._fill(run, f" {text}", _SMALLEST_SIZE, self._ground, vanish=True)
        yield Gap(paragraph, inside=True), run
        if not any(map(text_of, paragraph.iterfind("{*}r/{*}t"))):
            # LibreOffice hides a paragraph whose only text is hidden, and the frames tied to it.
            space = new_addition(self._package, "r")
            # A plain space moves no picture, and only a fixed one keeps an empty line's height.
            picture = next(paragraph.iter("{*}drawing", "{*}pict", "{*}object"), None)
            self._write(space, "\N{NO-BREAK SPACE}" if picture is None else " ")
            yield Gap(paragraph, inside=True), space

    def _frame(self, anchor: Element, text: str, *, visible: bool) -> Addition:
        """A paragraph at the foot of the anchor's page."""
        anchor = self._places.for_frame(anchor)
        width, height = page_size(self._package, section_of(self._package, anchor))
        width, bottom = max(width - 2 * _SIDE, _SIDE), height - _FOOT
        band = _WHITE_BAND
        if visible:
            band = _PRINT_BAND * int(len(text) * _LETTER_WIDTH // width + 1)
            bottom -= _WHITE_BAND + 20
        paragraph = new_addition(self._package, "p")
        look = self._child(paragraph, "pPr")
        self._child(
            look,
            "framePr",
            w=int(width),
            wrap="through",
            vAnchor="page",
            hAnchor="page",
            x=_SIDE,
            y=int(bottom - band),
        )
        self._child(look, "suppressLineNumbers")
        self._child(look, "suppressAutoHyphens")
        self._child(look, "snapToGrid", val=0)
        line = _PRINT_BAND if visible else 24
        self._child(look, "spacing", before=0, after=0, line=line, lineRule="exact")
        self._child(look, "ind", firstLine=0)
        self._child(look, "jc", val="center")
        size, colour = (_PRINT_SIZE, "666666") if visible else (_SMALLEST_SIZE, self._ground)
        self._look(look, size, colour)
        self._fill(self._child(paragraph, "r"), text, size, colour)
        return Gap(anchor, inside=False), paragraph


def print_of(line: Line) -> str:
    """What people see of a line."""
    looks = {"cover": line.cover, "ornaments": ORNAMENTS, "print": line.text}
    return looks.get(CARRIERS[line.carrier].look, "")
