"""The PDF objects that hold a generated font and the text shown in it."""

import re
import zlib
from functools import lru_cache
from itertools import count

import pymupdf
from pymupdf import mupdf

from tellmark.documents.pdf.objects import pdf_of
from tellmark.documents.pdf.truetype import ASCENT, DESCENT, FAMILY
from tellmark.documents.pdf.typesetting import LEADING, Font, Typeset
from tellmark.model.findings import Box

_FONT_IN_USE = re.compile(rb"/(\w+) [\d.]+ Tf")
_deflated = lru_cache(256)(zlib.compress)


def _new_object(document: pymupdf.Document) -> int:
    return int(mupdf.pdf_add_new_dict(pdf_of(document), 4).pdf_to_num())


def _set_stream(document: pymupdf.Document, xref: int, data: bytes) -> None:
    pdf = pdf_of(document)
    stream = mupdf.pdf_new_indirect(pdf, xref, 0)
    stream.pdf_dict_puts("Filter", mupdf.pdf_new_name("FlateDecode"))
    mupdf.pdf_update_stream(pdf, stream, mupdf.fz_new_buffer_from_copied_data(_deflated(data)), 1)


def marked_pages(document: pymupdf.Document) -> list[int]:
    """Indices of the pages whose resources name one of our fonts."""
    return [
        index
        for index in range(document.page_count)
        if any(FAMILY in font[3] for font in document.get_page_fonts(index))
    ]


class FontSlot:
    """Objects in the document that each copy fills with its own font."""

    def __init__(self, document: pymupdf.Document) -> None:
        self._document = document
        self.xref, self._program, self._to_unicode, self._descriptor = (
            _new_object(document) for _ in range(4)
        )
        self._font: Font | None = None

    def fill(self, font: Font) -> None:
        if font is self._font:
            return
        document, self._font = self._document, font
        scale = 1000 / font.units_per_em
        # A subset tag that differs between programs: viewers cache fonts by name.
        tag = "".join(chr(65 + byte % 26) for byte in zlib.crc32(font.program).to_bytes(4))
        name = f"/RM{tag}+{FAMILY}"
        document.update_object(self._program, f"<</Length1 {len(font.program)}>>")
        _set_stream(document, self._program, font.program)
        _set_stream(document, self._to_unicode, _to_unicode(font))
        widest = max(font.advances.values())
        box = " ".join(f"{edge * scale:.0f}" for edge in (-250, -320, widest + 1100, 1000))
        document.update_object(
            self._descriptor,
            f"<</Type/FontDescriptor/FontName{name}/Flags {4 if font.differences is None else 32}"
            f"/FontBBox[{box}]/ItalicAngle 0/Ascent {ASCENT}/Descent {DESCENT}/CapHeight 729"
            f"/StemV 80/FontFile2 {self._program} 0 R>>",
        )
        descriptor = f"/BaseFont{name}/FontDescriptor {self._descriptor} 0 R"
        if font.differences is None:
            width = f"{widest * scale:.3f}"
            body = (
                f"/Subtype/Type0/BaseFont{name}/Encoding/Identity-H/DescendantFonts[<</Type/Font"
                f"/Subtype/CIDFontType2{descriptor}/CIDToGIDMap/Identity"
                "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
                f"/W[0 {max(font.characters)} {width}]>>]"
            )
        else:
            widths = " ".join(str(font.advances.get(code, 0)) for code in range(32, 256))
            changed = " ".join(f"{code}/{glyph}" for code, glyph in font.differences.items())
            encoding = "/WinAnsiEncoding"
            if changed:
                encoding = f"<</BaseEncoding{encoding}/Differences[{changed}]>>"
            body = (
                f"/Subtype/TrueType{descriptor}/FirstChar 32/LastChar 255/Widths[{widths}]"
                f"/Encoding{encoding}"
            )
        document.update_object(self.xref, f"<</Type/Font{body}/ToUnicode {self._to_unicode} 0 R>>")


@lru_cache(16_384)
def _pair(code: int, char: str, digits: int) -> str:
    return f"<{code:0{digits}x}> <{char.encode('utf-16-be').hex()}>\n"


def _to_unicode(font: Font) -> bytes:
    digits = 4 if font.differences is None else 2
    pairs = [_pair(code, char, digits) for code, char in sorted(font.characters.items())]
    blocks = (pairs[start : start + 100] for start in range(0, len(pairs), 100))
    return (
        "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
        "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
        "/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
        f"1 begincodespacerange\n<{'0' * digits}> <{'f' * digits}>\nendcodespacerange\n"
        + "".join(f"{len(block)} beginbfchar\n{''.join(block)}endbfchar\n" for block in blocks)
        + "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n"
    ).encode()


def isolate_content(document: pymupdf.Document, index: int) -> None:
    """Makes the page's contents a list of its own, whose state does not reach what is added."""
    pdf = pdf_of(document)
    page = mupdf.pdf_lookup_page_obj(pdf, index)
    old = page.pdf_dict_gets("Contents")
    resources = page.pdf_dict_get_inheritable(mupdf.pdf_new_name("Resources"))
    pushes, pops = mupdf.pdf_count_q_balance_outparams_fn(pdf, resources, old)
    contents = old.pdf_copy_array() if old.pdf_is_array() else mupdf.pdf_new_array(pdf, 4)
    if old.pdf_is_stream():
        contents.pdf_array_push(old)
    for operators, place in ((b"q\n" * pushes, 0), (b"\nQ" * pops, None)):
        if operators:
            _set_stream(document, stream := _new_object(document), operators + b"\n")
            at = contents.pdf_array_len() if place is None else place
            contents.pdf_array_insert(mupdf.pdf_new_indirect(pdf, stream, 0), at)
    page.pdf_dict_puts("Contents", contents)


class PageSlot:
    """A content stream at the end of an isolated page, which each copy fills with its own lines."""

    def __init__(self, document: pymupdf.Document, index: int, fonts: list[FontSlot]) -> None:
        self._document, self._stream = document, _new_object(document)
        pdf = pdf_of(document)
        page = mupdf.pdf_lookup_page_obj(pdf, index)
        page.pdf_dict_gets("Contents").pdf_array_push(mupdf.pdf_new_indirect(pdf, self._stream, 0))
        self._font_names = _add_fonts(pdf, page, fonts)
        to_display = mupdf.FzMatrix()
        mupdf.pdf_page_obj_transform(page, mupdf.FzRect(mupdf.FzRect.Fixed_UNIT), to_display)
        self._from_display = ~pymupdf.Matrix(to_display)

    def fill(self, lines: list[tuple[Typeset, Box]]) -> None:
        # As an artifact, the line is skipped by screen readers that follow the tags.
        operators = ["\nq /Artifact BMC"]
        for name, (text, (left, top, right, _)) in zip(self._font_names, lines, strict=True):
            operators.append(
                f"BT {text.grey} g /{name} {text.size * text.font.units_per_em / 1000:.5f} Tf"
            )
            for number, row in enumerate(text.rows):
                baseline = top + text.size * (0.95 + number * LEADING)
                start = (left + right - text.width) / 2
                upright = pymupdf.Matrix(text.squeezed, 0, 0, -1, start, baseline)
                matrix = " ".join(f"{value:.5f}" for value in upright * self._from_display)
                operators.append(f"{matrix} Tm <{row.hex()}> Tj")
            operators.append("ET")
        operators.append("EMC Q\n")
        _set_stream(self._document, self._stream, "\n".join(operators).encode())


def lift_lines(copy: pymupdf.Document, indices: list[int], onto: pymupdf.Document) -> None:
    """Adds to `onto` each of these marked pages with nothing on it but our lines."""
    source, target = pdf_of(copy), pdf_of(onto)
    graft = mupdf.pdf_new_graft_map(target).pdf_graft_mapped_object
    for index in indices:
        page = mupdf.pdf_lookup_page_obj(source, index)
        contents, fonts = page.pdf_dict_gets("Contents"), page.pdf_dict_getp("Resources/Font")
        stream = contents.pdf_array_get(contents.pdf_array_len() - 1)
        lifted = mupdf.pdf_add_new_dict(target, 8)
        for key in ("Type", "MediaBox", "CropBox", "Rotate", "UserUnit"):
            if (value := page.pdf_dict_get_inheritable(mupdf.pdf_new_name(key))).m_internal:
                lifted.pdf_dict_puts(key, graft(value))
        lifted.pdf_dict_puts("Contents", graft(stream))
        for name in map(bytes.decode, _FONT_IN_USE.findall(copy.xref_stream(stream.pdf_to_num()))):
            lifted.pdf_dict_putp(f"Resources/Font/{name}", graft(fonts.pdf_dict_gets(name)))
        mupdf.pdf_insert_page(target, -1, lifted)


def _add_fonts(document: mupdf.PdfDocument, page: mupdf.PdfObj, fonts: list[FontSlot]) -> list[str]:
    """Gives the page its own resources, so that pages which shared them stay as they were."""
    name = mupdf.pdf_new_name

    def own_copy(shared: mupdf.PdfObj) -> mupdf.PdfObj:
        if mupdf.pdf_is_dict(shared):
            return mupdf.pdf_copy_dict(shared)
        return mupdf.pdf_new_dict(document, 1)

    resources = own_copy(mupdf.pdf_dict_get_inheritable(page, name("Resources")))
    table = own_copy(mupdf.pdf_dict_gets(resources, "Font"))
    unused = (f"F{n}" for n in count(1) if not mupdf.pdf_dict_gets(table, f"F{n}").m_internal)
    names = []
    for font, key in zip(fonts, unused, strict=False):
        mupdf.pdf_dict_puts(table, key, mupdf.pdf_new_indirect(document, font.xref, 0))
        names.append(key)
    mupdf.pdf_dict_puts(resources, "Font", table)
    mupdf.pdf_dict_puts(page, "Resources", resources)
    return names
