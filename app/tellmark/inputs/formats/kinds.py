"""What a file is, judged by its content: extensions are often wrong."""

import codecs
import re
import zipfile
from enum import Enum, auto

from tellmark.documents.packages import main_part
from tellmark.errors import TellmarkError
from tellmark.limits import MAX_SHEET_BYTES
from tellmark.sources import Source

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_JSON = re.compile(rb'\{\s*["}]|\[\s*[{\]]')
_WEB_PAGE = re.compile(
    rb"(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|meta|style|table)\b", re.I
)
_XML = re.compile(rb"<\?xml|<(assignments|submissions?|article)\b")
_HEADERS = re.compile(rb"(From \S+ .*\n)?([\w.-]+:.*\n([ \t]+\S.*\n)*)+")
# A review may start with "From:" or "Received:" too, but no person types these.
_MAIL_HEADER = re.compile(
    rb"(?im)^(mime-version|content-type|content-transfer-encoding|message-id|return-path"
    rb"|delivered-to|dkim-signature|x-unsent):|^received: (from|by) \S+[.:]\w"
)
_OUTLOOK_STREAM = "__substg1.0_".encode("utf-16-le")
_WORD_PROCESSOR_SUFFIXES = {".doc", ".docx", ".docm", ".odt", ".rtf", ".pages"}
_MEDIA = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"\x1f\x8b", b"7z\xbc", b"Rar!")


class Kind(Enum):
    XLSX = auto()
    OTHER_WORKBOOK = auto()
    EXCEL_XML = auto()
    WEB_PAGE = auto()
    JSON = auto()
    XML = auto()
    DOCX = auto()
    OTHER_WORD = auto()
    PDF = auto()
    MAIL = auto()
    TEXT = auto()


def kind_of(source: Source) -> Kind:
    with source.open(MAX_SHEET_BYTES) as stream:
        start = stream.read(4096)
        if start.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(stream) as package:
                return _package_kind(package, source)
    if start.startswith(_OLD_OFFICE):
        if _OUTLOOK_STREAM in start or source.file.suffix.lower() == ".msg":
            raise TellmarkError(
                f"{source.name} is a mail in Outlook's own format, which Tellmark cannot read; "
                "save its attachments, or paste its text."
            )
        return Kind.OTHER_WORD if named_like_word(source) else Kind.OTHER_WORKBOOK
    if start.startswith((*_MEDIA, b"SQLite format")):
        raise _unknown(source)
    # Without its zeros and byte order mark, the start of UTF-16 reads as ASCII too.
    start = start.replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16 + b" \t\r\n")
    head = _HEADERS.match(re.sub(rb"\r\n?", b"\n", start))
    if head and _MAIL_HEADER.search(head[0]):
        return Kind.MAIL
    if re.search(rb"(?m)^%PDF-\d", start[:1024]):
        return Kind.PDF
    if start.startswith(b"{\\rtf"):
        return Kind.OTHER_WORD
    if _WEB_PAGE.match(start):
        return Kind.WEB_PAGE
    if start.startswith(b"<") and b"urn:schemas-microsoft-com:office:spreadsheet" in start:
        return Kind.EXCEL_XML
    if _XML.match(start):
        return Kind.XML
    return Kind.JSON if _JSON.match(start) else Kind.TEXT


def _package_kind(package: zipfile.ZipFile, source: Source) -> Kind:
    names = set(package.namelist())
    main = (main_part(package) or "").rpartition("/")[2]
    if "xl/workbook.xml" in names or main == "workbook.xml":
        return Kind.XLSX
    if main.startswith("document") or any(name.startswith("word/document") for name in names):
        return Kind.DOCX
    if "xl/workbook.bin" in names:
        return Kind.OTHER_WORKBOOK
    if "mimetype" in names:
        with package.open("mimetype") as part:
            is_sheet = b"spreadsheet" in part.read(100)
        return Kind.OTHER_WORKBOOK if is_sheet else Kind.OTHER_WORD
    if source.member and "[Content_Types].xml" not in names:
        raise TellmarkError(f"{source.name} is an archive inside an archive; unpack it first.")
    raise _unknown(source)


def named_like_word(source: Source) -> bool:
    return source.file.suffix.lower() in _WORD_PROCESSOR_SUFFIXES


def _unknown(source: Source) -> TellmarkError:
    return TellmarkError(
        f"{source.name} is not a kind of file that Tellmark reads; "
        "save it as xlsx, csv, docx, PDF or text."
    )
