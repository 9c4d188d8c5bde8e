"""A page that was not examined is never reported as clean."""

import random
import zlib

import numpy as np
import pymupdf
import pytest

from screening import planting
from screening.pages import BODY, findings_after, paper, scan
from tellmark.documents.pdf.screening import engine_check, recording, screen
from tellmark.documents.pdf.screening.engine_check import engine_is_understood
from tellmark.documents.pdf.screening.pixels import Canvas
from tellmark.documents.pdf.screening.recording import ITEM, MAX_GLYPHS, record
from tellmark.documents.pdf.screening.screen import screen_pdf
from tellmark.errors import TellmarkError
from tellmark.model.findings import KINDS


def summary(findings):
    return [(finding.page, finding.kind, finding.severity) for finding in findings]


def test_pages_past_the_time_limit_are_unexamined():
    findings = screen_pdf(paper(pages=3), "long.pdf", time_limit=-1)
    assert summary(findings) == [(page, "unexamined", "alarm") for page in (1, 2, 3)]
    assert "with 3 of 3 pages not examined" in findings[0].text


@pytest.mark.parametrize(
    "fields",
    [
        ["x", "y", "gid", "char", "code"],
        ["x", "y", "advance", "char", "gid", "code"],
        ["x", "y", "advance", "gid", "char", "code", "added"],
    ],
)
def test_with_another_glyph_layout_no_memory_is_touched_and_no_page_passes(monkeypatch, fields):
    other = np.dtype([(name, ITEM[name] if name in ITEM.names else "i4") for name in fields])
    monkeypatch.setattr(engine_check, "ITEM", other)
    monkeypatch.setattr(screen, "engine_is_understood", engine_is_understood.__wrapped__)
    monkeypatch.setattr(recording, "items_at", pytest.fail)
    findings = screen_pdf(paper(pages=2), "paper.pdf")
    assert summary(findings) == [(page, "unexamined", "alarm") for page in (1, 2)]
    assert "PyMuPDF" in findings[0].text


def test_an_engine_in_which_glyphs_do_not_switch_off_is_not_trusted(monkeypatch):
    assert engine_is_understood.__wrapped__()
    monkeypatch.setattr(Canvas, "_spans", lambda *_: iter(()))
    assert not engine_is_understood.__wrapped__()


def test_an_error_of_ours_is_not_blamed_on_the_page(monkeypatch, caplog):
    monkeypatch.setattr(screen, "readings", lambda *_: [][0])
    (finding,) = screen_pdf(paper(), "paper.pdf")
    assert finding.kind == "unexamined" and "error of its own" in finding.text
    assert "IndexError" in caplog.text


@pytest.mark.parametrize("damage", ["not deflated", "cut short", "missing", "bad syntax"])
def test_a_damaged_page_is_unexamined_and_the_next_is_still_screened(damage):
    data = planting.plant(paper(pages=2), 1, planting.styled("1 g"), planting.NEUTRAL)
    document = pymupdf.open(stream=data)
    xref = document[0].get_contents()[0]
    if damage == "missing":
        document.update_object(xref, "<<>>")
    elif damage == "bad syntax":
        document.update_stream(xref, b"nonsense ) >> " * 500)
    else:
        cut = zlib.compress(document[0].read_contents())[:60]
        document.update_stream(xref, cut if damage == "cut short" else b"x" * 99, compress=False)
        document.xref_set_key(xref, "Filter", "/FlateDecode")
    findings = screen_pdf(document.tobytes(), "damaged.pdf")
    assert summary(findings) == [(1, "unexamined", "alarm"), (2, "colour", "alarm")]


def test_a_page_with_too_many_characters_is_unexamined():
    def flood(sheet, text):
        sheet.draw(*[sheet.text(text)] * (MAX_GLYPHS // len(text) + 1))

    assert summary(findings_after(flood, "word " * 2000)) == [(1, "unexamined", "alarm")]


def test_a_file_that_is_no_pdf_is_refused_by_name():
    with pytest.raises(TellmarkError, match=r"notes\.pdf is not a PDF"):
        screen_pdf(b"plain text", "notes.pdf")


def test_extreme_matrices_give_findings_with_finite_boxes():
    chance = random.Random(3)
    for _ in range(40):
        matrix = " ".join(chance.choices(["0", "1", "-1", ".00001", "90000", "300"], k=6))
        findings = findings_after(planting.styled(f"1 g {matrix} Tm"), planting.NEUTRAL)
        assert findings, matrix
        for finding in findings:
            assert finding.kind in set(KINDS) - {"unexamined"}, matrix
            assert np.isfinite(finding.box).all()


def test_glyphs_are_read_from_memory_as_mupdf_reports_them():
    page = pymupdf.open(stream=paper())[0]
    items = np.frombuffer(b"".join(run.items for run in record(page).runs), ITEM)
    traced = [char for span in page.get_texttrace() for char in span["chars"]]
    assert items[["char", "gid"]].tolist() == [char[:2] for char in traced]
    assert items["x"] == pytest.approx([char[2][0] for char in traced])


def test_a_scan_whose_whole_text_is_another_is_never_clean():
    findings = screen_pdf(scan(True, (*BODY[1:], BODY[0])), "scan.pdf")
    assert any(each.severity == "alarm" for each in findings)
    assert "could not be matched with its print" in findings[0].text
