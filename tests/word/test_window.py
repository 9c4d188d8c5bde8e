from gui.hands import drop, open_dialog
from support import write_pdf
from tellmark.documents.views import BODY_READER, READERS
from tellmark.store.copies import current_copies
from word.manuscripts import write_docx


def test_a_dropped_word_submission_is_marked_and_shown_in_audit(window, campaign, tmp_path):
    folder = tmp_path / "0007"
    write_docx(folder / "Manuscript.docx")
    write_docx(folder / "Cover letter.docx", "Dear editor")
    write_pdf(folder / "Figure 1.pdf", 1)
    window.visit(campaign.path, "Manuscripts")
    window.resize(1366, 740)
    drop(window, folder)
    dialog = open_dialog(window)
    assert [each.id for each in dialog.pending.rows] == ["0007"]
    dialog.go.click()
    window.settle()
    (copy,) = current_copies(campaign)
    window.session.go_to.emit("Audit", copy.mark.id)
    window.settle()
    tab = window.workspace.tab
    tab.viewer.controls.engine.setCurrentText(READERS[BODY_READER])
    window.settle()
    assert tab.answer.passed and tab.viewer.ready and tab.viewer.remark.isVisible()
    assert copy.lines[0].text in tab.viewer.text.toPlainText()
