"""The preview says how many rows will match, and the campaign remembers a correction."""

from support import HUMAN_TEXT, draw, tellmark, write_csv
from tellmark.gui.detect.import_dialog import ImportDialog
from tellmark.inputs.mapping import Mapping
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.intake import import_files, preview_sheets
from tellmark.store.opening import open_campaign

HEADER = ("id", "Our code", "reviewer", "review")


def office(tmp_path):
    with create_campaign(tmp_path / "c.tellmark") as campaign:
        draw(campaign, ("A-1", "Ann Lee"), ("A-2", "Bo Ray"))
    rows = [
        (1, "A-1", "Lee, Ann", HUMAN_TEXT),
        (2, "A-2", "Cy Au", HUMAN_TEXT),
        (3, "A-9", "Bo Ray", "Fine."),
    ]
    return tmp_path / "c.tellmark", write_csv(tmp_path / "r.csv", rows, HEADER)


def test_the_dialog_counts_and_remembers(window, tmp_path):
    campaign, sheet = office(tmp_path)
    tab = window.visit(campaign, "Detect")

    def opened():
        dialog = ImportDialog(tab, tab.session, [sheet], preview_sheets([sheet]))
        window.settle()
        return dialog

    dialog = opened()
    assert dialog.matches.text() == "0 of 3 rows will match a manuscript."
    dialog.form.boxes["manuscript"].setCurrentText("Our code")
    window.settle()
    assert dialog.matches.text().startswith("2 of 3 rows will match a manuscript, 1 of them with")
    with open_campaign(campaign) as file:
        import_files(file, [sheet], dialog.mappings)
    again = opened()
    assert again.form.mapping == Mapping("Our code", "reviewer", ("review",))
    assert "chosen last time" in again.advice.text() and again.mappings == {}


def test_the_command_line_counts_and_remembers(tmp_path):
    campaign, sheet = office(tmp_path)
    shown = tellmark("columns", sheet, "--campaign", campaign, "--manuscript", "our code", "--json")
    assert shown.json["matches"] == {"rows": 3, "manuscripts": 2, "reviewers": 1, "whole": True}
    found = tellmark("detect", campaign, sheet, "--json")
    assert [review["manuscript"] for review in found.json["reviews"]] == ["A-1", "A-2", "A-9"]
    assert "columns chosen last time" in found.stderr


def test_a_long_sheet_is_counted_by_its_first_rows_and_says_so(tmp_path):
    campaign, _ = office(tmp_path)
    rows = [("A-1", f"r{n}", "A sound paper.") for n in range(2_001)]
    sheet = write_csv(tmp_path / "long.csv", rows, ("manuscript", "reviewer", "review"))
    shown = tellmark("columns", sheet, "--campaign", campaign)
    assert "2,000 of the first 2,000 rows will match" in shown.stdout
