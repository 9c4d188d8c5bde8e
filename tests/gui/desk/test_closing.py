import shutil

import pytest

from gui.hands import drop, open_dialog
from gui.long_jobs import change_slowly
from support import HUMAN_TEXT, draw, write_csv, write_pdf
from tellmark.errors import Cancelled
from tellmark.gui import dialogs
from tellmark.gui.worker import on_campaign, to_window
from tellmark.progress import silent
from tellmark.steps.detect.intake import import_files
from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark
from tellmark.steps.views.overview import checked_overview, overview
from tellmark.store.claims import claim_file


def test_closing_during_marking_stops_it(window, campaign, tmp_path):
    window.visit(campaign.path, "Cases")
    drop(window, *(write_pdf(tmp_path / f"MS-{n}.pdf", title=f"Moth {n}") for n in range(8)))
    dialog = open_dialog(window)
    dialog.go.click()
    dialog.close()
    window.settle()
    assert dialog.trouble.text().startswith("Cancelled") and window.session.overview.copies < 8
    assert dialog.close()


def test_a_double_click_does_what_next_says(window, campaign, tmp_path):
    def stop_once_marks_are_drawn(label, *_):
        if label.startswith("Marking"):
            raise Cancelled

    papers = take_in(campaign, [write_pdf(tmp_path / "MS-1.pdf")], reviewers=("Ann", "Bo"))
    with pytest.raises(Cancelled):
        mark(campaign, papers.manuscripts, tmp_path / "out", progress=stop_once_marks_are_drawn)
    home = window.visit(campaign.path, "Manuscripts")
    assert home.table.current.needs == ("marking",)
    home.table.activated.emit(home.table.currentIndex())
    window.settle()
    assert home.table.current.needs == ("sending",)
    home.panel.send.note()
    window.settle()
    home.table.activated.emit(home.table.currentIndex())
    window.settle()
    assert home.panel.handouts.current.reviewer == "Bo" and home.panel.send.menu().isVisible()


def test_cancel_while_a_test_is_planned_tests_nothing(window, campaign, tmp_path):
    draw(campaign, ("A", "Ann"))
    import_files(campaign, [write_csv(tmp_path / "a.csv", [("A", "Ann", HUMAN_TEXT)])], {})
    window.visit(campaign.path, "Detect").test.click()
    window.progress.cancel.click()
    window.settle()
    assert str(window.failures.pop()) == "Cancelled; nothing was tested."
    assert overview(campaign).standing.runs == 0


def test_a_stop_after_the_marking_tells_of_it_and_leaves_the_reviews(window, campaign, tmp_path):
    draw(campaign, ("A", "Ann"))
    window.visit(campaign.path, "Manuscripts")
    sheet = write_csv(tmp_path / "a.csv", [("A", "Ann", HUMAN_TEXT)])
    drop(window, write_pdf(tmp_path / "MS-1.pdf"), sheet)
    dialog = open_dialog(window)
    queue = window.session.work_queue
    queue.started.connect(lambda label: label == "Reading the reviews" and dialog.stop.click())
    dialog.go.click()
    window.settle()
    assert window.banner.label.text().startswith("1 copy is marked")
    assert dialog.trouble.text().endswith("Choose “Test the reviews” to do the rest.")
    assert overview(campaign).reviews == 0


@pytest.mark.parametrize("progress", [to_window, silent], ids=["heeds", "is_killed"])
def test_a_window_closed_during_a_change_leaves_the_file_whole(
    window, campaign, tmp_path, qtbot, monkeypatch, progress
):
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    window.visit(campaign.path, "Manuscripts")
    size = campaign.path.stat().st_size
    window.session.work("Changing", on_campaign(change_slowly, progress))
    qtbot.waitUntil(lambda: campaign.path.stat().st_size > size, timeout=60_000)
    window.close()
    qtbot.waitUntil(window.isHidden, timeout=60_000)
    assert campaign.path.stat().st_size == size and not claim_file(campaign.path).exists()
    assert checked_overview(shutil.copy(campaign.path, tmp_path / "alone.tellmark")).reviews == 0
