"""The checks that a copy passes before it is issued, and again in an audit."""

from collections.abc import Iterable

import numpy as np
import pymupdf
from numpy.typing import NDArray

from tellmark.documents.base import Check
from tellmark.documents.carriers import CARRIERS
from tellmark.documents.legibility import as_read
from tellmark.documents.pdf.annotations import make_indirect
from tellmark.documents.pdf.document import open_pdf, save_in_full
from tellmark.documents.pdf.embedding import lift_lines
from tellmark.documents.pdf.engines import page_texts
from tellmark.documents.pdf.page_objects import drawn_alike
from tellmark.documents.pdf.snapshot import Snapshot, changed_pixels
from tellmark.documents.views import ENGINES
from tellmark.model.marks import Copy, Line, Placed

_BOX_SLACK = 2  # points, for anti-aliasing and accents


def verify(
    copy: bytes,
    lines: tuple[Line, ...],
    placed: tuple[Placed, ...],
    originals: dict[int, Snapshot],
    saved_from: pymupdf.Document | None = None,
) -> list[Check]:
    """Checks each marked page of the saved file. `originals` is keyed by page number.

    If those pages are `saved_from`'s, object for object, they are drawn from there, where
    their fonts and pictures are decoded already.
    """
    pages = _by_page(placed)
    indices = [page - 1 for page in pages]
    checks = []
    second_opinions = page_texts(copy, "pdfium", indices)
    with open_pdf(copy, "The copy") as saved:
        document = saved_from if saved_from and drawn_alike(saved_from, saved, indices) else saved
        for (page, here), second_opinion in zip(pages.items(), second_opinions, strict=True):
            marked = Snapshot(document[page - 1])
            checks += _check_readings(marked, second_opinion, lines, here)
            checks.append(_check_look(originals[page], marked, here))
    return checks


def shared_start(saved: list[bytes], first_own: int) -> int:
    """The number of bytes before object `first_own`, if all copies have the same ones; else 0.

    Encryption gives other bytes each time.
    """
    # Our objects come last, so no picture's bytes can be taken for the start of them.
    end = max(0, saved[0].rfind(b"\n%d 0 obj\n" % first_own))
    manuscript = memoryview(saved[0])[:end]
    return end if all(data.startswith(manuscript) for data in saved[1:]) else 0


def verify_alike(
    saved: list[bytes],
    copies: list[tuple[Line, ...]],
    placed: tuple[Placed, ...],
    originals: dict[int, Snapshot],
    document: pymupdf.Document,
    *,
    alike: bool,
) -> list[Check]:
    """The checks that the copies of one manuscript fail.

    The last, which `document` still holds, is checked in full. If the others are `alike` up to
    our objects, they have the same manuscript under their lines, so only those are checked.
    """
    *others, last = zip(saved, copies, strict=True)
    checks = verify(*last, placed, originals, document)
    if not alike:
        checks += [check for other in others for check in verify(*other, placed, originals)]
    elif others:
        checks += _verify_lines(others, placed)
    return [check for check in checks if not check.passed]


def _verify_lines(
    copies: list[tuple[bytes, tuple[Line, ...]]], placed: tuple[Placed, ...]
) -> list[Check]:
    """Lifts the lines off each saved copy onto blank pages, and checks those."""
    pages = _by_page(placed)
    checks = []
    with pymupdf.open() as blank:
        for data, _ in copies:
            with open_pdf(data, "The copy") as document:
                lift_lines(document, [page - 1 for page in pages], blank)
        second_opinions = page_texts(save_in_full(blank), "pdfium")
        expected = [(lines, here) for _, lines in copies for here in pages.values()]
        for index, (lines, here) in enumerate(expected):
            alone = Snapshot(blank[index])
            checks += _check_readings(alone, second_opinions[index], lines, here)
            painted = [spot for spot in here if CARRIERS[spot.carrier].look != "inkless"]
            checks.append(_check_changes(alone.inked(), alone.scale, painted, here[0].page))
    return checks


def verify_issued(data: bytes, copy: Copy, original: bytes | None) -> list[Check]:
    """Without the original, only that the instruction reads whole."""
    pages = _by_page(copy.placed)
    if original is None:
        indices = [page - 1 for page in pages]
        return [
            check_reading(engine, text, lines_at(copy.lines, pages[page]), page)
            for engine in ENGINES
            for page, text in zip(pages, page_texts(data, engine, indices), strict=True)
        ]
    with open_pdf(original, copy.source.name) as document:
        for page in pages:
            make_indirect(document, page - 1)
        snapshots = {page: Snapshot(document[page - 1]) for page in pages}
        return verify(data, copy.lines, copy.placed, snapshots)


def _by_page(placed: tuple[Placed, ...]) -> dict[int, list[Placed]]:
    pages = sorted({spot.page for spot in placed})
    return {page: [spot for spot in placed if spot.page == page] for page in pages}


def lines_at(lines: tuple[Line, ...], placed: Iterable[Placed]) -> tuple[Line, ...]:
    """The lines that stand in these places. Not every marked page has them all."""
    carriers = {spot.carrier for spot in placed}
    return tuple(line for line in lines if line.carrier in carriers)


def check_reading(engine: str, text: str, lines: tuple[Line, ...], page: int) -> Check:
    text = as_read(text)
    wanted = [as_read(line.text) for line in lines]
    whole = all(text.count(line) >= wanted.count(line) for line in wanted)
    problem = "" if whole else f"{ENGINES[engine]} does not read the whole instruction"
    return Check(f"{ENGINES[engine]} reads the whole instruction", page, whole, problem)


def _check_readings(
    page: Snapshot, second_opinion: str, lines: tuple[Line, ...], here: list[Placed]
) -> list[Check]:
    return [
        check_reading(engine, text, lines_at(lines, here), here[0].page)
        for engine, text in (("mupdf", page.text()), ("pdfium", second_opinion))
    ]


def _check_look(original: Snapshot, marked: Snapshot, here: list[Placed]) -> Check:
    visible, page = [spot for spot in here if CARRIERS[spot.carrier].visible], here[0].page
    before, now = original.grey, marked.grey
    if before.shape != now.shape:
        return Check(_title(visible), page, False, "the page changed size")
    changed = changed_pixels(before, now)
    return _check_changes(changed, marked.scale, visible, page)


def _check_changes(
    changed: NDArray[np.bool_], scale: float, expected: list[Placed], page: int
) -> Check:
    """Pixels must have changed in each of the expected places, and nowhere else."""
    title, boxes = _title(expected), []
    for spot in expected:
        left, top, right, bottom = (
            max(0, int((edge + slack * _BOX_SLACK) * scale))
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


def _title(visible: list[Placed]) -> str:
    return "Only the margin line differs" if visible else "The page looks exactly as before"
