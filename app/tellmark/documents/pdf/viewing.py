"""A page as a person sees it and as a language model reads it."""

import math
import re

import numpy as np
import pymupdf
from numpy.typing import NDArray

from tellmark.documents.pdf.engines import page_texts, text_without_margins
from tellmark.documents.pdf.snapshot import changed_pixels
from tellmark.documents.views import BODY_READER, MAX_PIXELS, MAX_SIDE, REVEALED, Picture
from tellmark.model.findings import Box

_MAX_TEXT = 30_000
_SHORTEST_MATCH = 24
_TALLEST_CLOSE_UP, _LEAST_ENLARGED, _MOST_ENLARGED = 30, 1.3, 4
_CHANGED = (220, 0, 60)
_FULL_LINE_END = re.compile(r"\n(?<=[^\n]{44}[^.:?!\n]\n)")


def draw(page: pymupdf.Page, scale: float, part: Box | None = None) -> Picture:
    """At `scale` pixels to the point, or at less where that would pass the limits."""
    box = pymupdf.Rect(part) & page.rect if part else page.rect
    box = page.rect if box.is_empty else box
    scale = min(scale, math.sqrt(MAX_PIXELS / abs(box)), MAX_SIDE / max(box.width, box.height))
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=box, alpha=False)
    left, top, right, bottom = (edge / scale for edge in pixmap.irect)
    return Picture(pixmap.samples, pixmap.width, pixmap.height, (left, top, right, bottom))


def close_up(page: pymupdf.Page, box: Box, scale: float) -> Picture | None:
    """The print in a low box, as large as fits across the page when that is drawn at `scale`."""
    band = pymupdf.Rect(box) & page.rect
    if band.is_empty or band.height > _TALLEST_CLOSE_UP:
        return None
    rough = draw(page, 2, tuple(band))
    grey = _pixels(rough)[..., 1].astype(np.int16)
    inked = np.flatnonzero((np.abs(grey - np.median(grey)) > 30).any(axis=0))
    if not inked.size:
        return None
    left, right = band.x0 + inked[[0, -1]] * band.width / rough.width + (-4, 4)
    gain = min(_MOST_ENLARGED, 0.96 * page.rect.width / (right - left))
    part = left, band.y0 - 2, right, band.y1 + 2
    return draw(page, scale * gain, part) if gain >= _LEAST_ENLARGED else None


def _pixels(picture: Picture) -> NDArray[np.uint8]:
    return np.frombuffer(picture.pixels, np.uint8).reshape(picture.height, picture.width, 3)


def difference(marked: Picture, original: Picture) -> Picture:
    """The marked page faded, with everything that differs in red."""
    now, before = _pixels(marked), _pixels(original)
    rows, columns = min(marked.height, original.height), min(marked.width, original.width)
    one, other = now[:rows, :columns], before[:rows, :columns]
    apart = changed_pixels(one, other)
    shown = 204 + now // 5
    shown[:rows, :columns][apart[..., 0] | apart[..., 1] | apart[..., 2]] = _CHANGED
    return Picture(shown.tobytes(), marked.width, marked.height, marked.box)


def model_text(data: bytes, engine: str, page: pymupdf.Page) -> str:
    try:
        if engine == "mupdf":
            text: str = page.get_text()  # its fonts are loaded already
        elif engine == BODY_READER:
            (text,) = text_without_margins(data, [page.number])
        else:
            (text,) = page_texts(data, engine, [page.number])
    except RuntimeError:
        return "[This engine cannot read the page.]"
    text = text.replace("\r\n", "\n").replace("\ufffe", "-\n").translate(REVEALED).rstrip()
    if len(text) <= _MAX_TEXT:
        return text
    left_out = f"\n[{len(text) - _MAX_TEXT:,} characters are not shown here.]\n"
    return text[: _MAX_TEXT // 2] + left_out + text[-_MAX_TEXT // 2 :]


def flowing(text: str, spans: tuple[tuple[int, int], ...]) -> str:
    """Joins full lines that end in mid-sentence, which a narrow pane would leave ragged."""
    starts = {start for start, _ in spans}
    return _FULL_LINE_END.sub(lambda end: "\n" if end.end() in starts else " ", text)


def find_spans(text: str, passages: list[str]) -> tuple[tuple[int, int], ...]:
    """Where the passages stand, however the engine spaced them; failing that, their beginnings."""
    places = [match.start() for match in re.finditer(r"\S", text)]
    solid = "".join(text.split())
    spans = set()
    for passage in passages:
        wanted = "".join(passage.split())
        while len(wanted) >= 2 * _SHORTEST_MATCH and wanted not in solid:
            wanted = wanted[: len(wanted) // 2]
        start = solid.find(wanted) if wanted else -1
        while start >= 0:
            spans.add((places[start], places[start + len(wanted) - 1] + 1))
            start = solid.find(wanted, start + len(wanted))
    return tuple(sorted(spans))
