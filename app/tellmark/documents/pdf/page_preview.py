"""Draws the pages that the side-by-side view asks for."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from tellmark.documents.pdf import viewing
from tellmark.documents.pdf.document import open_pdf
from tellmark.documents.views import Look, PageView
from tellmark.errors import TellmarkError
from tellmark.sources import Source
from tellmark.workers import is_damage


@lru_cache(4)
def _opened(file: Source, *version: int) -> tuple[bytes, Any]:
    data = file.read()
    return data, open_pdf(data, file.name)


def _page(file: Source, number: int) -> tuple[bytes, Any]:
    version: tuple[int, ...] = ()
    with suppress(OSError):  # reading it says what is wrong
        status = file.path.stat()
        version = status.st_mtime_ns, status.st_size
    data, document = _opened(file, *version)
    if number > document.page_count:
        raise TellmarkError(f"{file.name} has no page {number} now; add the file again.")
    return data, document[number - 1]


def draw_page(look: Look) -> PageView:
    try:
        data, page = _page(look.file, look.page)
        scale = look.scale or look.width / page.rect.width
        picture = viewing.draw(page, scale, look.part)
        if look.minus:
            original = viewing.draw(_page(*look.minus)[1], scale, look.part)
            picture = viewing.difference(picture, original)
        close_up = look.enlarge and viewing.close_up(page, look.enlarge, scale)
        text = "" if look.part else viewing.model_text(data, look.engine, page)
    except Exception as error:
        if not is_damage(error):
            raise
        raise TellmarkError(
            f"Page {look.page} of {look.file.name} is damaged and cannot be shown."
        ) from error
    size = page.rect.width, page.rect.height
    spans = viewing.find_spans(text, list(look.passages))
    return PageView(
        page.parent.page_count, size, picture, viewing.flowing(text, spans), spans, close_up
    )
