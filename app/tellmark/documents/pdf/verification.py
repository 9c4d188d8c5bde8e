"""The checks that a copy passes before it is issued, and again in an audit."""

import numpy as np

from tellmark.documents.base import Check
from tellmark.documents.carriers import CARRIERS
from tellmark.documents.pdf.document import open_pdf
from tellmark.documents.pdf.engines import page_texts
from tellmark.documents.pdf.snapshot import Snapshot
from tellmark.documents.views import ENGINES
from tellmark.model.marks import Copy, Line, Placed
from tellmark.text import squeeze

GREY_TOLERANCE = 2  # MuPDF draws white slightly off-white inside a transparency group
_BOX_SLACK = 2  # points, for anti-aliasing and accents


def verify(
    copy: bytes, lines: tuple[Line, ...], placed: tuple[Placed, ...], originals: dict[int, Snapshot]
) -> list[Check]:
    """Checks each marked page of the saved file. `originals` is keyed by page number."""
    pages = sorted({spot.page for spot in placed})
    checks = []
    second_opinions = page_texts(copy, "pdfium", [page - 1 for page in pages])
    with open_pdf(copy, "The copy") as document:
        for page, second_opinion in zip(pages, second_opinions, strict=True):
            marked = Snapshot(document[page - 1])
            here = [spot for spot in placed if spot.page == page]
            checks += [
                check_reading("mupdf", marked.text(), lines, page),
                check_reading("pdfium", second_opinion, lines, page),
                _check_look(originals[page], marked, here, page),
            ]
    return checks


def verify_issued(data: bytes, copy: Copy, original: bytes | None) -> list[Check]:
    """Without the original, only that the instruction reads whole."""
    pages = sorted({spot.page for spot in copy.placed})
    if original is None:
        indices = [page - 1 for page in pages]
        return [
            check_reading(engine, text, copy.lines, page)
            for engine in ENGINES
            for page, text in zip(pages, page_texts(data, engine, indices), strict=True)
        ]
    with open_pdf(original, copy.source.name) as document:
        snapshots = {page: Snapshot(document[page - 1]) for page in pages}
        return verify(data, copy.lines, copy.placed, snapshots)


def check_reading(engine: str, text: str, lines: tuple[Line, ...], page: int) -> Check:
    text = squeeze(text)
    wanted = [squeeze(line.text) for line in lines]
    whole = all(text.count(line) >= wanted.count(line) for line in wanted)
    problem = "" if whole else f"{ENGINES[engine]} does not read the whole instruction"
    return Check(f"{ENGINES[engine]} reads the whole instruction", page, whole, problem)


def _check_look(original: Snapshot, marked: Snapshot, placed: list[Placed], page: int) -> Check:
    visible = [spot for spot in placed if CARRIERS[spot.carrier].visible]
    title = "Only the margin line differs" if visible else "The page looks exactly as before"
    if original.grey.shape != marked.grey.shape:
        return Check(title, page, False, "the page changed size")
    changed = np.abs(original.grey.astype(np.int16) - marked.grey) > GREY_TOLERANCE
    boxes = []
    for spot in visible:
        left, top, right, bottom = (
            max(0, int((edge + slack * _BOX_SLACK) * marked.scale))
            for edge, slack in zip(spot.box, (-1, -1, 1, 1), strict=True)
        )
        boxes.append(changed[top : bottom + 1, left : right + 1])
    if not all(box.any() for box in boxes):
        return Check(title, page, False, "the margin line does not show")
    for box in boxes:
        box[:] = False
    if changed.any():
        return Check(title, page, False, "the page would look different")
    return Check(title, page, True)
