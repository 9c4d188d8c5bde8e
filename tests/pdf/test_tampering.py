"""Each piece of a copy is checked only once, and a fault in any of them still stops the copy."""

import zlib

import pymupdf
import pytest

from tellmark.documents.pdf import marking
from tellmark.documents.pdf.marking import mark_copies
from tellmark.documents.pdf.page_objects import drawn_alike
from tellmark.errors import TellmarkError
from tellmark.model.marks import Line

COPIES = [(Line("font", text), Line("body", text)) for text in ("First.", "Second.", "Third.")]


def manuscript():
    """One page with text, a picture inside a form, a layer and an annotation, none compressed."""
    figure, document = pymupdf.open(), pymupdf.open()
    picture = pymupdf.Pixmap(pymupdf.csGRAY, 4, 2, b"11112222", False)
    figure.new_page().insert_image((0, 0, 400, 200), pixmap=picture)
    page = document.new_page()
    page.insert_textbox((72, 100, 520, 300), "Moths fly at night, and bats follow them. " * 12)
    page.show_pdf_page(pymupdf.Rect(72, 400, 372, 700), figure)
    page.draw_rect((400, 400, 500, 450), fill=0, oc=document.add_ocg("Shading"))
    page.add_rect_annot((400, 500, 500, 550))
    document.xref_set_key(document.pdf_catalog(), "OCProperties/D", "<</BaseState/ON/Name(a)>>")
    return document.tobytes(expand=255)


CHANGES = {
    "font": (b"/BaseFont/Helvetica", b"/BaseFont/Courier  "),
    "content": (b"100 50 re", b"190 50 re"),
    "picture": (b"11112222", b"zzzz2222"),
    "layer": (b"/BaseState/ON/Name(a)", b"/BaseState/OFF/Name()"),
    "annotation": (b"/Rect[399 ", b"/Rect[199 "),
    "page": (b"/MediaBox[0 0 595 842]", b"/MediaBox[0 0 599 842]"),
}


def spoil(monkeypatch, copies, change):
    stamp = marking._stamp

    def spoilt(*arguments):
        saved, first_own = stamp(*arguments)
        for number in copies:
            before, saved[number] = saved[number], change(saved[number])
            assert saved[number] != before
        return saved, first_own

    monkeypatch.setattr(marking, "_stamp", spoilt)
    monkeypatch.setattr(marking, "_ATTEMPTS", 1)


@pytest.mark.parametrize("copies", [[0], [1], [2], [0, 1, 2]], ids=str)
@pytest.mark.parametrize("part", CHANGES)
def test_a_manuscript_that_changes_as_it_is_saved_is_refused(monkeypatch, copies, part):
    spoil(monkeypatch, copies, lambda data: data.replace(*CHANGES[part]))
    with pytest.raises(TellmarkError, match=r"would look different|changed size"):
        mark_copies(manuscript(), "paper.pdf", COPIES)


@pytest.mark.parametrize("copies", [[0], [1], [2], [0, 1, 2]], ids=str)
def test_a_line_that_is_lost_as_it_is_saved_is_refused(monkeypatch, copies):
    def lose_last_stream(data):
        start = data.rindex(b"stream\n" + zlib.compress(b"")[:2]) + 9
        return data[:start] + bytes(8) + data[start + 8 :]

    spoil(monkeypatch, copies, lose_last_stream)
    with pytest.raises(TellmarkError, match="does not read the whole instruction"):
        mark_copies(manuscript(), "paper.pdf", COPIES)


def test_a_page_is_compared_with_all_that_it_uses_and_no_other_page(paper):
    with pymupdf.open(paper) as one:
        one[0].insert_link({"kind": pymupdf.LINK_GOTO, "from": one[0].rect, "page": 1})
        other = pymupdf.open(stream=one.tobytes())
        assert drawn_alike(one, other, [0, 1, 2])
        other.update_stream(other[1].get_contents()[0], b"q Q")
        assert drawn_alike(one, other, [0, 2])
        assert not drawn_alike(one, other, [1])
