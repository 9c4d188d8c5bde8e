"""The text of a docx file."""

import io
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from tellmark.documents.base import Content
from tellmark.documents.returned import MARK_FONT, SMALL_PRINT, reads_like_a_manuscript
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_WHOLE_BYTES, check_size
from tellmark.sources import Source, damaged, explained

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ENDINGS = {"p": "\n", "tc": "\f"}  # a table cell is a field of a form
_NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr"}


def read_docx(source: Source) -> Content:
    with explained(source), zipfile.ZipFile(io.BytesIO(source.read(MAX_WHOLE_BYTES))) as package:

        def parts(*starts: str) -> list[Element]:
            found = [
                info
                for start in starts
                for info in package.infolist()
                if info.filename.startswith(f"word/{start}") and info.filename.endswith(".xml")
            ]
            size = sum(info.file_size for info in found)
            check_size(source.name, size, MAX_DOCUMENT_BYTES, " when unpacked")
            return [fromstring(package.read(info)) for info in found]

        body, comments = parts("document", "footnotes", "endnotes"), parts("comments")
        margins = parts("header", "footer")
    try:
        notes = [_text(note) for part in comments for note in part.iterfind("{*}comment")]
        text = "\n".join(map(_text, body))
        if any(map(_has_mark_font, body + margins)) or reads_like_a_manuscript(text):
            paragraphs = (paragraph for part in body for paragraph in part.iterfind(".//{*}p"))
            added = ["".join(map(_text, each.iterfind("{*}ins"))) for each in paragraphs]
            return Content((*notes, *added), returned=True)
    except RecursionError as error:
        raise damaged(source) from error
    return Content((*text.split("\f"), *notes))


def _text(element: Element) -> str:
    return "".join(_pieces(element))


def _pieces(element: Element) -> Iterator[str]:
    tag = _local(element.tag)
    if tag in _NOT_SHOWN or (tag == "r" and _is_hidden(element)):
        return
    yield (element.text or "") if tag == "t" else _CHARACTERS.get(tag, "")
    for child in element:
        yield from _pieces(child)
    yield _ENDINGS.get(tag, "")


def _is_hidden(run: Element) -> bool:
    """Text pasted from a marked copy keeps its look, and the reviewer may never have seen it."""
    look = {_local(setting.tag): _value(setting) for setting in run.iterfind("{*}rPr/*")}
    half_points = look.get("sz", "")
    return (
        look.get("vanish", "0") not in ("0", "false", "off")
        or (look.get("color", "").upper() == "FFFFFF" and not _is_shaded(run))
        or (half_points.isdecimal() and float(half_points) / 2 <= SMALL_PRINT)
        or _has_mark_font(run)
    )


def _is_shaded(run: Element) -> bool:
    """Text pasted from a dark window is white on a dark ground."""
    fills = (_value(shade, "fill") for shade in run.iterfind("{*}rPr/{*}shd"))
    return any(fill.upper() not in ("", "AUTO", "FFFFFF") for fill in fills)


def _has_mark_font(element: Element) -> bool:
    fonts = element.iterfind(".//{*}rFonts")
    return any(MARK_FONT in name for font in fonts for name in font.attrib.values())


def _value(setting: Element, attribute: str = "val") -> str:
    return next((value for name, value in setting.items() if _local(name) == attribute), "")


def _local(name: str) -> str:
    return name.rpartition("}")[2]
