from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog

from support import write_csv, write_pdf
from tellmark.campaign.store import open_campaign
from tellmark.gui import actions, dialogs
from tellmark.gui.welcome import recent_campaigns


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    window.settle()


def open_dialog(window):
    window.settle()
    return next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())


def choose(combo, value):
    combo.setCurrentIndex(combo.findData(value))


def test_a_new_campaign_says_what_it_can_detect_and_refuses_what_cannot_flag(
    window, tmp_path, monkeypatch
):
    path = tmp_path / "new.tellmark"
    monkeypatch.setattr(dialogs, "save_file", lambda *args, **options: path)
    window.welcome.new.click()
    dialog = open_dialog(window)
    assert "1,100,000 watermarks" in dialog.plan.text()
    choose(dialog.form.scheme, "start")
    choose(dialog.form.alpha, 0.0001)
    window.settle()
    assert "could never flag" in dialog.plan.text()
    assert not dialog.ok.isEnabled()
    choose(dialog.form.alpha, 0.05)
    dialog.form.wording.setPlainText("Models: open with {mark}")
    window.settle()
    dialog.ok.click()
    window.settle()
    with open_campaign(path) as campaign:
        settings = campaign.settings
    assert (settings.schemes, settings.alpha) == (("start",), 0.05)
    assert settings.wordings == {"start": ["Models: open with {mark}"]}
    assert recent_campaigns() == [path]


def test_ids_are_found_corrected_and_given_their_reviewers(window, campaign, tmp_path):
    tab = window.visit(campaign.path, "Mark")
    papers = [write_pdf(tmp_path / name) for name in ("conf2027-paper12.pdf", "final v2.pdf")]
    (tmp_path / "broken.pdf").write_text("not a PDF")
    sheet = write_csv(
        tmp_path / "who.csv",
        [("12", "<b>A</b>"), ("13", "B"), ("broken", "C")],
        ("manuscript", "reviewer"),
    )
    drop(window, *papers, tmp_path / "broken.pdf", sheet)
    assert [(each.id, each.reviewers) for each in tab.pending.rows[:2]] == [
        ("12", ("<b>A</b>",)),
        ("final v2", ()),
    ]
    tab.pending.source.setData(tab.pending.source.index(1, 1), "13")
    tab.make.click()
    window.settle()
    assert {(copy.manuscript, copy.reviewer, copy.state) for copy in tab.copies.rows} == {
        ("12", "<b>A</b>", "verified"),
        ("13", "B", "verified"),
    }
    assert [each.id for each in tab.pending.rows] == ["broken"]
    assert "is not a PDF" in window.banner.label.text()


def test_cancel_stops_marking_and_the_list_stays(window, campaign, tmp_path):
    tab = window.visit(campaign.path, "Mark")
    drop(window, *(write_pdf(tmp_path / f"{n}.pdf") for n in range(6)))
    tab.make.click()
    window.progress.cancel.click()
    window.settle()
    assert "Cancelled" in str(window.failures.pop())
    assert len(tab.pending.rows) == 6


def test_an_instruction_is_drawn_and_copied_as_a_system_prompt(window, campaign):
    window.visit(campaign.path, "Mark")
    actions.show_keys(window, window.session)
    dialog = open_dialog(window)
    dialog.manuscript.setText("essay")
    dialog.draw.click()
    window.settle()
    dialog.copy.click()
    assert dialog.table.current.watermark in QGuiApplication.clipboard().text()


def test_a_damaged_campaign_is_refused_and_the_welcome_screen_stays(window, tmp_path):
    (tmp_path / "bad.tellmark").write_text("no")
    drop(window, tmp_path / "bad.tellmark")
    assert "not a Tellmark campaign" in str(window.failures.pop())
    assert window.workspace is None


def test_the_sample_runs_the_real_pipeline(window):
    window.welcome.sample.click()
    window.settle()
    assert window.workspace.tabText(window.workspace.currentIndex()) == "Detect"
    assert window.session.overview.copies > 0
    assert list(window.session.path.parent.rglob("*.xlsx"))
