"""The title at the top of a Word file."""

from itertools import islice

from tellmark.documents.titles import title_among
from tellmark.documents.word.package import Package
from tellmark.documents.word.styles import Styles, font_size, is_on
from tellmark.documents.word.text import text_of

_OPENING_PARAGRAPHS = 25
_BOLD = 1.15
"""Manuscripts often set their title in bold, and no larger."""


def word_title(package: Package) -> str:
    styles, lines = Styles(package), []
    for paragraph in islice(package.body.iter("{*}p"), _OPENING_PARAGRAPHS):
        runs = [run for run in paragraph.iter("{*}r") if run.find("{*}t") is not None]
        if runs and paragraph.find(".//{*}p") is None:
            look = styles.of_run(
                max(runs, key=lambda run: len(text_of(run))), styles.of_paragraph(paragraph)[1]
            )
            lines.append((text_of(paragraph), font_size(look) * (_BOLD if is_on(look, "b") else 1)))
    return title_among(lines)
