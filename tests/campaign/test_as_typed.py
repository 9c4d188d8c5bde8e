"""Ids and names as an office really types them."""

import pytest

import tellmark
from support import HUMAN_TEXT, draw, model_text, write_csv
from tellmark.inputs.values import AssignmentRow
from tellmark.model.statuses import Status
from tellmark.steps.detect.corrections import id_choices
from tellmark.steps.detect.intake import left_in_doubt
from tellmark.steps.keys import draw_keys
from tellmark.steps.people.policy import permitted_reviewers, set_permitted


@pytest.fixture
def campaign(tmp_path):
    with tellmark.new_campaign(tmp_path / "c.tellmark") as opened:
        yield opened


@pytest.fixture
def marks(campaign):
    return draw(campaign, ("JFE-27-002", "Cy Dunn"), ("JFE-27-002", "Eva Müller"))


def only_result(campaign, path):
    [result] = tellmark.detect(campaign, path).results
    return result


@pytest.mark.parametrize(
    "typed",
    ["JFE–27–002", "JFE 27 002", "jfe_27 - 002", "JFE/27/002", "#JFE-27-002", "# JFE 27 002"],
)
def test_dashes_and_spaces_in_an_id_do_not_matter(campaign, marks, tmp_path, typed):
    rows = [(typed, "Cy Dunn", model_text(marks["JFE-27-002", "Cy Dunn"]))]
    for _ in range(2):
        result = only_result(campaign, write_csv(tmp_path / "r.csv", rows))
        assert (result.id, result.manuscript, result.status) == (1, "JFE-27-002", Status.FLAGGED)
    assert id_choices(campaign, typed) == (["JFE-27-002"], ["Cy Dunn", "Eva Müller"])


@pytest.mark.parametrize("typed", ["A–1–2", "A 12"])
def test_an_id_that_fits_two_or_none_stays_unmatched(campaign, tmp_path, typed):
    draw(campaign, ("A-1-2", "Cy Dunn"), ("A 1 2", "Cy Dunn"))
    sheet = write_csv(tmp_path / "r.csv", [(typed, "Cy Dunn", HUMAN_TEXT)])
    assert only_result(campaign, sheet).status is Status.UNMATCHED


@pytest.mark.parametrize(
    ("stem", "round_"),
    [
        ("JFE-27-002 R1 Cy Dunn", 2),
        ("JFE-27-002 R1 - Cy Dunn", 2),
        ("Cy Dunn JFE-27-002 R1", 2),
        ("JFE–27–002 R1 Cy Dunn", 2),
        ("JFE-27-002 Cy Dunn R1", None),
    ],
)
def test_a_revision_in_a_files_name_is_no_part_of_the_reviewers(
    campaign, marks, tmp_path, stem, round_
):
    draw_keys(campaign, [AssignmentRow("JFE-27-002", "Cy Dunn", 2)])
    (tmp_path / f"{stem}.txt").write_text(HUMAN_TEXT)
    result = only_result(campaign, tmp_path / f"{stem}.txt")
    assert (result.reviewer, result.round, result.status) == ("Cy Dunn", round_, Status.NOT_FOUND)


@pytest.mark.parametrize("header", [("Your name", "Your email"), ("Your full name", "Your e-mail")])
def test_a_forms_own_questions_name_the_reviewer(campaign, marks, tmp_path, header):
    review = model_text(marks["JFE-27-002", "Cy Dunn"])
    rows = [("2027-01-04", "Cy Dunn", "cy@example.org", "JFE-27-002", review)]
    sheet = write_csv(tmp_path / "r.csv", rows, ("Timestamp", *header, "Manuscript ID", "Review"))
    assert only_result(campaign, sheet).status is Status.FLAGGED


def test_your_name_is_named_where_it_is_not_read(campaign, marks, tmp_path):
    rows = [("Jo Bell", "JFE-27-002", "Cy Dunn", HUMAN_TEXT)]
    sheet = write_csv(tmp_path / "r.csv", rows, ("Your name", "Manuscript", "Reviewer", "Review"))
    found = tellmark.detect(campaign, sheet)
    assert found.results[0].reviewer == "Cy Dunn"
    assert any(each.startswith("Not read") and "Your name" in each for each in found.notices)


def test_doubt_is_known_before_the_import(campaign, marks):
    sure = [("JFE-27-002", name, None) for name in ("Cy Dunn", "Muller, Eva")]
    doubtful = [
        ("JFE-27-002", "Mueller", None),
        ("JFE-27-002", "", 1),
        ("JFE-27-002", "Cy Dunn", 2),
    ]
    assert left_in_doubt(campaign, sure + doubtful) == set(doubtful)


def test_withdrawing_from_an_unknown_name_is_not_called_done(campaign, marks):
    set_permitted(campaign, ["Cy Dunn"])
    assert set_permitted(campaign, ["Nunez"], False).sentence == "Nothing was changed."
    change = set_permitted(campaign, ["Cy Dunn", "Nunez"], False)
    assert "Nunez" in change.notices[0] and "Nunez" not in change.sentence
    assert permitted_reviewers(campaign) == []
