"""“Mark not found” is said only of a review that met every mark that it could carry."""

import shutil

import pytest

from safety.desks import copy_of, on, receive, statuses
from support import HUMAN_TEXT, draw, model_text
from tellmark.inputs.values import AssignmentRow
from tellmark.steps.detect import missing_marks
from tellmark.steps.detect.results import read_results
from tellmark.steps.keys import draw_keys
from tellmark.steps.mend.manuscripts import rename_manuscript
from tellmark.steps.people.policy import permitted_reviewers, set_permitted
from tellmark.steps.records.erasure import erase_person
from tellmark.steps.safety.restoring import restore
from tellmark.store.backup import back_up


@pytest.fixture(params=[0, 200], ids=["sieved", "few"])
def any_size(request, monkeypatch):
    monkeypatch.setattr(missing_marks, "_FEW_PARTS", request.param)


def now_stand(path):
    return [result.status for result in on(path, read_results)]


@pytest.mark.parametrize(
    ("signed", "in_the_end"), [("al@x.org", "flagged"), ("", "held"), ("Ann Lee", "held")]
)
def test_a_review_whose_mark_may_be_lost_waits_for_the_assignments(
    path, any_size, signed, in_the_end
):
    on(path, draw, ("1", "Bo Chen"), ("2", "Bo Chen"))
    receive(path, ("1", "", HUMAN_TEXT + " Before the backup."))
    old = copy_of(path, "drawer")
    added = [AssignmentRow("1", "Ann B. Lee", other_names=("al@x.org",))]
    on(path, draw_keys, added)
    mark = on(path, draw, ("1", "Ann B. Lee"))["1", "Ann B. Lee"]
    restore(path, old)
    rows = [("1", signed, model_text(mark)), ("1", "Bo Chen", HUMAN_TEXT), ("2", "", HUMAN_TEXT)]
    assert "Import the assignments" in receive(path, *rows)[0].reason
    assert now_stand(path) == ["not_found", "untestable", "not_found", "not_found"]
    on(path, draw_keys, added)
    assert statuses(path, *rows) == [in_the_end, "not_found", "not_found"]


@pytest.mark.parametrize("renamed_first", [True, False])
def test_a_renaming_after_the_backup_hides_no_lost_mark(path, any_size, renamed_first):
    on(path, draw, ("1", "Bo Chen"))
    old = copy_of(path, "drawer")
    if renamed_first:
        on(path, rename_manuscript, "1", "J-1", "Ed")
    holder = ("J-1" if renamed_first else "1", "Di Wu")
    text = model_text(on(path, draw, holder)[holder])
    restore(path, old)
    if renamed_first:
        assert statuses(path, ("1", "Di Wu", text)) == ["untestable"]
    on(path, rename_manuscript, "1", "J-1", "Ed")
    assert statuses(path, ("J-1", "Di Wu", text)) == ["flagged"]


def test_with_no_witness_only_a_recorded_mark_is_not_found(path, sit_at, tmp_path, any_size):
    on(path, draw, ("1", "Bo Chen"))
    saved = on(path, back_up, tmp_path / "stick" / "saved.tellmark")
    shutil.rmtree(path.parent)
    sit_at("new laptop")
    holders = [("1", "Bo Chen"), ("1", ""), ("2", "Ann Lee"), ("never marked", "Ann Lee")]
    rows = [(*holder, f"{HUMAN_TEXT} {number}") for number, holder in enumerate(holders)]
    assert statuses(saved, *rows) == ["not_found", *["untestable"] * 3]
    on(saved, draw, ("1", "Di Wu"), ("2", "Ann Lee"))
    assert statuses(saved, *rows) == [*["not_found"] * 3, "untestable"]


def test_a_review_that_could_carry_an_erased_mark_is_untestable(path, any_size):
    marks = on(path, draw, ("1", "Ann Lee"), ("1", "Bo Chen"), ("2", "Bo Chen"))
    on(path, erase_person, ["Ann Lee"])
    unsigned = ("1", "", model_text(marks["1", "Ann Lee"]))
    results = receive(path, unsigned, ("1", "Bo Chen", HUMAN_TEXT), ("2", "", HUMAN_TEXT))
    assert [result.status for result in results] == ["untestable", "not_found", "not_found"]
    assert "erased" in results[0].reason


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_permission_given_after_the_backup_holds(path, by_hand):
    marks = on(path, draw, ("1", "Cy Po"), ("1", "Ed Ox"), ("2", "Ed Ox"), ("1", "Flo Ma"))
    old = copy_of(path, "drawer")
    marks |= on(path, draw, ("3", "Di Wu"), ("3", "Gil Orr"))
    on(path, set_permitted, ["Cy Po", "Di Wu", "Flo Ma"])
    on(path, set_permitted, ["Ed Ox"], True, "1"), on(path, set_permitted, ["Gil Orr"], True, "3")
    on(path, set_permitted, ["Flo Ma"], False)
    shutil.copyfile(old, path) if by_hand else restore(path, old)
    results = receive(path, *((*holder, model_text(mark)) for holder, mark in marks.items()))
    assert {(r.manuscript, r.reviewer): r.status for r in results} == {
        **dict.fromkeys(marks, "permitted"),
        ("2", "Ed Ox"): "held",
        ("1", "Flo Ma"): "flagged",
    }


def test_a_stale_witness_gives_no_withdrawn_permission_back(path, sit_at):
    sit_at("ann")
    on(path, set_permitted, ["Cy Po"])
    sit_at("bo")
    on(path, set_permitted, ["Cy Po"], False)
    sit_at("ann")
    on(path, draw, ("1", "Cy Po"))
    assert on(path, permitted_reviewers) == []
