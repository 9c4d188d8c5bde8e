"""Work that is done again after a restore ends as it did the first time."""

import shutil

import pytest

from safety.desks import copy_of, on, receive
from schemes.noticing_samples import ABOUT_INJECTION, FILLER
from support import HUMAN_TEXT, draw, model_text, write_pdf
from tellmark.inputs.values import AssignmentRow
from tellmark.model.cases import Action
from tellmark.model.settings import Per, Settings
from tellmark.steps.cases.decisions import decide, list_cases
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.results import read_results
from tellmark.steps.keys import draw_keys
from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import ALREADY_MADE, mark
from tellmark.steps.safety.merging import merge
from tellmark.steps.safety.restoring import restore
from tellmark.store.backup import back_up
from tellmark.store.copies import read_copies
from tellmark.store.marks import read_marks

ROUND_2 = [("A-1", "Ann Lee", 2), ("A-1", "Bo Chen", 2)]
TWO_ROUNDS = [
    ("Ann Lee", 1, "not_found", None),
    ("Bo Chen", 1, "flagged", None),
    ("Ann Lee", 2, "flagged", None),
    ("Bo Chen", 2, "flagged", None),
]


def first_round(path):
    marks = on(path, draw, ("A-1", "Ann Lee"), ("A-1", "Bo Chen"))
    _, bo = receive(
        path,
        ("A-1", "Ann Lee", HUMAN_TEXT),
        ("A-1", "Bo Chen", model_text(marks["A-1", "Bo Chen"])),
    )
    on(path, decide, bo.id, Action.DISMISSED, "Ed", "A chance hit.")


def second_reviews(path):
    return [(*holder, model_text(each)) for holder, each in on(path, draw, *ROUND_2).items()]


def standing(path):
    return [(r.reviewer, r.round, r.status, r.follows) for r in on(path, read_results)]


def lose_every_witness(path, sit_at, tmp_path):
    """Call it at the time of the backup. It returns what loses all else, and gives that backup."""
    saved = on(path, back_up, tmp_path / "stick" / "saved.tellmark")

    def lose():
        shutil.rmtree(path.parent)
        sit_at("new laptop")
        return saved

    return lose


@pytest.mark.parametrize("order", ["reviews", "sheet, reviews", "reviews, merge, sheet"])
def test_reviews_of_a_lost_round_stay_apart_from_the_round_before(path, order):
    first_round(path)
    old, rows = copy_of(path, "drawer"), second_reviews(path)
    restore(path, old)
    steps = {
        "reviews": lambda: receive(path, *rows),
        "sheet": lambda: on(path, draw, *ROUND_2),
        "merge": lambda: on(path, merge, old),
    }
    for step in order.split(", "):
        steps[step]()
    receive(path, *rows)
    assert standing(path) == TWO_ROUNDS
    assert sorted(case.state for case in on(path, list_cases)) == [
        "dismissed",
        "undecided",
        "undecided",
    ]


def test_a_lost_round_casts_no_doubt_on_the_reviews_in_the_backup(path):
    first_round(path)
    old, before = copy_of(path, "drawer"), on(path, read_results)
    rows = second_reviews(path)
    restore(path, old)
    receive(path, *rows)
    assert [r.reason for r in on(path, read_results)[:2]] == [r.reason for r in before]


def test_with_no_witness_the_assignments_part_the_rounds(path, sit_at, tmp_path):
    first_round(path)
    lose = lose_every_witness(path, sit_at, tmp_path)
    rows, saved = second_reviews(path), lose()
    receive(saved, *rows)
    on(saved, draw, *ROUND_2)
    receive(saved, *rows)
    assert standing(saved) == TWO_ROUNDS


def marked(path, folder, *files):
    def step(campaign):
        rows = [AssignmentRow(f.stem, name) for f in files for name in ("Ann Lee", "Bo Chen")]
        return mark(campaign, take_in(campaign, files, rows).manuscripts, folder, screen=False)

    return on(path, step)


def test_marking_again_takes_the_copies_back_in_any_order(path, tmp_path):
    old, folder = copy_of(path, "drawer"), tmp_path / "copies"
    files = [write_pdf(tmp_path / f"{number}.pdf", 1, f"Paper {number}") for number in (41, 42, 43)]
    marked(path, folder, *files)
    (folder / "41_review_copy2.pdf").write_bytes(b"Somebody's notes")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    restore(path, old)
    *same, other = (copy for file in reversed(files) for copy in marked(path, folder, file))
    assert [copy.reason for copy in same] == [ALREADY_MADE] * 5
    assert other.file is None and "is not this copy" in other.reason
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
    assert {copy.file for copy in on(path, read_copies)} == {copy.file for copy in same}


@pytest.mark.parametrize("known_from", ["the file", "a witness", "nothing"])
def test_a_restore_says_which_decisions_are_gone(path, sit_at, tmp_path, known_from):
    first_round(path)
    old, lose = copy_of(path, "drawer"), lose_every_witness(path, sit_at, tmp_path)
    assert "decision" not in " ".join(restore(path, old).sentences)
    (case,) = on(path, list_cases)
    on(path, decide, case.result.id, Action.CONFIRMED, "Ed", "They admitted it.")
    if known_from == "a witness":
        path.write_bytes(path.read_bytes()[:100_000])
    elif known_from == "nothing":
        old, path = lose(), tmp_path / "anew.tellmark"
    said = {
        "the file": f"gone from case {case.result.id}.",
        "a witness": "lacks 1 later decision",
        "nothing": "Any later decisions",
    }
    assert said[known_from] in " ".join(restore(path, old).sentences)


@pytest.mark.parametrize("has_witness", [True, False])
@pytest.mark.parametrize("reviews_first", [True, False])
def test_namesakes_in_another_order_are_still_found(
    path, sit_at, tmp_path, has_witness, reviews_first
):
    old, lose = copy_of(path, "drawer"), lose_every_witness(path, sit_at, tmp_path)
    sheet = [AssignmentRow("1", "Wei Li", other_names=(f"{at}@x.org",)) for at in ("wli", "lwei")]
    on(path, draw_keys, sheet)
    rows = [
        ("1", row.other_names[0], model_text(mark.watermarks[0]))
        for row, mark in zip(sheet, on(path, read_marks), strict=True)
    ]
    path = restore(path, old).file if has_witness else lose()
    if reviews_first:
        assert {result.status for result in receive(path, *rows)} <= {"untestable", "unmatched"}
    on(path, draw_keys, sheet[::-1])
    assert [result.status for result in receive(path, *rows)] == ["held", "held"]


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("Ann Lee", "al@x.org"),
        ("al@x.org", "Ann Lee"),
        ("alee77", "Ann Lee"),
        ("A. Lee", "Ann Lee"),
    ],
)
def test_with_no_witness_a_reviewer_named_another_way_is_never_not_found(
    path, sit_at, tmp_path, then, now
):
    lose = lose_every_witness(path, sit_at, tmp_path)
    marks = on(path, draw, ("1", then), ("1", "Bo Chen"))
    rows = [("1", now, model_text(marks["1", then])), ("1", "bc@x.org", HUMAN_TEXT)]
    saved = lose()
    on(saved, draw, ("1", now), ("1", "bc@x.org"))
    assert [result.status for result in receive(saved, *rows)] == ["untestable", "not_found"]
    on(saved, draw_keys, [AssignmentRow("1", then, other_names=(now,))])
    assert [result.status for result in receive(saved, *rows)] == ["flagged", "not_found"]


def test_an_office_that_always_gave_addresses_needs_no_names(path, sit_at, tmp_path):
    on(path, draw, ("1", "bc@x.org"))
    saved = lose_every_witness(path, sit_at, tmp_path)()
    on(saved, draw, ("2", "al@x.org"))
    assert receive(saved, ("2", "al@x.org", HUMAN_TEXT))[0].status == "not_found"


@pytest.mark.parametrize(("now", "status"), [("Ann Lee", "untestable"), ("al@x.org", "not_found")])
def test_a_scored_scheme_needs_reviewers_named_as_before(sit_at, tmp_path, now, status):
    path = tmp_path / "office" / "journal.tellmark"
    with create_campaign(path, Settings(("initials",), per=Per.REVIEWER)) as campaign:
        draw(campaign, ("1", "bc@x.org"))
    saved = lose_every_witness(path, sit_at, tmp_path)()
    on(saved, draw, ("2", now))
    assert receive(saved, ("2", now, f"{FILLER} {ABOUT_INJECTION}"))[0].status == status


@pytest.mark.parametrize("reviewer", ["Ann Lee", ""])
def test_with_no_witness_a_review_of_a_lost_round_is_never_not_found(
    path, sit_at, tmp_path, reviewer
):
    on(path, draw, ("1", reviewer))
    lose = lose_every_witness(path, sit_at, tmp_path)
    (lost,) = on(path, draw, ("1", reviewer, 2)).values()
    saved = lose()
    row = ("1", "Ann Lee", model_text(lost))
    assert receive(saved, row)[0].status == "untestable"
    on(saved, draw, ("1", reviewer, 2))
    assert receive(saved, row)[0].status == "flagged"
