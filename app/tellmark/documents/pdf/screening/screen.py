"""Screens one PDF."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache

import numpy as np
import pymupdf

from tellmark.documents.hidden_words import is_running_text
from tellmark.documents.pdf.document import open_pdf
from tellmark.documents.pdf.screening import layers
from tellmark.documents.pdf.screening.engine_check import engine_is_understood
from tellmark.documents.pdf.screening.glyphs import Array, Glyphs
from tellmark.documents.pdf.screening.hiding import KIND, SEEN, hidden_kinds
from tellmark.documents.pdf.screening.leftovers import excuse_leftovers
from tellmark.documents.pdf.screening.passages import Passages
from tellmark.documents.pdf.screening.pixels import Canvas
from tellmark.documents.pdf.screening.properties import annotation_findings, metadata_findings
from tellmark.documents.pdf.screening.recording import MAX_GLYPHS, Recording, record
from tellmark.documents.pdf.screening.remapping import readings, remapped
from tellmark.documents.pdf.screening.scans import recognised
from tellmark.documents.pdf.screening.shapes import Shapes
from tellmark.documents.pdf.screening.stand_ins import label_findings, tag_findings
from tellmark.documents.pdf.wrappers import attached_documents
from tellmark.faults import fault_of
from tellmark.model.findings import Finding
from tellmark.text import clipped, counted, squeeze
from tellmark.workers import is_damage

TIME_LIMIT_SECONDS = 100
_PAGES_CACHED = 40
_LOST_CONTENT = re.compile(
    "ignoring rest of page|treating as end of file|cannot load content stream"
    "|cannot parse content stream|premature end of data in flate|ignoring zlib error: (?!incorrect data check)"
)
_LONGEST_QUOTE = 600
_AS_OCR_IS_HIDDEN = [KIND[name] for name in ("invisible", "covered", "transparent")]


def screen_pdf(data: bytes, name: str, time_limit: float = TIME_LIMIT_SECONDS) -> list[Finding]:
    """Everything hidden in the file, in page order. Call it in a worker process."""
    deadline = time.monotonic() + time_limit
    findings: list[Finding] = []
    printed: list[str] = []
    with ExitStack() as stack, np.errstate(all="ignore"):
        document = stack.enter_context(open_pdf(data, name))
        all_layers = None
        if layers.has_layers(document):
            all_layers = stack.enter_context(open_pdf(data, name))
            layers.switch_all_on(all_layers)
        try:
            findings += metadata_findings(document)
            if all_layers:
                layers.settle_memberships(document)
        except Exception as error:
            findings.append(_failure(1, error, "The file's properties are damaged"))
        findings += [
            _unexamined(1, f"The attached file {attached} was not examined; save it and screen it")
            for attached in attached_documents(document)
        ]
        shapes, count = Shapes(), document.page_count
        for index in range(count):
            if why := _reason_to_stop(deadline, count - index, count):
                findings += [_unexamined(rest + 1, why) for rest in range(index, count)]
                break
            if index % _PAGES_CACHED == _PAGES_CACHED - 1:
                pymupdf.TOOLS.store_shrink(100)  # decoded scans would pile up
            try:
                for finding in _screen_page(document, all_layers, index, shapes, printed):
                    findings.append(finding)  # one by one: an error must not lose the earlier ones
            except Exception as error:  # the other pages still count
                findings.append(_failure(index + 1, error, "The page is damaged"))
    return excuse_leftovers(list(dict.fromkeys(findings)), printed)


def _reason_to_stop(deadline: float, left: int, count: int) -> str:
    if not engine_is_understood():
        return (
            f"Tellmark cannot examine pages with PyMuPDF {pymupdf.__version__}; "
            "install Tellmark again"
        )
    if time.monotonic() > deadline:
        return (
            f"Time ran out with {left:,} of {counted(count, 'page')} not examined; "
            "split the file and screen each part"
        )
    return ""


def _failure(page: int, error: Exception, damage: str) -> Finding:
    if is_damage(error):
        return _unexamined(page, damage)
    fault_of(error).log()
    return _unexamined(page, "Tellmark met an error of its own here; please report it")


def _unexamined(page: int, why: str) -> Finding:
    return Finding(page, "unexamined", f"{why}.", "alarm", None)


def _screen_page(
    document: pymupdf.Document,
    all_layers: pymupdf.Document | None,
    index: int,
    shapes: Shapes,
    printed: list[str],
) -> Iterator[Finding]:
    """Also adds the page's visible characters to `printed`."""
    number, page = index + 1, document[index]
    yield from annotation_findings(page, number)
    pymupdf.TOOLS.mupdf_warnings(reset=True)
    recording = record(page)
    if _LOST_CONTENT.search(pymupdf.TOOLS.mupdf_warnings(reset=True)):
        yield _unexamined(number, "Part of the page is damaged")
    if recording.glyph_count > MAX_GLYPHS:
        yield _unexamined(number, f"The page has more than {MAX_GLYPHS:,} characters")
        return
    glyphs = Glyphs(recording, shapes) if recording.runs else None
    yield from label_findings(number, recording.labels, glyphs)
    if glyphs:
        yield from tag_findings(number, glyphs)
        chars = readings(glyphs, recording.fonts)
        kinds, unmatched = _judge(page, recording, glyphs, chars)
        if is_running_text(text := glyphs.text(unmatched), in_figure=True):
            said = (
                "Text stored with this scan could not be matched with its print, so compare the "
                f"two yourself: “{clipped(squeeze(text), _LONGEST_QUOTE)}”"
            )
            yield Finding(number, "unexamined", said, "alarm", glyphs.box(unmatched))
        printed.append(glyphs.char[kinds == SEEN].astype("<u4").tobytes().decode("utf-32-le"))
        if (kinds != SEEN).any() or glyphs.poses.any():
            yield from Passages(number, abs(page.rect), glyphs, chars, kinds).findings()
    if all_layers and (layered := layers.only_in(record(all_layers[index]), recording)).runs:
        glyphs = Glyphs(layered, shapes)
        kinds = np.full(glyphs.count, KIND["layer"])
        yield from tag_findings(number, glyphs)
        yield from Passages(number, abs(page.rect), glyphs, glyphs.char, kinds).findings()


def _judge(
    page: pymupdf.Page, recording: Recording, glyphs: Glyphs, chars: Array
) -> tuple[Array, Array]:
    """Each glyph's kind, and the indices of a scan's text that does not look like its print."""
    canvas = cache(lambda: Canvas(page, glyphs))
    kinds = hidden_kinds(glyphs, recording.paints, tuple(page.rect), canvas)
    unseen, unmatched = np.isin(kinds, _AS_OCR_IS_HIDDEN), np.zeros(0, bool)
    if recording.paints and unseen.any():
        layer, unmatched = recognised(glyphs, unseen, canvas())
        kinds[layer] = KIND["ocr-layer"]
    kinds[remapped(glyphs, recording.fonts, chars, kinds == SEEN)] = KIND["font"]
    return kinds, np.flatnonzero(unmatched)
