"""Takes an earlier round's lines out of a PDF that was made of a revision in a Word review copy."""

import re
from collections.abc import Collection

import pymupdf

from tellmark.documents.base import Cleaned
from tellmark.documents.legibility import as_read
from tellmark.documents.pdf.document import open_pdf, save_in_full
from tellmark.errors import TellmarkError
from tellmark.model.marks import Line

_EDGE = 2  # points around a letter that its ink can reach


def without_lines(data: bytes, name: str, lines: Collection[Line]) -> Cleaned | None:
    instruction = re.compile("|".join(re.escape(_unspaced(line.text)) for line in lines))
    covers = {_unspaced(line.cover) for line in lines}
    with open_pdf(data, name) as document:
        marked = [page for page in document if instruction.search(_unspaced(page.get_text()))]
        if not all(_take_out(page, instruction, covers) for page in marked):
            raise TellmarkError(
                f"{name} holds the hidden line of an earlier round, which cannot be taken out of "
                "this PDF; mark the Word file that it was made of."
            )
        return Cleaned(save_in_full(document), []) if marked else None


def _take_out(page: pymupdf.Page, instruction: re.Pattern[str], covers: set[str]) -> bool:
    """Whether all else on the page still reads and looks as it did."""
    letters, boxes, old = "", list[pymupdf.Rect](), set[int]()
    for row in (
        row for block in page.get_text("rawdict")["blocks"] for row in block.get("lines", ())
    ):
        chars = [char for span in row["spans"] for char in span["chars"]]
        text = _unspaced("".join(char["c"] for char in chars))
        if text in covers:  # it can be one common word, so it is ours only where it fills a row
            old.update(range(len(letters), len(letters) + len(text)))
        letters += text
        boxes += (pymupdf.Rect(char["bbox"]) for char in chars for _ in _unspaced(char["c"]))
    old.update(at for found in instruction.finditer(letters) for at in range(*found.span()))
    rows: dict[float, pymupdf.Rect] = {}
    for at in old:
        rows[boxes[at].y1] = boxes[at] | rows.get(boxes[at].y1, boxes[at])
    before = _drawn_around(page, rows.values())
    for row in rows.values():
        page.add_redact_annot(row + (0, row.height / 3, 0, -row.height / 3))  # noqa: RUF005
    page.apply_redactions(images=0, graphics=0)  # text only
    kept = "".join(letter for at, letter in enumerate(letters) if at not in old)
    return _unspaced(page.get_text()) == kept and _drawn_around(page, rows.values()) == before


def _drawn_around(page: pymupdf.Page, boxes: Collection[pymupdf.Rect]) -> bytes:
    picture = page.get_pixmap(colorspace=pymupdf.csGRAY)
    for box in boxes:
        around = box * page.rotation_matrix + (-_EDGE, -_EDGE, _EDGE, _EDGE)
        picture.set_rect(around.irect, (0,))
    return bytes(picture.samples)


def _unspaced(text: str) -> str:
    """Programs differ in where they find spaces in very small print."""
    return as_read(text).replace(" ", "")
