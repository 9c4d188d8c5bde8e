from gui.hands import drop, open_dialog
from support import write_pdf


def test_closing_during_marking_stops_it(window, campaign, tmp_path):
    window.visit(campaign.path, "Cases")
    drop(window, *(write_pdf(tmp_path / f"MS-{n}.pdf", title=f"Moth {n}") for n in range(8)))
    dialog = open_dialog(window)
    dialog.go.click()
    dialog.close()
    window.settle()
    assert dialog.trouble.text().startswith("Cancelled") and window.session.overview.copies < 8
    assert dialog.close()
