"""Opening a user's .docx, or saying truly why not; and writing it with some parts changed."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TypeAlias, cast

from lxml import etree

from tellmark.errors import TellmarkError
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_WHOLE_BYTES, check_size

Element: TypeAlias = etree._Element

CONTENT_TYPES, RELATIONSHIPS = "[Content_Types].xml", "_rels/.rels"
_SAVE_AS_DOCX = "save it as .docx or PDF, or mark it as one PDF (--pdf)"
_ALREADY_PACKED = (".png", ".jpg", ".jpeg", ".gif")
_MOST_PARTS = 20_000
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, collect_ids=False)


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        _check_start(data, name)
        with self._explained():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.members = {info.filename: info for info in self._zip.infolist()}
        self.main = ""
        self._parsed: dict[str, Element] = {}
        unpacked = sum(info.file_size for info in self._zip.infolist())
        check_size(name, unpacked, 2 * MAX_WHOLE_BYTES, " when unpacked")
        if len(self.members) > _MOST_PARTS:
            raise TellmarkError(
                f"{name} is over the limit of {_MOST_PARTS:,} parts; save it as PDF."
            )
        if CONTENT_TYPES not in self.members:
            if "mimetype" in self.members:
                raise TellmarkError(f"{name} is an OpenDocument file; {_SAVE_AS_DOCX}.")
            raise TellmarkError(f"{name} is an archive, and no Word file; unpack it first.")
        self.main = next(iter(self._targets("", "officeDocument")), "")

    @cached_property
    def main_bytes(self) -> bytes:
        return self._text_bytes(self.main)

    @property
    def root(self) -> Element:
        return self.part(self.main)

    @cached_property
    def body(self) -> Element:
        body = self.root.find("{*}body")
        if body is None:
            raise TellmarkError(
                f"{self.name} is an Office file, but not Word's; save it as PDF first."
            )
        return body

    @cached_property
    def w(self) -> str:
        """Before a name, it makes WordprocessingML's tag, of which there are two spellings."""
        return f"{{{etree.QName(self.body).namespace}}}"

    @cached_property
    def section_ends(self) -> list[tuple[int, Element]]:
        """Each section's properties, and the place in the body of the block that holds them."""
        w = self.w
        query = etree.ETXPath(f"{w}p/{w}pPr/{w}sectPr | {w}sdt//{w}pPr/{w}sectPr | {w}sectPr")
        found = []
        for section in cast(list[Element], query(self.body)):
            *_, block, _, _ = section, *section.iterancestors()
            found.append((self.body.index(block), section))
        return found

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        # RuntimeError is a member with a password, or packed in an unknown way.
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            SyntaxError,
            KeyError,
            RuntimeError,
            ValueError,
        ) as error:
            raise TellmarkError(
                f"{self.name} is damaged; download it again or ask for a new Word file."
            ) from error

    def read(self, member: str) -> bytes:
        with self._explained():
            return self._zip.read(self.members[member])

    def _text_bytes(self, member: str) -> bytes:
        with self._explained():
            size = self.members[member].file_size
        check_size(self.name, size, MAX_DOCUMENT_BYTES, " of text when unpacked")
        return self.read(member)

    def part(self, member: str) -> Element:
        if member not in self._parsed:
            data = self.main_bytes if member == self.main else self._text_bytes(member)
            with self._explained():
                root = etree.fromstring(data, _PARSER)
                if root.getroottree().docinfo.internalDTD is not None:  # Word refuses these too
                    raise SyntaxError
                self._parsed[member] = root
        return self._parsed[member]

    def _targets(self, of: str, *kinds: str, but: Container[str | None] = ()) -> list[str]:
        folder, name = posixpath.split(of)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        targets = (
            posixpath.normpath(posixpath.join("/", folder, each.get("Target", ""))).lstrip("/")
            for each in (self.part(listing) if listing in self.members else ())
            if each.get("Type", "").rpartition("/")[2] in kinds and each.get("Id") not in but
        )
        return [target for target in dict.fromkeys(targets) if target in self.members]

    def related(self, *kinds: str) -> list[str]:
        """The main text's parts of these kinds, such as "footer"."""
        return self._targets(self.main, *kinds)

    def property_parts(self) -> list[Element]:
        kinds = ("core-properties", "extended-properties", "extendedProperties")
        return [self.part(member) for member in self._targets("", *kinds)]

    def related_parts(self, *kinds: str) -> list[Element]:
        return [self.part(member) for member in self.related(*kinds)]

    def spare_margins(self) -> list[Element]:
        """The headers and footers that Word keeps although no page may show them."""
        shown = {
            str(reference.xpath("string(@*[local-name() = 'id'])"))
            for _, section in self.section_ends
            for reference in section.iterchildren("{*}headerReference", "{*}footerReference")
            if reference.get(f"{self.w}type") == "default"
            or (
                reference.get(f"{self.w}type") == "first" and section.find("{*}titlePg") is not None
            )
        }
        return list(map(self.part, self._targets(self.main, "header", "footer", but=shown)))

    @cached_property
    def is_plain_document(self) -> bool:
        """False of a template and of a file with macros, which Word will not open as a .docx."""
        overrides = self.part(CONTENT_TYPES)
        its = (e.get("ContentType", "") for e in overrides if e.get("PartName") == f"/{self.main}")
        return not any("macro" in kind or "template" in kind for kind in its)

    def written(self, changed: Mapping[str, bytes | None]) -> bytes:
        """With these parts replaced, or for None left out."""
        made = io.BytesIO()
        with zipfile.ZipFile(made, "w") as archive:
            for member, info in self.members.items():
                data = changed[member] if member in changed else self.read(member)
                if data is not None:
                    packed = member.lower().endswith(_ALREADY_PACKED)
                    way = zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED
                    archive.writestr(zipfile.ZipInfo(member, info.date_time), data, way, 1)
        return made.getvalue()


def serialised(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def local(element: Element) -> str:
    """Its tag without the namespace."""
    return str(element.tag).rpartition("}")[2]


def _check_start(data: bytes, name: str) -> None:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise TellmarkError(f"{name} needs a password to open; ask for a file without one.")
        raise TellmarkError(f"{name} is in Word's old .doc format; {_SAVE_AS_DOCX}.")
    if data.startswith(b"{\\rtf"):
        raise TellmarkError(f"{name} is an RTF file; {_SAVE_AS_DOCX}.")
    if not data.startswith(b"PK"):
        raise TellmarkError(f"{name} is not a Word file; download it again or save it as .docx.")
