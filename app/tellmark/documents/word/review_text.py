"""The text of a docx file."""

import email
import email.policy
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring

from tellmark.documents.content import Content, Remark
from tellmark.documents.packages import linked_parts, main_part
from tellmark.documents.returned import MARK_FONT, SMALL_PRINT
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_WHOLE_BYTES, check_size
from tellmark.model.statuses import Gap
from tellmark.sources import Source, damaged, explained

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ENDINGS = {"p": "\n", "tc": "\f"}  # a table cell is a field of a form
_NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_BESIDE_THE_BODY = re.compile(r"word/(footnotes|endnotes|header|footer|diagrams/data)\d*\.xml")
_ATTACHED = re.compile(r"word/embeddings/.*\.(docx?|pdf)")
_LARGE_PICTURE = 20 * 914_400**2  # square inches, in Word's unit
_FEW_LETTERS = 200
_DEEPEST_CHUNK = 3


def read_docx(source: Source) -> Content:
    try:
        with explained(source):
            return _Reader(source.name).content(source.read(MAX_WHOLE_BYTES))
    except RecursionError as error:
        raise damaged(source) from error


class _Reader:
    def __init__(self, name: str) -> None:
        self._name, self._unpacked, self._depth = name, 0, 0
        self._faint: list[str] = []
        self._unseen: list[str] = []
        self._gap: Gap | None = None

    def content(self, data: bytes) -> Content:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            names = package.namelist()
            main = main_part(package) or "word/document.xml"
            body = fromstring(self._read(package, main))
            beside = [
                fromstring(self._read(package, n)) for n in names if _BESIDE_THE_BODY.fullmatch(n)
            ]
            notes = [fromstring(self._read(package, n)) for n in names if n == "word/comments.xml"]
            chunks = {
                link.id: self._chunk(self._read(package, link.path))
                for link in linked_parts(package, main)
                if link.kind.lower() == "afchunk"
            }
        is_dark = body.find("{*}background") is not None
        text = "\f".join("".join(self._pieces(part, chunks, is_dark)) for part in [body, *beside])
        faint = " ".join(self._faint)
        comments = (each for part in notes for each in part.iterfind("{*}comment"))
        pictures = [_area(each) for each in body.iterfind(".//{*}inline/{*}extent")]
        pictures += [
            _area(each)
            for each in body.iterfind(".//{*}anchor/{*}extent")
            if body.find(".//{*}blip") is not None
        ]
        smallest = _LARGE_PICTURE if len(text) > _FEW_LETTERS else _LARGE_PICTURE // 4
        objects = [each.get("ProgID", "") for each in body.iterfind(".//{*}OLEObject")]
        attached = any(map(_ATTACHED.fullmatch, names)) or any(
            re.match("Acro|Package|Word", each) for each in objects
        )
        return Content(
            tuple(text.split("\f")),
            tuple(Remark(self._text(each), _writer(each)) for each in comments),
            tuple(self._insertions(body)),
            faint,
            " ".join(self._unseen),
            is_our_copy=any(map(_has_mark_font, body.iterfind(".//{*}framePr/../.."))),
            has_pictured_page=any(area >= smallest for area in pictures),
            gap=Gap.ATTACHMENT if attached else self._gap,
        )

    def _insertions(self, body: Element) -> Iterator[Remark]:
        for paragraph in body.iterfind(".//{*}p"):
            for writer, changes in groupby(paragraph.iterfind("{*}ins"), _writer):
                if text := "".join(map(self._text, changes)):
                    yield Remark(text, writer)

    def _read(self, package: zipfile.ZipFile, path: str) -> bytes:
        self._unpacked += package.getinfo(path).file_size
        check_size(self._name, self._unpacked, MAX_DOCUMENT_BYTES, " when unpacked")
        return package.read(path)

    def _chunk(self, data: bytes) -> str:
        """Another file that Word shows as a part of this one. HTML is left for the caller."""
        if data.startswith(b"PK") and self._depth < _DEEPEST_CHUNK:
            self._depth += 1
            inner = self.content(data)
            self._depth -= 1
            return "\f".join([*inner.fields, *(each.text for each in inner.comments)])
        if data.startswith((b"PK", b"{\\rtf")):
            self._gap = Gap.UNREAD_PIECE
            return ""
        if re.match(rb"\s*(MIME-Version|Content-Type|From):", data, re.I):
            page = email.message_from_bytes(data.lstrip(), policy=email.policy.default).get_body()
            payload = page and page.get_payload(decode=True)
            data = payload if isinstance(payload, bytes) else b""
        return data.decode(
            "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace"
        )

    def _text(self, element: Element) -> str:
        return "".join(self._pieces(element, {}, on_colour=False))

    def _pieces(self, element: Element, chunks: dict[str, str], on_colour: bool) -> Iterator[str]:
        """`on_colour`: the ground may be dark here, as in a table or text pasted from a dark window."""
        tag = _local(element.tag)
        if tag in _NOT_SHOWN:
            return
        if tag == "altChunk":
            yield f"\f{chunks.get(_value(element, 'id'), '')}\f"
        on_colour |= tag in ("tc", "txbxContent") or (tag in ("p", "r") and _is_shaded(element))
        if tag == "r":
            look = {
                _local(setting.tag): _value(setting) for setting in element.iterfind("{*}rPr/*")
            }
            words = [each.text or "" for each in element.iterfind("{*}t")]
            is_white = look.get("color", "").upper() == "FFFFFF"
            if look.get("vanish", "0") not in ("0", "false", "off") or (is_white and not on_colour):
                self._unseen += words
                return
            half_points = look.get("sz", "")
            is_small = half_points.isdecimal() and float(half_points) / 2 <= SMALL_PRINT
            if (
                is_small
                or look.get("color", "auto") not in ("auto", "000000")
                or _has_mark_font(element)
            ):
                self._faint += words
        yield (element.text or "") if tag == "t" else _CHARACTERS.get(tag, "")
        for child in element:
            yield from self._pieces(child, chunks, on_colour)
        yield _ENDINGS.get(tag, "")


def _area(extent: Element) -> int:
    sides = [extent.get(side, "") for side in ("cx", "cy")]
    return (
        int(sides[0]) * int(sides[1])
        if all(side.isdecimal() and len(side) < 15 for side in sides)
        else 0
    )


def _is_shaded(element: Element) -> bool:
    settings = [*element.iterfind("{*}rPr/*"), *element.iterfind("{*}pPr/*")]
    fills = [_value(each, "fill") for each in settings if _local(each.tag) == "shd"]
    fills += [_value(each) for each in settings if _local(each.tag) == "highlight"]
    return any(fill.upper() not in ("", "AUTO", "FFFFFF", "NONE", "WHITE") for fill in fills)


def _has_mark_font(element: Element) -> bool:
    fonts = element.iterfind(".//{*}rFonts")
    return any(MARK_FONT in name for font in fonts for name in font.attrib.values())


def _writer(remark: Element) -> str:
    return _value(remark, "author")


def _value(setting: Element, attribute: str = "val") -> str:
    return next((value for name, value in setting.items() if _local(name) == attribute), "")


def _local(name: str) -> str:
    return name.rpartition("}")[2]
