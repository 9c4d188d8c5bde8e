import pytest

from cryptic.samples import STRING
from tellmark.lab.cryptic.step import extra_installed

pytest.importorskip("pytestqt")


@pytest.fixture
def dialog(window, campaign, target):
    from tellmark.gui.cryptic_dialog import CrypticDialog

    window.session.switch(campaign.path)
    made = CrypticDialog(window, window.session)
    made.open()
    window.settle()
    return made


def test_importing_lists_the_string(window, dialog, exported, monkeypatch):
    monkeypatch.setattr("tellmark.gui.dialogs.open_file", lambda *asked: exported)
    assert not dialog.export_button.isEnabled()
    dialog.import_button.click()
    window.settle()
    assert [(one.manuscript, one.string) for one in dialog.table.rows] == [("coral", STRING)]
    assert dialog.banner.label.text().startswith("1 string imported.")
    assert dialog.export_button.isEnabled()


def test_searching_needs_a_model_and_the_extra(dialog):
    assert not dialog.search_button.isEnabled()
    dialog.model.setText("a/model")
    assert dialog.search_button.isEnabled() == extra_installed()


def test_a_search_shows_its_loss_and_can_be_cancelled(
    model_name, window, dialog, paper, monkeypatch, qtbot
):
    monkeypatch.setattr("tellmark.gui.dialogs.open_files", lambda *asked: [paper])
    labels = []
    window.session.work_queue.progressed.connect(lambda label, *counts: labels.append(label))
    dialog.model.setText(model_name)
    dialog.search_button.click()
    qtbot.waitUntil(lambda: any("loss" in label for label in labels), timeout=300_000)
    window.session.work_queue.cancel()
    window.settle()
    assert "Cancelled" in str(window.failures.pop())
