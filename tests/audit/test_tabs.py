import shutil
import zipfile

import numpy as np
import openpyxl
import pymupdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from audit.rewriting import merged, with_text
from tellmark.documents.views import MAX_PIXELS
from tellmark.gui import dialogs
from tellmark.store.copies import current_copies
from tellmark.store.opening import open_campaign
from tellmark.text import squeeze

CTRL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier


@pytest.fixture
def own(office, tmp_path):
    """The office's folder, in a copy that the test may change."""
    return shutil.copytree(office.folder, tmp_path / "office")


@pytest.fixture
def press(window, qtbot):
    def press(key, modifier):
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        qtbot.keyClick(window, key, modifier)
        window.settle()

    return press


def confirmations(path):
    with open_campaign(path) as campaign:
        return [copy.confirmed_by for copy in current_copies(campaign) if copy.confirmed_at]


def highlighted(viewer):
    selections = viewer.text.extraSelections()
    return [squeeze(selection.cursor.selectedText()) for selection in selections]


def pixels(viewer):
    picture = viewer.canvas.view.picture
    return np.frombuffer(picture.pixels, np.uint8).reshape(picture.height, picture.width, 3)


def test_both_sides_show_the_copy_in_step(window, office, press):
    window.resize(1280, 520)  # so that the text has to scroll
    tab = window.visit(office.path, "Audit")
    copy, viewer, controls = office.copies["bats", "Bo"], tab.viewer, tab.viewer.controls
    window.session.go_to.emit("Audit", copy.mark.id)
    window.settle()
    assert (viewer.shown.file.path, viewer.page) == (copy.file, 1)
    assert highlighted(viewer) == [line.text for line in copy.lines]
    assert viewer.canvas.boxes == [spot.box for spot in copy.placed if spot.page == 1]
    assert viewer.canvas.part_in_view()[3] > copy.placed[0].box[3]

    left, right = viewer.canvas.verticalScrollBar(), viewer.text.verticalScrollBar()
    left.triggerAction(left.SliderAction.SliderToMinimum)
    assert right.value() == 0 < right.maximum()
    right.triggerAction(right.SliderAction.SliderToMaximum)
    assert left.value() == left.maximum() > 0

    press(Qt.Key.Key_Right, ALT)
    assert "page 2, line 1" in viewer.text.toPlainText()
    assert (highlighted(viewer), viewer.canvas.boxes) == ([], [])
    press(Qt.Key.Key_J, CTRL)
    controls.engine.setCurrentIndex(1)
    window.settle()
    assert (viewer.page, highlighted(viewer)) == (4, [line.text for line in copy.lines])
    press(Qt.Key.Key_L, CTRL)
    assert (highlighted(viewer), viewer.canvas.boxes) == ([], [])

    controls.view.setCurrentText("Original")
    window.settle()
    assert "Following" not in viewer.text.toPlainText()
    controls.view.setCurrentText("Difference")
    window.settle()
    red_rows = np.flatnonzero((pixels(viewer)[..., 1] == 0).any(axis=1)) / viewer.canvas.scale
    _, top, _, bottom = next(s.box for s in copy.placed if (s.page, s.carrier) == (4, "font"))
    assert top - 2 < red_rows.min() < red_rows.max() < bottom + 2


def test_confirming_from_the_keyboard(window, own, press):
    path = own / "journal.tellmark"
    tab = window.visit(path, "Audit")
    table = tab.copies.table
    tab.person.setText("E. Ditor")
    press(Qt.Key.Key_Return, CTRL)
    assert (confirmations(path), table.currentIndex().row()) == (["E. Ditor"], 1)
    assert tab.copies.tally.text() == "1 of 6 confirmed"

    shown = tab.answer.source.path
    with_text(shown, shown, "Changed after it was shown")
    press(Qt.Key.Key_Return, CTRL)
    assert "not confirmed" in str(window.failures.pop())
    assert not tab.confirm.isEnabled()
    assert table.model().index(1, 2).data() == "Fails"
    assert confirmations(path) == ["E. Ditor"]

    table.selectRow(0)
    tab.take_back.click()
    window.settle()
    assert confirmations(path) == []
    tab.answer.source.path.write_bytes(b"")
    tab.copies.check_all.click()
    window.settle()
    assert tab.copies.tally.text() == "0 of 6 confirmed, 2 failing"


def test_is_this_ours(window, office, tmp_path, press, qtbot):
    tab = window.visit(office.path, "Audit")
    copy = office.copies["moths", "Bo"]
    with pymupdf.open() as document:
        document.new_page(width=14_173, height=14_173).insert_text((7_000, 7_000), "A wide page")
        document.save(tmp_path / "wide.pdf")
    window.take_files([merged(copy.file, tmp_path / "download.pdf"), tmp_path / "wide.pdf"])
    window.settle()
    assert "moths for Bo" in tab.verdict.reason.text()
    assert (tab.viewer.page, highlighted(tab.viewer)) == (2, [line.text for line in copy.lines])
    assert not tab.confirm.isEnabled()

    tab.enquiries.table.selectRow(1)
    window.settle()
    assert tab.verdict.headline.text() == "Not ours"
    tab.viewer.zoom(13)
    window.settle()
    canvas = tab.viewer.canvas
    assert canvas.view.picture.width * canvas.view.picture.height <= 1.01 * MAX_PIXELS
    left, _, right, _ = canvas.detail.box
    assert canvas.detail.width / (right - left) == pytest.approx(canvas.scale)

    QApplication.clipboard().setText(office.copies["voles", "Ann"].lines[0].text[20:])
    press(Qt.Key.Key_V, CTRL)
    qtbot.waitUntil(lambda: "voles for Ann" in tab.verdict.reason.text(), timeout=60_000)


def test_screen_tab(window, office, tmp_path, monkeypatch):
    tab = window.visit(office.path, "Screen")
    assert [each.summary for each in tab.files.rows] == ["1 alarm", "No alarm", "No alarm"]
    assert (tab.viewer.page, highlighted(tab.viewer)) == (2, [office.prompt])
    assert tab.viewer.canvas.boxes == [tab.findings.current.box]
    window.session.go_to.emit("Screen", office.papers["bats"])
    window.settle()
    assert tab.files.current.file.path == office.papers["bats"]

    with zipfile.ZipFile(tmp_path / "sent.zip", "w") as archive:
        archive.write(office.copies["voles", "Bo"].file, "voles.pdf")
        archive.writestr("broken.pdf", b"%PDF-1.7 nothing")
    window.session.go_to.emit("Screen", tmp_path / "sent.zip" / "voles.pdf")
    window.settle()
    assert [each.label for each in tab.findings.rows] == ["Alarm", *["Ours"] * 4]
    tab.viewer.controls.next_spot.click()
    window.settle()
    assert (tab.viewer.page, "not the authors" in tab.headline.text()) == (1, True)

    monkeypatch.setattr(dialogs, "save_file", lambda *_: tmp_path / "found.xlsx")
    tab.export()
    window.settle()
    results = [row[1] for row in openpyxl.load_workbook(tmp_path / "found.xlsx")["Files"].values]
    assert results[1:] == ["1 alarm", "1 alarm, our line", "Not screened", "No alarm", "No alarm"]


def test_an_empty_campaign_says_how_to_begin(window, campaign):
    assert window.visit(campaign.path, "Audit").empty.isVisible()
    assert window.visit(campaign.path, "Screen").empty.isVisible()
