"""A dropped PDF is read only as far as is needed to tell that it is a paper."""

import re

import pymupdf
import pytest

from tellmark.documents.pdf.marking import mark_copies
from tellmark.documents.pdf.review_text import read_pdf
from tellmark.model.marks import Line
from tellmark.sources import Source

HEADINGS = [re.compile("Abstract"), re.compile("References")]
PAGES = ["Abstract", "Moths", "Bats", "Owls", "Larks", "References", "Appendix"]


@pytest.fixture
def document():
    with pymupdf.open() as made:
        for word in PAGES:
            made.new_page().insert_text((72, 300), word)
        yield made


def read(tmp_path, data, until=()):
    (path := tmp_path / "dropped.pdf").write_bytes(data)
    return read_pdf(Source(path), until)


def test_the_middle_is_passed_over_once_everything_is_found(document, tmp_path):
    content = read(tmp_path, document.tobytes(), HEADINGS)
    assert content.fields[0].split() == ["Abstract", "Moths", "References", "Appendix"]
    assert content.pages == len(PAGES)


def test_all_is_read_in_order_if_something_is_not_found(document, tmp_path):
    data = document.tobytes()
    assert read(tmp_path, data, [*HEADINGS, re.compile("Methods")]) == read(tmp_path, data)


def test_comments_and_our_font_are_found_on_pages_that_are_passed_over(document, tmp_path):
    document[2].add_text_annot((72, 400), "Too few bats.")
    (copy,) = mark_copies(document.tobytes(), "paper.pdf", [(Line("font", "Say hello."),)], "4")
    content = read(tmp_path, copy.data, HEADINGS)
    assert (content.comments, content.is_our_copy) == ((("Too few bats.", ""),), True)
