import csv

import pytest
from openpyxl import load_workbook

from support import HUMAN_TEXT, draw, tellmark, write_csv
from tellmark.inputs.mapping import Mapping, load_mapping
from tellmark.inputs.values import AssignmentRow
from tellmark.model.marks import UnmarkedCopy
from tellmark.steps.assigning import Assigner
from tellmark.steps.detect.intake import import_files
from tellmark.steps.detect.reconciliation import reconcile
from tellmark.steps.detect.testing import run_test
from tellmark.steps.views.review_views import read_review
from tellmark.store.copies import record_unmarked_copy


def states(items):
    return [(item.manuscript, item.reviewer, item.state) for item in items]


def test_reconcile_accounts_for_every_row_and_copy(campaign, tmp_path):
    draw(campaign, ("A", "Ann"), ("A", "Bo"), ("A", "Cy"))
    rows = [
        ("A", "Ann", HUMAN_TEXT),
        ("A", "ann", HUMAN_TEXT),
        ("A", "Ann", HUMAN_TEXT + " I have changed my mind."),
        ("A", "Bo", ""),
        ("=cmd", "Di", HUMAN_TEXT),
    ]
    import_files(campaign, [write_csv(tmp_path / "r.csv", rows)], {})
    found = tellmark("reconcile", campaign.path, "--json", "--report", tmp_path / "out.csv").json
    assert [row["state"] for row in found["rows"]] == [
        *("matched", "repeated", "changed", "no_text", "unmatched")
    ]
    assert [(copy["reviewer"], copy["state"]) for copy in found["copies"]] == [
        *(("Ann", "matched"), ("Bo", "no_text"), ("Cy", "no_review"))
    ]
    run_test(campaign)
    assert read_review(campaign, 3).text.endswith("I have changed my mind.")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        written = list(csv.DictReader(file))
    assert [row["item"] for row in written] == ["row"] * 5 + ["copy"] * 3
    assert written[4]["manuscript"] == "'=cmd"

    told = tellmark("reconcile", campaign.path, "--report", tmp_path / "out.xlsx")
    assert "3 copies: 1 matched, 1 no text, 1 no review yet." in told.stdout
    assert load_workbook(tmp_path / "out.xlsx").active.max_row == 9


def test_a_shared_copy_is_accounted_for_by_assignment(campaign, tmp_path):
    draw(campaign, ("A", ""), ("B", ""), ("A", "Own"))
    assigner = Assigner(campaign)
    submission, round_id = assigner.catalogue.ensure("A", None)
    for reviewer in ("Ann", "Bo", "Plain", "Silent"):
        person = assigner.assign(AssignmentRow("A", reviewer), submission, round_id)
        if reviewer in ("Plain", "Silent"):
            record_unmarked_copy(campaign, UnmarkedCopy(round_id, person, "", ""), tmp_path)
    rows = [("A", name, f"{HUMAN_TEXT} {name}") for name in ("ANN", "", "Plain")]
    import_files(campaign, [write_csv(tmp_path / "r.csv", rows)], {})
    copies = reconcile(campaign).copies
    assert states(copies) == [
        ("A", "Ann", "matched"),
        ("A", "Bo", "no_review"),
        ("A", "Own", "no_review"),
        ("A", "Plain", "unmatched"),
        ("A", "Silent", "no_review"),
        ("B", "", "no_review"),
    ]
    assert "may be this one" in copies[1].note


@pytest.fixture
def odd_sheet(tmp_path):
    return write_csv(
        tmp_path / "odd.csv", [("A", "Ann", HUMAN_TEXT, "x")], ("Dossier", "Qui", "Avis", "Autre")
    )


def test_columns_corrects_and_saves_a_mapping_that_detect_takes(campaign, odd_sheet, tmp_path):
    draw(campaign, ("A", "Ann"))
    saved = tmp_path / "columns.json"
    assert tellmark("columns", odd_sheet, "--json").json == {
        "system": None,
        "columns": ["Dossier", "Qui", "Avis", "Autre"],
        "mapping": None,
    }
    options = ("--manuscript", "dossier", "--reviewer", "QUI", "--text", "Avis", "--text", "autre")
    assert "review text" in tellmark("columns", odd_sheet, *options, "--save", saved).stdout
    assert load_mapping(saved) == Mapping("Dossier", "Qui", ("Avis", "Autre"))
    detected = tellmark("detect", campaign.path, odd_sheet, "--mapping", saved, "--json").json
    assert [review["status"] for review in detected["reviews"]] == ["not_found"]


def test_columns_refuses_a_wrong_header_and_never_replaces_the_sheet(odd_sheet):
    before = odd_sheet.read_bytes()
    wrong = tellmark("columns", odd_sheet, "--manuscript", "Nope")
    assert (wrong.returncode, "has no column “Nope”" in wrong.stderr) == (2, True)
    options = ("--manuscript", "Dossier", "--text", "Avis", "--save", odd_sheet)
    assert tellmark("columns", odd_sheet, *options).returncode == 2
    assert odd_sheet.read_bytes() == before
