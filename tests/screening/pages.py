"""Small honest pages to plant text in."""

from functools import cache

import pymupdf

from screening import planting
from tellmark.documents.pdf.screening.screen import screen_pdf

BODY = [
    "We measured how quickly seedlings grow when the soil is warmed from below.",
    "Twelve plots were heated by buried cables, and twelve were left as controls.",
    "Height was recorded every week from April until the first frost of autumn.",
    "Warmed plants were taller by June, but the difference had gone by August.",
    "Root mass followed the same course, although it varied more between plots.",
    "These findings suggest that warming shifts growth rather than adding to it.",
    "Longer trials are needed before the result is applied to whole forests.",
]


def _write(page, lines=BODY, **style):
    for row, line in enumerate(lines):
        page.insert_text((72, 142 + 14 * row), line, fontname="tiro", fontsize=11, **style)


@cache
def paper(rotation=0, pages=1):
    document = pymupdf.open()
    for _ in range(pages):
        page = document.new_page()
        _write(page)
        page.set_rotation(rotation)
    return document.tobytes()


@cache
def scan(with_layer, reads=tuple(BODY)):
    picture = pymupdf.open(stream=paper())[0].get_pixmap(dpi=150, colorspace="gray")
    document = pymupdf.open()
    page = document.new_page()
    page.insert_image(page.rect, pixmap=picture)
    if with_layer:
        _write(page, reads, render_mode=3)
    return document.tobytes(deflate=True)


def findings_after(plant, text, data=None):
    return screen_pdf(planting.plant(data or paper(), 0, plant, text), "paper.pdf")


def alarms(findings):
    return [finding for finding in findings if finding.severity == "alarm"]
