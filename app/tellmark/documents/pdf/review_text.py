"""The text of a review that came as a PDF. Runs in a worker process."""

import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tellmark.documents.base import Content
from tellmark.documents.returned import MARK_FONT, SMALL_PRINT, reads_like_a_manuscript
from tellmark.errors import TellmarkError
from tellmark.limits import MAX_WHOLE_BYTES
from tellmark.sources import Source, damaged

if TYPE_CHECKING:
    import pymupdf

_LONGEST_REVIEW_PAGES = 20
_SHORTEST_INSTRUCTION = 60
_MARKS_ON_TEXT = {"Highlight", "Underline", "Squiggly", "StrikeOut"}
_NOT_COMMENTS = {"FileAttachment", "Watermark", "Redact"}
_NEARLY_WHITE = 0xF0
_GREYS = range(0x3C, 0x5E)
_MARGIN = 0.14


def read_pdf(source: Source) -> Content:
    """A marked copy holds its own watermark, so reading one as a review would accuse its reviewer.

    Our font gives a copy away, but printing to a new PDF can rename it. So any PDF that has
    comments, or the length or headings of a manuscript, counts as one too. And from a PDF that
    passes all that, only what a person can plainly read is taken.
    """
    import pymupdf

    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.mupdf_display_warnings(False)
    data = source.read(MAX_WHOLE_BYTES)
    try:
        with pymupdf.open(stream=data, filetype="pdf") as document:
            if document.needs_pass:
                raise TellmarkError(f"{source.name} needs a password; ask for a PDF without one.")
            if document.page_count == 0 or (document.is_repaired and b"%%EOF" not in data[-2048:]):
                raise damaged(source)
            return _content(document, source.name)
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise damaged(source) from error


def _content(document: "pymupdf.Document", name: str) -> Content:
    returned = document.page_count > _LONGEST_REVIEW_PAGES
    bodies, comments, answers, unseen = [], [], [], []
    for page in document.pages():
        marked = any(MARK_FONT in font[3] for font in page.get_fonts())
        returned |= marked
        notes = [note for note in page.annots() if note.type[1] not in _NOT_COMMENTS]
        if returned and not marked and not notes:
            continue
        body, hidden, everything = _page_text(page)
        bodies.append(body)
        unseen += hidden
        for note in notes:
            comment = note.info["content"].replace("\r\n", "\n").replace("\r", "\n")
            # Some viewers fill a highlight's comment with the words under it.
            if not (note.type[1] in _MARKS_ON_TEXT and _letters(comment) in everything):
                comments.append(comment)
        answers += [
            field.field_value for field in page.widgets() if field.field_type_string == "Text"
        ]
    text = "\n".join(bodies)
    comments = [comment for comment in comments if comment.strip()]
    if returned or comments or reads_like_a_manuscript(text):
        # The whole comment goes: with only the instruction cut out, a complaint would look guilty.
        own = (each for each in comments if not any(line in _letters(each) for line in unseen))
        return Content(tuple(own), returned=True)
    if not text.strip() and not any(answers):
        raise TellmarkError(f"{name} has no text, and may be a scan; type or paste the review.")
    return Content((text, *filter(None, answers)))


def _page_text(page: "pymupdf.Page") -> tuple[str, list[str], str]:
    """What can plainly be read; the letters of each unseen passage; the letters of all text."""
    shown, hidden, everything = [], [], []
    for block in _blocks(page):
        spans = [span for line in block for span in line]
        for span in spans:
            span["unseen"] = _is_unseen(span, page.rect)
        everything += [span["text"] for span in spans]
        hidden.append(_letters("".join(span["text"] for span in spans if span["unseen"])))
        shown += ["".join(span["text"] for span in line if not span["unseen"]) for line in block]
    passages = [passage for passage in hidden if len(passage) >= _SHORTEST_INSTRUCTION]
    return "\n".join(filter(None, shown)), passages, _letters("".join(everything))


def _blocks(page: "pymupdf.Page") -> Iterator[list[list[dict[str, Any]]]]:
    import pymupdf

    drawing = page.get_displaylist(annots=False)
    text = pymupdf.TextPage(drawing.get_textpage(pymupdf.TEXT_MEDIABOX_CLIP))
    for block in text.extractDICT()["blocks"]:
        yield [line["spans"] for line in block.get("lines", [])]


def _is_unseen(span: dict[str, Any], page: "pymupdf.Rect") -> bool:
    """Printing can enlarge a page, so in a margin our greys count at any size."""
    colour = (span["color"] & 0xFFFFFF).to_bytes(3)
    grey = all(level in _GREYS for level in colour)
    down = span["origin"][1]
    return (
        min(colour) >= _NEARLY_WHITE
        or span["size"] <= SMALL_PRINT
        or MARK_FONT in span["font"]
        or (grey and min(down, page.height - down) < _MARGIN * page.height)
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
