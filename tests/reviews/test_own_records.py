"""What Tellmark writes lies in the same folders as the reviews, and gets dropped with them."""

import pytest

from support import HUMAN_TEXT, draw, model_text, write_csv
from tellmark.errors import TellmarkError
from tellmark.inputs.assignments import read_assignment_list
from tellmark.inputs.reading import read_reviews
from tellmark.reports.case import write_case_pdf
from tellmark.reports.case_list import export_cases
from tellmark.reports.export import write_report
from tellmark.reports.keys import export_keys
from tellmark.reports.person import export_person
from tellmark.reports.reconciliation import export_reconciliation
from tellmark.steps.desk.sorting import Purpose, sort_arrivals
from tellmark.steps.detect.detecting import detect
from tellmark.steps.records.receipts import write_receipt
from tellmark.steps.safety.recovery import write_sheet

WRITERS = {
    "keys.csv": export_keys,
    "report.csv": write_report,
    "report.xlsx": write_report,
    "report.pdf": write_report,
    "cases.csv": export_cases,
    "cases.xlsx": export_cases,
    "accounts.xlsx": export_reconciliation,
    "ann.xlsx": lambda campaign, path: export_person(campaign, ["Ann Lee"], path),
    "12_evidence.pdf": lambda campaign, path: write_case_pdf(campaign, 1, path),
    "receipt.txt": write_receipt,
    "recovery.txt": write_sheet,
}


@pytest.fixture
def records(campaign, tmp_path):
    marks = draw(campaign, ("12", "Ann Lee"), ("12", "Bob Roy"))
    rows = [("12", "Ann Lee", model_text(marks["12", "Ann Lee"])), ("12", "B. Roy", HUMAN_TEXT)]
    detect(campaign, [write_csv(tmp_path / "reviews.csv", rows)])
    (folder := tmp_path / "records").mkdir()
    for name, write in WRITERS.items():
        write(campaign, folder / name)
    return folder


def test_none_is_read_as_a_review(records):
    batch = read_reviews([records])
    assert not batch.reviews
    assert sorted(each.split(" is one of Tellmark's own")[0] for each in batch.failures) == sorted(
        WRITERS
    )


def test_results_assign_nobody_and_are_left_alone_when_dropped(campaign, records):
    with pytest.raises(TellmarkError, match="own records"):
        read_assignment_list(records / "cases.csv")
    dropped = [records / name for name in ("report.pdf", "report.xlsx", "accounts.xlsx")]
    assert {each.purpose for each in sort_arrivals(campaign, dropped)} == {Purpose.NONE}
    assert len(read_assignment_list(records / "keys.csv").rows) == 2
