"""The tab, driven in the real window. Each window starts processes, so each test is a whole job."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QMessageBox

from support import HUMAN_TEXT, draw, model_text, write_csv
from tellmark.gui import dialogs
from tellmark.model.settings import Settings
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.intake import import_files
from tellmark.steps.detect.ledger import standing

FIXTURES = Path(__file__).parents[2] / "reviews" / "fixtures"


def open_dialog(tab):
    (dialog,) = (child for child in tab.findChildren(QDialog) if child.isVisible())
    return dialog


def highlighted(tab):
    return [part.cursor.selectedText() for part in tab.reader.view.text.extraSelections()]


def listed(page):
    return [
        (page.listing.manuscripts[at], page.listing.state(at))
        for at in (page.table.rows[n] for n in page.table.source.shown)
    ]


@pytest.fixture
def do(window, qtbot):
    def act(action, *values):
        action(*values)
        pause = window.workspace.tab.controls.pause
        qtbot.waitUntil(lambda: not pause.isActive())
        window.settle()

    return act


def test_from_an_odd_sheet_to_a_report(window, do, campaign, tmp_path, monkeypatch, questions):
    marks = draw(campaign, ("A", "Ann"), ("B", "<b>Bo"), ("C", "Cy"), ("D", "Di"))
    rows = [
        ("A", "Ann", model_text(marks["A", "Ann"])),
        ("B", "<b>Bo", HUMAN_TEXT),
        ("see", "Cy", model_text(marks["C", "Cy"])),
    ]
    sheet = write_csv(tmp_path / "odd.csv", rows, ("Dossier", "Qui", "Avis"))
    tab = window.visit(campaign.path, "Detect")
    assert tab.empty.isVisible()

    do(tab.take_files, [sheet])
    dialog = open_dialog(tab)
    assert not dialog.go.isEnabled()
    dialog.form.boxes["manuscript"].setCurrentText("Dossier")
    dialog.form.boxes["reviewer"].setCurrentText("Qui")
    dialog.form.texts.item(2).setCheckState(Qt.CheckState.Checked)
    monkeypatch.setattr(dialogs, "save_file", lambda *_: tmp_path / "columns.json")
    monkeypatch.setattr(dialogs, "open_file", lambda *_: tmp_path / "columns.json")
    do(dialog.save.click)
    dialog.reject()

    do(tab.take_files, [sheet, tmp_path / "missing.csv"])
    dialog = open_dialog(tab)
    do(dialog.load.click)
    do(dialog.go.click)
    box = open_dialog(tab)
    assert isinstance(box, QMessageBox) and "missing.csv" in box.text()
    box.close()
    assert listed(tab.reviews) == [("see", "unmatched"), ("A", "waiting"), ("B", "waiting")]
    assert standing(campaign).runs == 0
    assert tab.summary.advice.text() == "Choose “Test the reviews” when all are in."

    do(tab.pages.setCurrentWidget, tab.accounts)
    assert listed(tab.accounts)[:3] == [
        ("see", "unmatched"),
        ("C", "no_review"),
        ("D", "no_review"),
    ]
    do(tab.accounts.table.selectRow, 0)
    do(tab.reader.match.click)
    dialog = open_dialog(tab)
    assert dialog.manuscript.choices.stringList() == ["A", "B", "C", "D"]
    do(dialog.go.click)
    assert "No copy was made" in dialog.problem.text()
    do(dialog.manuscript.setText, "c")
    assert dialog.reviewer.choices.stringList() == ["Cy"]
    do(dialog.go.click)
    assert tab.account.text().startswith("3 imported rows: 3 matched.")

    do(tab.test.click)
    assert not questions
    assert tab.summary.counts["flagged"].text() == "2 flagged"
    assert "1 in 1,000" in tab.summary.guarantee.text()
    assert highlighted(tab) == [marks["A", "Ann"]]
    tab.reviews.search.setText("<B>")
    assert listed(tab.reviews) == [("B", "not_found")]
    tab.reviews.search.clear()
    tab.reviews.filter.setCurrentIndex(tab.reviews.filter.findData("flagged"))
    assert listed(tab.reviews) == [("A", "flagged"), ("c", "flagged")]
    do(tab.test.click)
    assert "nothing was spent" in window.banner.label.text()

    monkeypatch.setattr(dialogs, "save_file", lambda *_: tmp_path / "report.csv")
    do(tab.export)
    assert marks["A", "Ann"] in (tmp_path / "report.csv").read_text("utf-8-sig")
    monkeypatch.setattr(dialogs, "save_file", lambda *_: sheet)
    do(tab.export)
    assert "one of the inputs" in str(window.failures.pop())

    sent = []
    window.session.go_to.disconnect()
    window.session.go_to.connect(lambda *where: sent.append(where))
    tab.reader.open_case.click()
    assert sent == [("Cases", 1)]


def test_pasting_one_review_and_a_recognised_export(window, do, qtbot, campaign):
    marks = draw(campaign, ("A", "Ann"))
    tab = window.visit(campaign.path, "Detect")
    do(tab.paste)
    dialog = open_dialog(tab)
    assert dialog.manuscript.choices.stringList() == ["A"]
    dialog.manuscript.setText("AA")
    dialog.reviewer.setText("Ann")
    dialog.text.setPlainText(model_text(marks["A", "Ann"]))
    do(dialog.go.click)
    assert "“AA”" in dialog.problem.text() and window.session.overview.reviews == 0
    dialog.manuscript.setText("A")
    do(qtbot.keyClick, dialog.reviewer, Qt.Key.Key_Return)
    assert not dialog.isVisible()
    assert tab.reader.view.status.text() == "Flagged"

    do(tab.take_files, [FIXTURES / "ojs.csv"])
    dialog = open_dialog(tab)
    assert "OJS" in dialog.advice.text() and dialog.mappings == {}
    do(qtbot.keyClick, dialog, Qt.Key.Key_Return)
    assert "was read as an export of OJS" in window.banner.label.text()


def test_previewing_and_testing_x(window, do, qtbot, crowded, questions):
    import_files(crowded, [crowded.sheet], {})
    tab = window.visit(crowded.path, "Detect")
    controls, page, picture = tab.controls, tab.matrix, tab.matrix.picture
    assert not controls.isVisible()

    def choose(method):
        do(controls.method.setCurrentIndex, controls.method.findData(method))

    tab.expert.click()
    choose("greedy")
    assert page.isVisible() and page.view.preview.method == "greedy"
    controls.rho.setValue(0)
    do(controls.omega.setValue, 0)
    assert page.message.isVisible() and "infeasible" in page.message.text()
    controls.method.setCurrentIndex(controls.method.findData("exact"))
    do(controls.rho.setValue, -1)
    assert page.view.kept_columns == page.view.shape[1] and "optimal" in page.caption.text()
    questions.answer = False
    do(tab.test.click)
    assert "use up the error budget" in questions.pop()
    choose("single")
    assert "not for the campaign" in page.caption.text()
    do(qtbot.keyClicks, controls.alpha, "x")
    assert "must be a number" in page.message.text()
    assert standing(crowded).runs == 0

    questions.answer = True
    do(tab.expert.click)
    do(tab.test.click)
    assert "may be set aside" in questions.pop() and standing(crowded).method == "recycle"
    view = page.view
    assert view.preview is None and view.found_rows == 3
    assert tab.summary.left.text() == "Error budget left: 50%"

    last = len(view.entries) - 1
    picture.zoom_by(100)
    picture.point_at(last)
    drawing = picture.drawing
    assert drawing.down.scroll > 0
    x, y = drawing.across.pixel(view.columns[last] + 0.5), drawing.down.pixel(view.rows[last] + 0.5)
    spot = drawing.corner + QPoint(int(x), int(y))
    do(lambda: qtbot.mouseClick(picture.viewport(), Qt.MouseButton.LeftButton, pos=spot))
    assert highlighted(tab) == [view.watermarks[view.columns[last]]]
    assert "It was not tested" in tab.reader.view.findings.text()
    do(qtbot.keyClick, picture, Qt.Key.Key_Left)
    assert highlighted(tab) == [view.watermarks[view.columns[last - 1]]]
    qtbot.keyClick(picture, Qt.Key.Key_0)
    assert picture.verticalScrollBar().maximum() == 0 and not picture.grab().isNull()

    page.way.setCurrentIndex(1)
    do(page.grid.setCurrentIndex, page.grid.model().index(0, 0))
    assert page.grid.currentIndex().data() == "1  (flagged)"
    assert highlighted(tab) == [crowded.marks[view.manuscripts[0], "Ann"]]
    page.way.setCurrentIndex(2)
    stood = standing(crowded)
    assert len(page.discards.reviews.rows) == stood.discarded_reviews > 0
    assert len(page.discards.watermarks.rows) == stood.discarded_watermarks > 0

    do(tab.again.click)
    assert standing(crowded).spent > stood.spent


def test_a_scored_layer_shows_p_values_and_why(window, do, qtbot, tmp_path):
    with create_campaign(tmp_path / "l.tellmark", Settings(("citation", "acrostic"))) as campaign:
        marks = draw(campaign, ("A", "Ann"), ("B", "Bo"))
        key = marks["A", "Ann"].split(" + ")[1]
        follows = " ".join(f"{letter.upper()}ata of the study are in the table." for letter in key)
        rows = [("A", "Ann", follows), ("B", "Bo", f"{HUMAN_TEXT}\u200b " * 20)]
        detect(campaign, [write_csv(tmp_path / "r.csv", rows)])
    tab = window.visit(campaign.path, "Detect")
    view, page = tab.reader.view, tab.matrix
    assert "acrostic" in view.findings.text() and "A flag needs 1 in" in view.findings.text()
    assert view.detail.isVisible() and "Key" in view.detail.toPlainText()

    do(page.layer.setCurrentIndex, 1)
    assert page.scores.isVisible() and not page.scores.grab().isNull()
    xs, ys = page.scores.places()
    assert ys[0] < ys[1]
    spot = QPoint(int(xs[1]), int(ys[1]))
    do(lambda: qtbot.mouseClick(page.scores, Qt.MouseButton.LeftButton, pos=spot))
    assert view.status.text() == "Mark not found" and not highlighted(tab)
    assert "cohort.●" in view.text.toPlainText() and "●\xa0U+200B" in view.notes.text()
