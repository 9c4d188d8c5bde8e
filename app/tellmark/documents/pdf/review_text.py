"""The text of a review that came as a PDF. Runs in a worker process."""

import re
from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple

from tellmark.documents.content import Content, Remark
from tellmark.documents.returned import MARK_FONT, SMALL_PRINT, letters
from tellmark.errors import TellmarkError
from tellmark.limits import MAX_WHOLE_BYTES
from tellmark.model.statuses import Gap
from tellmark.sources import Source, damaged

if TYPE_CHECKING:
    import pymupdf

_MARKS_ON_TEXT = {"Highlight", "Underline", "Squiggly", "StrikeOut"}
_NOT_COMMENTS = {"FileAttachment", "Watermark", "Redact"}
_NEARLY_WHITE = 0xF0
_NEARLY_BLACK = 0x30
_MARGIN = 0.14
_PAGE_NUMBER = re.compile(r"(page|p|seite|pagina)?\d+((of|von|de|sur)\d+)?")
_FEW_LETTERS = 200
_FRONT_PAGES = 2
_LARGE_PICTURE = 0.25
_OUTLINED_TEXT_BYTES = 20_000


class _Block(NamedTuple):
    text: str
    faint: str
    in_margin: bool


class _PageText(NamedTuple):
    blocks: list[_Block]
    """What a person can see."""
    hidden: str
    everything: str
    """The letters of all that a viewer lets them select."""


def read_pdf(source: Source, until: Collection[re.Pattern[str]] = ()) -> Content:
    """With `until`, it skims: pages are read from both ends, and only until each has matched.

    Comments and our font are still looked for on every page.
    """
    import pymupdf

    from tellmark.documents.pdf.wrappers import attached_documents, refuse_wrapper

    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.mupdf_display_warnings(False)
    data = source.read(MAX_WHOLE_BYTES)
    try:
        with pymupdf.open(stream=data, filetype="pdf") as document:
            if document.needs_pass:
                raise TellmarkError(f"{source.name} needs a password; ask for a PDF without one.")
            if document.page_count == 0 or (document.is_repaired and b"%%EOF" not in data[-2048:]):
                raise damaged(source)
            refuse_wrapper(document, source.name)
            gap = Gap.ATTACHMENT if attached_documents(document) else None
            return _content(document, gap, until)
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise damaged(source) from error


def _content(
    document: "pymupdf.Document", gap: Gap | None, until: Collection[re.Pattern[str]]
) -> Content:
    pages, comments, unseen = [], [], []
    ours = pictured = False
    skimmed, is_enough = _skim(document, until) if until else ({}, False)
    for page in document.pages():
        ours |= any(MARK_FONT in font[3] for font in page.get_fonts())
        if is_enough and page.number not in skimmed and not (page.first_annot or page.first_widget):
            continue
        blocks, hidden, everything = skimmed.get(page.number) or _blocks(page)
        unseen.append(hidden)
        pages.append(blocks)
        pictured |= _is_pictured(page, "".join(block.text for block in blocks))
        for note in page.annots():
            kind, comment = note.type[1], note.info["content"]
            if kind == "FileAttachment":
                gap = Gap.ATTACHMENT
            elif kind in ("Ink", "Sound"):
                gap = gap or Gap.UNREAD_PIECE
            # Some viewers fill a highlight's comment with the words under it.
            if kind not in _NOT_COMMENTS and not (
                kind in _MARKS_ON_TEXT and letters(comment) in everything
            ):
                text = comment or (note.get_text() if kind == "FreeText" else "")
                comments.append((text, note.info["title"]))
        answers = (field for field in page.widgets() if field.field_type_string == "Text")
        comments += [(field.field_value, "") for field in answers]
    body, heads = _without_running_heads(pages)
    return Content(
        tuple(filter(None, ("\n".join(block.text for block in part) for part in (body, heads)))),
        tuple(
            Remark(re.sub(r"\r\n?", "\n", text), writer)
            for text, writer in comments
            if text and text.strip()
        ),
        faint="\n".join(block.faint for block in body + heads),
        unseen="\n".join(unseen),
        is_our_copy=ours,
        is_our_record=(document.metadata or {}).get("creator") == "Tellmark",
        pages=document.page_count,
        has_pictured_page=pictured or not (body or heads),
        gap=gap,
    )


def _skim(
    document: "pymupdf.Document", until: Collection[re.Pattern[str]]
) -> tuple[dict[int, _PageText], bool]:
    """The pages that were read, and whether everything was found on them."""
    read, indices = {}, range(document.page_count)
    for index in [*indices[:_FRONT_PAGES], *indices[_FRONT_PAGES:][::-1]]:
        read[index] = _blocks(document[index])
        text = "\n".join(block.text for block in read[index].blocks)
        if not (until := [pattern for pattern in until if not pattern.search(text)]):
            break
    return read, not until


def _blocks(page: "pymupdf.Page") -> _PageText:
    import pymupdf

    drawing = page.get_displaylist(annots=False)
    text = pymupdf.TextPage(drawing.get_textpage(pymupdf.TEXT_MEDIABOX_CLIP))
    blocks, hidden, everything = [], [], []
    margin = _MARGIN * page.rect.height
    for block in text.extractDICT()["blocks"]:
        lines = [line["spans"] for line in block.get("lines", [])]
        everything += [span["text"] for line in lines for span in line]
        for span in (span for line in lines for span in line):
            if span.setdefault("unseen", _is_unseen(span, drawing)):
                hidden.append(span["text"])
        lines = [[span for span in line if not span["unseen"]] for line in lines]
        shown = "\n".join("".join(span["text"] for span in line) for line in lines if line)
        faint = " ".join(span["text"] for line in lines for span in line if _is_faint(span))
        _, top, _, bottom = block["bbox"]
        if shown.strip():
            blocks.append(_Block(shown, faint, bottom < margin or top > page.rect.height - margin))
    return _PageText(blocks, " ".join(hidden), letters("".join(everything)))


def _levels(span: dict[str, Any]) -> bytes:
    return bytes((span["color"] & 0xFFFFFF).to_bytes(3))


def _is_unseen(span: dict[str, Any], drawing: "pymupdf.DisplayList") -> bool:
    """Our font draws other words than it holds. White text is looked at, as its ground may be dark."""
    import pymupdf

    if MARK_FONT in span["font"]:
        return True
    if min(_levels(span)) < _NEARLY_WHITE:
        return False
    samples = drawing.get_pixmap(colorspace=pymupdf.csGRAY, clip=span["bbox"]).samples
    return sum(level >= _NEARLY_WHITE for level in samples) >= 0.7 * len(samples)


def _is_faint(span: dict[str, Any]) -> bool:
    return bool(span["size"] <= SMALL_PRINT or min(_levels(span)) > _NEARLY_BLACK)


def _is_pictured(page: "pymupdf.Page", text: str) -> bool:
    """A scan, a screenshot, or letters that are only drawn."""
    if text.count("\ufffd") > len(text) / 10:
        return True
    area = abs(page.rect)
    pictures = (
        sum(abs(page.rect & each["bbox"]) for each in page.get_image_info())
        if page.get_images()
        else 0
    )
    if len(text) < _FEW_LETTERS:
        return (
            pictures > area * _LARGE_PICTURE / 3 or len(page.read_contents()) > _OUTLINED_TEXT_BYTES
        )
    # Behind a page of text, a picture of the whole page is a letterhead or the scan that it was read from.
    return bool(area * _LARGE_PICTURE < pictures < area * 0.9)


def _without_running_heads(pages: list[list[_Block]]) -> tuple[list[_Block], list[_Block]]:
    """They would stand in the middle of a sentence that goes on overleaf, so they are set apart."""

    def pattern(block: _Block) -> str:
        return re.sub(r"\d+", "0", letters(block.text))

    times = Counter(each for page in pages for each in {pattern(b) for b in page if b.in_margin})
    body, heads = [], {}
    for page in pages:
        for block in page:
            if (
                block.in_margin
                and _PAGE_NUMBER.fullmatch(pattern(block))
                and len(block.text) < 16
                and not re.search(r"\d{4}", block.text)
            ):
                continue
            if block.in_margin and times[pattern(block)] > 1:
                heads[block.text] = block
            else:
                body.append(block)
    return body, list(heads.values())
