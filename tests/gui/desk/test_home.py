import os

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from gui.hands import cell, drop, open_dialog
from office.driving import cells
from support import HUMAN_TEXT, draw, model_text, write_csv, write_pdf
from tellmark.demo import SAMPLE
from tellmark.gui import dialogs
from tellmark.gui.desk import outbox
from tellmark.gui.manual import PAGE_OF_TAB, manual_folder
from tellmark.gui.workspace import TABS
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.steps.desk.sorting import Purpose
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.results import read_results
from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark


def marked(campaign, tmp_path, *names, reviewers=("Ann",)):
    papers = [write_pdf(tmp_path / f"{name}.pdf", title=name) for name in names]
    return mark(
        campaign, take_in(campaign, papers, reviewers=reviewers).manuscripts, tmp_path / "out"
    )


def test_a_review_goes_to_the_row_that_it_is_dropped_on(window, hands, campaign, tmp_path):
    draw(campaign, ("A", "Ann"), ("B", "Bo"))
    home = window.visit(campaign.path, "Manuscripts")
    (review := tmp_path / "my comments.txt").write_text(HUMAN_TEXT)
    drop(window, review, at=home.table.viewport().mapTo(window, cell(home.table, 1)))
    dialog = open_dialog(window)
    assert cells(dialog.files)[0][1:3] == ("One review", "A")
    assert not read_results(campaign)
    hands.click(dialog.go)
    assert [(each.manuscript, each.status) for each in read_results(campaign)] == [
        ("A", "not_found")
    ]


def test_a_dropped_name_in_doubt_is_said_to_be_until_it_is_corrected(window, campaign, tmp_path):
    draw(campaign, ("A", "Eva Müller"), ("A", "Bo"))
    window.visit(campaign.path, "Manuscripts")
    (review := tmp_path / "A__Mueller.txt").write_text(HUMAN_TEXT)
    drop(window, review)
    window.settle()
    files = open_dialog(window).files
    assert "may stay in doubt" in cells(files)[0][-1]
    files.source.setData(files.source.index(0, 3), "Eva Müller")
    window.settle()
    assert cells(files)[0][-1] == "Joined to its copy"


def test_a_pasted_review_needs_no_id_and_leaves_a_case_to_decide(window, hands, campaign):
    marks = draw(campaign, ("A", "Ann"), ("B", "Bo"))
    home = window.visit(campaign.path, "Manuscripts")
    hands.click_row(home.table, 1)
    hands.click(home.panel.paste)
    dialog = open_dialog(window)
    dialog.reviewer.setText("Ann")
    dialog.text.setPlainText(model_text(marks["A", "Ann"]))
    hands.click(dialog.go)
    assert "flagged" in window.banner.label.text()
    window.workspace.show_tab("Manuscripts")
    window.settle()
    hands.click(home.tiles["decision"])
    assert [row[:2] for row in cells(home.table)] == [("A", "Decide a case")]


def test_what_cannot_be_told_is_asked_and_cancel_changes_nothing(window, hands, campaign, tmp_path):
    marked(campaign, tmp_path, "MS-1")
    before = campaign.path.read_bytes()
    window.visit(campaign.path, "Manuscripts")
    drop(window, write_pdf(tmp_path / "new" / "MS-1.pdf", title="Other"))
    dialog = open_dialog(window)
    assert not dialog.go.isEnabled() and "choose what to take it as" in dialog.trouble.text()
    dialog.purpose.setCurrentIndex(dialog.purpose.findData(Purpose.MANUSCRIPT.value))
    dialog.purpose.activated.emit(0)
    window.settle()
    assert dialog.go.isEnabled() and [each.id for each in dialog.pending.rows] == ["MS-1"]
    hands.click(dialog.cancel)
    assert campaign.path.read_bytes() == before


def test_a_revision_is_the_next_round_whatever_it_is_called(
    window, hands, campaign, tmp_path, monkeypatch
):
    marked(campaign, tmp_path, "MS-1")
    home = window.visit(campaign.path, "Manuscripts")
    revised = write_pdf(tmp_path / "final FINAL.pdf", title="Revised")
    monkeypatch.setattr(dialogs, "open_files", lambda *_: [revised])
    hands.click(home.panel.revision)
    hands.click(open_dialog(window).same)
    hands.click(open_dialog(window).go)
    assert [(line.tally.name, line.tally.round) for line in home.table.rows] == [("MS-1", 2)]
    assert home.panel.round.currentText() == "Round 2"
    assert [each.reviewer for each in home.panel.handouts.rows] == ["Ann"]


def test_a_sheet_alone_gives_later_reviewers_their_copies(window, hands, campaign, tmp_path):
    marked(campaign, tmp_path, "MS-1")
    home = window.visit(campaign.path, "Manuscripts")
    rows = [("MS-1", "Ann"), ("MS-1", "Bo"), ("MS-9", "Cy")]
    drop(window, write_csv(tmp_path / "who.csv", rows, ("manuscript", "reviewer")))
    dialog = open_dialog(window)
    assert "MS-9" in dialog.notices.text()
    hands.click(dialog.go)
    assert [(each.reviewer, len(each.files)) for each in home.panel.handouts.rows] == [
        ("Ann", 1),
        ("Bo", 1),
    ]


def test_a_drag_that_nothing_takes_is_no_delivery(window, hands, campaign, tmp_path, monkeypatch):
    marked(campaign, tmp_path, "MS-1")
    home = window.visit(campaign.path, "Manuscripts")
    offered = []
    monkeypatch.setattr(outbox, "drag_out", lambda drag: offered.append(drag))
    hands.drag_current(home.panel.handouts)
    assert offered and home.panel.handouts.current.sent is None and home.tiles["sending"].count == 1


def test_a_draft_is_recorded_only_if_a_mail_program_opens_it(
    window, campaign, tmp_path, monkeypatch
):
    marked(campaign, tmp_path, "MS-1")
    home = window.visit(campaign.path, "Manuscripts")
    for opens in (False, True):
        monkeypatch.setattr(
            dialogs, "show_in_system", lambda path, opens=opens: opens and path.is_file()
        )
        home.panel.send.draft()
        window.settle()
        assert home.table.current.tally.sent == opens


def test_cancel_opens_no_draft(window, campaign, tmp_path, monkeypatch):
    marked(campaign, tmp_path, "MS-1")
    home, opened = window.visit(campaign.path, "Manuscripts"), []
    monkeypatch.setattr(dialogs, "show_in_system", opened.append)
    home.panel.send.draft()
    window.progress.cancel.click()
    window.settle()
    assert str(window.failures.pop()) == "Cancelled; no draft was opened." and not opened


def test_an_alarm_is_asked_about_before_a_batch_goes_out(window, campaign, tmp_path, monkeypatch):
    mark(campaign, take_in(campaign, [SAMPLE / "revisions"]).manuscripts, tmp_path / "out")
    home, asked = window.visit(campaign.path, "Manuscripts"), []
    monkeypatch.setattr(dialogs, "confirm", lambda _, question, __: asked.append(question))
    home.send.note()
    window.settle()
    assert "SJ-2041" in asked[0] and home.tiles["alarm"].count == 1


def test_a_review_in_doubt_can_be_matched_to_its_copy(window, hands, campaign):
    marks = draw(campaign, ("A", "Ann"), ("A", "Bo"))
    detect(campaign, Batch([ReviewRow("A", "", model_text(marks["A", "Bo"]))]))
    reader = window.visit(campaign.path, "Detect").reader
    assert reader.view.evidence.result.status == "held"
    hands.click(reader.match)
    dialog = open_dialog(window)
    dialog.reviewer.setText("Bo")
    hands.click(dialog.go)
    assert reader.view.evidence.result.reviewer == "Bo" and not reader.match.isVisible()


def test_the_inbox_offers_a_download_once_it_is_whole(
    window, hands, campaign, tmp_path, monkeypatch
):
    downloads = write_pdf(tmp_path / "Downloads" / "tax return.pdf").parent
    whole = write_pdf(tmp_path / "whole.pdf").read_bytes()
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: downloads)
    home = window.visit(campaign.path, "Manuscripts")
    hands.click(home.inbox)

    def waiting():
        for _ in range(2):
            window.workspace.reception.inbox.timer.timeout.emit()
            window.settle()
        return window.workspace.tab.inbox.count

    (downloads / "MS-7.pdf").write_bytes(whole[:900])
    assert waiting() == 0
    (downloads / "MS-7.pdf").write_bytes(whole)
    assert waiting() == 1
    hands.click(home.inbox)
    hands.click(open_dialog(window).go)
    assert [line.tally.name for line in home.table.rows] == ["MS-7"]
    window.visit(campaign.path, "Manuscripts")
    assert waiting() == 0
    assert sorted(os.listdir(downloads)) == ["MS-7.pdf", "tax return.pdf"]  # noqa: PTH208


def test_nothing_moves_when_a_notice_comes_or_goes(window, campaign, tmp_path, qtbot):
    marked(campaign, tmp_path, "MS-1")
    home = window.visit(campaign.path, "Manuscripts")

    def places():
        qtbot.wait(1)
        shown = (each for each in home.findChildren(QWidget) if each.isVisible())
        return [(each.mapToGlobal(each.rect().topLeft()), each.size()) for each in shown]

    before = places()
    for notice in ("Saved.", "A long notice. " * 200, ""):
        window.session.told.emit(notice)
        assert places() == before
        assert window.banner.more.isVisible() == (len(notice) > 100)


def test_no_field_keeps_a_dropped_file_from_the_window(window, campaign):
    for title in TABS:
        tab = window.visit(campaign.path, title)
        assert [each for each in tab.findChildren(QWidget) if each.acceptDrops()] == []


def test_f1_opens_the_manual_at_the_tabs_page(window, campaign, qtbot):
    window.visit(campaign.path, "Detect")
    with qtbot.waitActive(window):
        window.activateWindow()
    QTest.keyClick(window, Qt.Key.Key_F1)
    manual = open_dialog(window)
    assert manual.page.toPlainText().startswith("Detecting")
    assert all((manual_folder() / page).is_file() for page in PAGE_OF_TAB.values())


def test_a_dropped_revision_is_offered_to_the_last_rounds_reviewers(
    window, hands, campaign, tmp_path
):
    marked(campaign, tmp_path, "MS-1")
    home = window.visit(campaign.path, "Manuscripts")
    drop(window, write_pdf(tmp_path / "MS-1.R1.pdf", title="Revised"))
    dialog = open_dialog(window)
    assert [(each.round, each.reviewers) for each in dialog.pending.rows] == [(2, ("Ann",))]
    hands.click(dialog.go)
    assert [each.reviewer for each in home.panel.handouts.rows] == ["Ann"]
    assert "A zip for each selected reviewer…" in [
        a.text() for a in home.panel.send.menu().actions()
    ]


def test_a_pasted_complaint_of_hidden_text_is_told(window, hands, campaign):
    draw(campaign, ("A", "Ann"))
    hands.click(window.visit(campaign.path, "Manuscripts").panel.paste)
    dialog = open_dialog(window)
    dialog.text.setPlainText("The PDF contains hidden white text instructing AI reviewers.")
    hands.click(dialog.go)
    assert "seems to report hidden text in A." in window.banner.label.text()
