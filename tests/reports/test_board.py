"""The board's report, and how all reports print."""

from datetime import date

import openpyxl
import pymupdf
import pytest

from office.journal import BOLA, TOVE, ZOE, Journal, pdf_text
from support import HUMAN_TEXT, draw, model_text, tellmark
from tellmark.errors import TellmarkError
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.cases import Action
from tellmark.model.statuses import Status
from tellmark.reports import pdf
from tellmark.reports.board import write_board_report
from tellmark.reports.export import write_report
from tellmark.steps.cases.board import read_board
from tellmark.steps.cases.decisions import decide
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.results import read_results
from tellmark.store import reviews


@pytest.fixture
def journal(campaign, monkeypatch):
    """Three reviews in January, and two in March."""
    monkeypatch.setattr(reviews, "now", lambda: "2026-01-31 23:00:00 UTC")
    journal = Journal(campaign).with_three_reviews()
    decide(campaign, journal.flagged, Action.CONFIRMED, "Edwina Itor", "She said so.")
    monkeypatch.setattr(reviews, "now", lambda: "2026-03-01 08:00:00 UTC")
    marks = draw(campaign, ("MOTH-52", ZOE))
    journal.receive(("MOTH-52", ZOE, model_text(marks["MOTH-52", ZOE])), ("99", TOVE, HUMAN_TEXT))
    return journal


def test_rates_by_month_within_a_range(journal):
    board = read_board(journal.campaign)
    assert [(p.name, p.reviews, p.tested, p.rate(Status.FLAGGED)) for p in board.periods] == [
        ("2026-01", 3, 3, 100 / 3),
        ("2026-02", 0, 0, None),
        ("2026-03", 2, 1, 100),
    ]
    assert (board.manuscripts, board.reviewers, board.reviewers_flagged) == (2, 3, 1)
    assert read_board(journal.campaign, last=date(2026, 1, 31)).whole.reviews == 3
    assert read_board(journal.campaign, date(2026, 3, 1)).whole.decisions["confirmed"] == 0
    with pytest.raises(TellmarkError, match="widen it"):
        read_board(journal.campaign, date(2026, 2, 1), date(2026, 2, 28))


def test_a_manuscript_counts_once_however_its_id_is_spelt(campaign):
    draw(campaign, ("0041", ZOE), ("0041", TOVE), ("0041", ZOE, 2))
    rows = [("41", ZOE, "Sound.", 1), ("0041", TOVE, "Weak.", 1), ("41.R1", ZOE, "Better now.")]
    detect(campaign, Batch([ReviewRow(*row) for row in rows]))
    assert read_board(campaign).manuscripts == 1


def test_it_names_nobody(journal, tmp_path):
    write_board_report(journal.campaign, tmp_path / "board.pdf")
    done = tellmark(
        "board", journal.campaign.path, tmp_path / "b.xlsx", "--to", "2026-12-31", "--json"
    )
    assert "at least 40%" in pdf_text(tmp_path / "board.pdf")
    sheets = str([list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "b.xlsx")])
    for text in (pdf_text(tmp_path / "board.pdf"), sheets, str(done.json)):
        assert "2026-03" in text
        for secret in (ZOE, BOLA, TOVE, "Edwina", "MOTH", "said so", *journal.marks.values()):
            assert secret not in text


def test_every_sheet_prints_to_the_width_of_a_page(journal, tmp_path):
    write_report(journal.campaign, tmp_path / "report.xlsx")
    for sheet in openpyxl.load_workbook(tmp_path / "report.xlsx"):
        setup, wide = sheet.page_setup, 2 if sheet.title == "Flags" else 1
        assert (setup.orientation, setup.fitToWidth, setup.fitToHeight) == ("landscape", wide, 0)
        assert sheet.sheet_properties.pageSetUpPr.fitToPage and sheet.print_title_rows == "$1:$1"


@pytest.mark.parametrize("lines", range(28, 48, 2))
@pytest.mark.parametrize("rows", [0, 2, 45])
def test_no_page_is_nearly_empty(tmp_path, lines, rows):
    story = [pdf.paragraph(f"Line {n}") for n in range(lines)]
    if rows:
        story += [pdf.heading("Runs"), pdf.table(["Run"], [[n] for n in range(rows)])]
    pdf.write_pdf(tmp_path / "pages.pdf", "Pages", story)
    with pymupdf.open(tmp_path / "pages.pdf") as document:
        for page in document:
            words = page.get_text("words", clip=(0, 0, page.rect.width, page.rect.height - 50))
            assert max(word[3] for word in words) > page.rect.height / 4


def test_a_dismissed_flag_is_not_counted_as_written_by_a_model(journal, tmp_path):
    def texts():
        write_board_report(journal.campaign, tmp_path / "board.pdf")
        write_report(journal.campaign, tmp_path / "report.pdf")
        return [pdf_text(tmp_path / name) for name in ("board.pdf", "report.pdf")]

    first, second = (r.id for r in read_results(journal.campaign) if r.status is Status.FLAGGED)
    decide(journal.campaign, journal.held, Action.DISMISSED, "Ed", "He only reported it.")
    assert all("at least 40%" in text for text in texts())
    decide(journal.campaign, second, Action.DISMISSED, "Ed", "It was allowed.")
    assert all("1 flag was dismissed, which leaves 1. So at least 20%" in text for text in texts())
    decide(journal.campaign, first, Action.DISMISSED, "Ed", "So was this.")
    board, report = texts()
    assert all("leaves none" in text and "So at least" not in text for text in (board, report))
    assert "1 review has not been fully tested." in report and "Alpha Tests Spent" in report
