import pytest

from rehearsal.stand_in import PLAIN, Raw, Say, obey, requested
from tellmark.documents.pdf.engines import page_texts
from tellmark.gui import dialogs


@pytest.fixture
def tab(window, campaign):
    return window.visit(campaign.path, "Rehearse")


def plan_run(window, tab, url, trials):
    tab.by_api()
    dialog = tab.dialog
    assert not dialog.start.isEnabled() or dialog.models.text()
    dialog.address.setText(url)
    dialog.models.setText("m")
    dialog.trials.setValue(trials)
    window.settle()
    return dialog


def test_run_cancel_resume_read_and_export(window, tab, server, qtbot, monkeypatch, tmp_path):
    assert tab.empty.isVisible()
    server.script = [obey, server.hang, Say(f"<b>{PLAIN}</b>"), Raw(400, "Too long")]
    dialog = plan_run(window, tab, server.url, 3)
    assert dialog.summary.text().startswith("3 calls to 127.0.0.1")
    dialog.start.click()
    grid, trials = tab.results.grid, tab.results.trials
    qtbot.waitUntil(lambda: len(server.seen) == 2, timeout=120_000)
    qtbot.waitUntil(lambda: bool(grid.rows) and grid.rows[0].trials == 1, timeout=120_000)
    window.progress.cancel.click()
    window.settle()
    assert "Cancelled" in str(window.failures.pop())
    assert tab.resume.isVisible() and "2 calls" in tab.resume.text()

    monkeypatch.setattr(dialogs, "confirm", lambda _, question, action: "2 calls" in question)
    tab.resume.click()
    window.settle()
    assert not tab.resume.isVisible()
    assert (grid.rows[0].result, grid.rows[0].failed) == ("1 of 2 (50%)", 1)
    assert [trial.outcome for trial in trials.rows] == ["Mark came through", "No mark", "Failed"]
    (highlight,) = tab.results.answer.extraSelections()
    assert highlight.cursor.selectedText() == trials.rows[0].watermarks[0]
    trials.selectRow(1)
    assert tab.results.answer.toPlainText() == f"<b>{PLAIN}</b>"
    trials.selectRow(2)
    assert "Too long" in tab.results.note.text()

    monkeypatch.setattr(dialogs, "save_file", lambda *_: tmp_path / "grid.csv")
    tab.export()
    window.settle()
    assert "citation,font" in (tmp_path / "grid.csv").read_text("utf-8")


def test_a_real_manuscript_waits_for_a_yes_that_names_the_host(
    window, tab, server, paper, monkeypatch
):
    asked = []
    monkeypatch.setattr(dialogs, "confirm", lambda _, *words: asked.append(words))
    monkeypatch.setattr(dialogs, "open_file", lambda *_: paper)
    monkeypatch.setattr(window.session, "work", lambda *_, **__: pytest.fail("It started."))
    dialog = plan_run(window, tab, "https://models.invalid/v1", 1)
    rating = dialog.extras.boxes["rating"]
    rating.setChecked(True)
    dialog.choose.click()
    window.settle()
    assert not rating.isChecked() and not rating.isEnabled()
    dialog.start.click()
    ((question, action),) = asked
    assert "paper.pdf will leave this computer for models.invalid" in question
    assert action == "Send to models.invalid"

    dialog = plan_run(window, tab, "localhost", 1)
    assert not dialog.start.isEnabled() and "address must look like" in dialog.summary.text()


def test_by_hand_survives_closing_the_dialog(window, tab, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path)
    tab.by_hand()
    assert not tab.dialog.save.isEnabled()
    tab.dialog.chatbot.setText("Chat")
    tab.dialog.save.click()
    window.settle()
    tab.dialog.reject()

    tab.by_hand()
    dialog = tab.dialog
    assert dialog.sample.currentText() == "paper-1.pdf, for Chat"
    assert "peer review" in dialog.request.text() and not dialog.check.isEnabled()
    words = requested(" ".join(page_texts((tmp_path / "paper-1.pdf").read_bytes(), "pdfium")))
    dialog.answer.setPlainText(f"{words} counts moths.")
    dialog.check.click()
    window.settle()
    assert dialog.outcome.text().startswith("Mark came through")
    assert tab.results.grid.current.result == "1 of 1 (100%)"
    assert "counts moths" in tab.results.answer.toPlainText()
