"""The day's four jobs, with every click after the drop counted."""

import pytest

from gui.hands import drop, open_dialog
from office.driving import cells
from support import HUMAN_TEXT, draw, model_text, write_csv, write_pdf
from tellmark.model.settings import Settings
from tellmark.steps.audit.auditing import audit
from tellmark.steps.create import change_settings


@pytest.mark.parametrize("per", ["manuscript", "reviewer"])
def test_a_submission_takes_two_clicks_and_a_later_reviewer_three(
    window, hands, campaign, tmp_path, per
):
    change_settings(campaign, Settings(per=per))
    window.visit(campaign.path, "Cases")
    drop(window, paper := write_pdf(tmp_path / "Downloads" / "MS-1.pdf"))
    hands.click(open_dialog(window).go)
    home = window.workspace.tab
    (copy,) = hands.drag_current(home.panel.handouts)
    assert hands.clicks == 2
    assert [answer.passed for answer in audit(campaign, [copy])] == [True]
    assert home.table.current.tally.sent == 1 and home.tiles["sending"].count == 0

    paper.unlink()
    drop(window, write_pdf(tmp_path / "Downloads" / "MS-2.pdf", title="Newts"))
    hands.click(open_dialog(window).go)
    hands.clicks = 0
    hands.click_row(home.table, 1)
    hands.click(home.panel.reviewer)
    hands.type(home.panel.reviewer, "Ann Lee")
    (hers,) = hands.drag_current(home.panel.handouts)
    assert hands.clicks == 3
    assert (home.panel.manuscript, home.panel.handouts.current.reviewer) == ("MS-1", "Ann Lee")
    assert (hers == copy) == (per == "manuscript")
    assert [answer.passed for answer in audit(campaign, [hers])] == [True]
    assert home.panel.handouts.current.sent.way == "dragged"

    hands.click(home.panel.reviewer)
    hands.type(home.panel.reviewer, "LEE, Ann; Bo Chen")
    assert window.banner.label.text().startswith("Added Bo Chen. Already listed: LEE, Ann. ")


def test_a_review_takes_one_click_to_its_result(window, hands, campaign, tmp_path):
    marks = draw(campaign, ("MS-1", "Ann"), ("MS-1", "Bo"))
    window.visit(campaign.path, "Manuscripts")
    review = tmp_path / "MS-1__Ann.txt"
    review.write_text(model_text(marks["MS-1", "Ann"]), "utf-8")
    drop(window, review)
    hands.click(open_dialog(window).go)
    assert hands.clicks == 1
    assert window.banner.label.text().startswith("This review: flagged.")
    reader = window.workspace.tab.reader
    assert reader.isVisible() and reader.view.evidence.result.reviewer == "Ann"


def test_a_weeks_export_takes_one_click_to_its_results(window, hands, campaign, tmp_path):
    marks = draw(campaign, *((f"MS-{n}", "Ann") for n in range(12)))
    rows = [(f"MS-{n}", "Ann", f"{HUMAN_TEXT} See table {n}.") for n in range(11)]
    rows.append(("MS-11", "Ann", model_text(marks["MS-11", "Ann"])))
    window.visit(campaign.path, "Audit")
    drop(window, write_csv(tmp_path / "week 12.csv", rows))
    hands.click(open_dialog(window).go)
    assert hands.clicks == 1
    assert window.banner.label.text() == "12 reviews: 1 flagged, 11 mark not found."
    table = window.workspace.tab.reviews.table
    assert table.isVisible() and cells(table)[0][:2] == ("Flagged", "MS-11")
