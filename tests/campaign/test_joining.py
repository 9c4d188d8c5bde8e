"""Who wrote a review and which copy they had, however the office's files spell it."""

import csv
import random
from dataclasses import replace

import pytest

import tellmark
from support import HUMAN_TEXT, draw, look_alikes, model_text
from tellmark.errors import TellmarkError
from tellmark.inputs.values import AssignmentRow, Batch, ReviewRow
from tellmark.model.names import name_key, resemble
from tellmark.model.reviews import Origin
from tellmark.model.statuses import Gap, Hold
from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import change_settings
from tellmark.steps.detect.corrections import correct_join
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.reconciliation import reconcile
from tellmark.steps.detect.results import read_results, tally
from tellmark.steps.detect.testing import run_test
from tellmark.steps.keys import draw_keys
from tellmark.steps.people.policy import set_permitted
from tellmark.steps.records.erasure import erase_person
from tellmark.store.people import read_people


def check(campaign, *rows):
    rows = [row if isinstance(row, ReviewRow) else ReviewRow(*row) for row in rows]
    return detect(campaign, Batch(rows)).results


def outcome(campaign, *row):
    (result,) = check(campaign, row)
    return result.hold or result.status


def share_marks(campaign):
    change_settings(campaign, replace(campaign.settings, per="manuscript"))


@pytest.mark.parametrize(
    "spelling",
    [
        *("Lee, Ann", "Dr Ann Lee", "Dr. Ann Lee", "LEE Ann", "ann lee", "Prof. Dr. Ann Lee"),
        *("Ann Lee, PhD", "Lee, Dr Ann", "Ann_Lee", "Ánn Lee", "Ann Lee <al@x.org>"),
    ],
)
def test_spellings_of_a_name_are_one_person(campaign, spelling):
    marks = draw(campaign, ("12", "Ann Lee"), ("12", "Bo Chen"))
    assert outcome(campaign, "12", spelling, model_text(marks["12", "Ann Lee"])) == "flagged"
    assert len(read_people(campaign)) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ann Lee", "Ann Li"), ("Reviewer 12", "Reviewer 21"), ("a@x.org", "a@y.org")],
)
def test_other_names_have_other_keys(one, other):
    assert name_key(one) != name_key(other)


def test_garbled_accents_and_initials_resemble_the_name():
    for spelling in ("Jiří Dvořák".encode("cp1250").decode("cp1252"), "J. Dvorak", "Dvorak"):
        assert resemble(spelling, "Jiří Dvořák")
    assert not resemble("Ann Lee", "Jiří Dvořák")


def test_two_orders_of_a_name_on_one_manuscript_are_two_people(campaign):
    marks = draw(campaign, ("1", "Wei Li"), ("1", "Li Wei"))
    assert draw(campaign, ("1", "Li Wei"), ("1", "Wei Li")) == marks and len(marks) == 2
    assert outcome(campaign, "1", "Li Wei", model_text(marks["1", "Li Wei"])) == "flagged"
    assert outcome(campaign, "1", "Dr Wei Li", model_text(marks["1", "Wei Li"])) is Hold.WRITER


def test_any_sheet_pairs_a_name_with_an_address(campaign):
    marks = draw(campaign, ("1", "Ann Lee"), ("2", "Ann Lee"))
    (early,) = check(campaign, ("1", "al@x.org", model_text(marks["1", "Ann Lee"])))
    assert early.hold is Hold.WRITER and "for Ann Lee" in early.reason
    check(campaign, ReviewRow("2", "al@x.org", HUMAN_TEXT, other_ids=(("2", "Lee, Ann"),)))
    assert tally(read_results(campaign)) == {"flagged": 1, "not_found": 1}


def test_namesakes_with_other_addresses_stay_apart(campaign):
    rows = [AssignmentRow(n, "Wei Wang", other_names=(f"wang{n}@x.org",)) for n in "12"]
    draw_keys(campaign, rows)
    set_permitted(campaign, ["wang1@x.org"])
    assert len(read_people(campaign)) == 2
    assert [outcome(campaign, n, "Wei Wang", HUMAN_TEXT) for n in "12"] == [
        "permitted",
        "not_found",
    ]
    with pytest.raises(TellmarkError, match="Several reviewers"):
        set_permitted(campaign, ["Wei Wang"])


@pytest.mark.parametrize("common", ["office@journal.org", "Reviewer 1", "unknown"])
def test_an_id_that_many_rows_share_joins_nobody(campaign, common):
    names = ["Ann Lee", "Bo Chen", "Cy Diaz"]
    draw_keys(
        campaign,
        [AssignmentRow(str(n), name, other_names=(common,)) for n, name in enumerate(names)],
    )
    assert sorted(person.name for person in read_people(campaign).values()) == names


def test_a_late_reviewer_may_have_had_either_copy(campaign):
    draw(campaign, ("1", ""))
    marks = draw(campaign, ("1", "Wei Chen"))
    assert outcome(campaign, "1", "Chen, Wei", model_text(marks["1", "Wei Chen"])) == "flagged"
    assert outcome(campaign, "1", "Bo Roy", model_text(marks["1", ""])) == "flagged"
    assert (
        outcome(campaign, "1", "W. Chen", f"{model_text(marks['1', 'Wei Chen'])} So.")
        is Hold.WRITER
    )


def test_each_mark_of_a_doubtful_join_is_paid_for(campaign):
    draw(campaign, *(("1", name) for name in ("Ann Lee", "Bo Chen", "Cy Diaz")))
    (cited,) = look_alikes(campaign, 1, 7)
    found = detect(campaign, Batch([ReviewRow("1", "Someone Else", f"See {cited}.")]))
    assert found.standing.spent == pytest.approx(3 / campaign.schemes[0].size)
    assert found.results[0].status == "not_found" and "all 3 marks" in found.results[0].reason
    assert [row.state for row in reconcile(campaign).rows] == ["doubtful"]


def test_a_correction_is_remembered_for_all_their_rows(campaign):
    marks = draw(campaign, ("1", "Ann Lee"), ("2", "Ann Lee"), ("2", "Bo Chen"), ("3", "Ann Lee"))
    rows = [(n, "alee77", model_text(marks[n, "Ann Lee"])) for n in "123"]
    first, _ = check(campaign, *rows[:2])
    correct_join(campaign, first.id, "1", "Ann Lee", None)
    assert [result.status for result in check(campaign, *rows)] == ["flagged"] * 3


def test_a_hit_on_another_reviewers_copy_stays_held_after_a_correction(campaign):
    marks = draw(campaign, ("1", "Ann Lee"), ("1", "Bo Chen"))
    (found,) = check(campaign, ("1", "", model_text(marks["1", "Bo Chen"])))
    correct_join(campaign, found.id, "1", "Ann Lee", None)
    run_test(campaign)
    assert read_results(campaign)[0].hold is Hold.OTHER_COPY


@pytest.mark.parametrize(
    ("writer", "expected"),
    [
        ("Dvořák, Jiří", "permitted"),
        ("Jiri Dvorak", "permitted"),
        ("Jiøí Dvoøák", Hold.PERMISSION),
        ("J. Dvořák", Hold.PERMISSION),
        ("x71@uni.example", Hold.PERMISSION),
        ("", Hold.PERMISSION),
        ("Ann Lee", "flagged"),
    ],
)
def test_whoever_may_be_a_permitted_person_is_not_flagged(campaign, writer, expected):
    set_permitted(campaign, ["Jiří Dvořák"])
    mark = draw(campaign, ("1", ""))["1", ""]
    assert outcome(campaign, "1", writer, model_text(mark)) == expected


def test_permission_can_be_for_one_assignment(campaign):
    answers = {"12": True, "13": False, "14": None}
    draw_keys(campaign, [AssignmentRow(n, "ann", None, answer) for n, answer in answers.items()])
    marks = draw(campaign)

    def outcomes():
        return [outcome(campaign, n, "ann", model_text(marks[n, "ann"])) for n in answers]

    assert outcomes() == ["permitted", "flagged", Hold.PERMISSION]
    set_permitted(campaign, ["ann"], False, "12")
    set_permitted(campaign, ["ann"], True, "13")
    assert outcomes()[:2] == ["flagged", "permitted"]


@pytest.mark.parametrize("revision", ["JXX-2026-0123.R1", "JXX-2026-0123R1", "jxx-2026-0123R"])
def test_a_revisions_id_is_round_two(campaign, revision):
    draw(campaign, ("JXX-2026-0123", "a"), ("JXX-2026-0123.R1", "b"))
    first, second = tellmark.keys(campaign)
    assert (second.manuscript, second.round) == (first.manuscript, 2)
    (found,) = check(campaign, (revision, "b", model_text(second.watermark)))
    assert (found.round, found.status) == (2, "flagged")


def test_a_round_that_was_never_marked_is_tested_against_the_others(campaign):
    mark = draw(campaign, ("1", "a"))["1", "a"]
    assert outcome(campaign, "1", "a", model_text(mark), 2) is Hold.ROUND


def test_marking_a_revision_changes_no_earlier_result(campaign):
    (cited,) = look_alikes(campaign, 1, 7)
    draw(campaign, ("1", "a"))
    row = ReviewRow("1", "a", f"See {cited}.")
    before = detect(campaign, Batch([row]))
    draw(campaign, ("1", "a", 2))
    assert detect(campaign, Batch([row])) == before


@pytest.mark.parametrize("shared", [False, True])
def test_a_form_and_its_attachment_are_one_review(campaign, shared):
    if shared:
        share_marks(campaign)
    (mark,) = draw(campaign, ("1", "Ann Lee")).values()
    form = ReviewRow("1", "Ann Lee", "In the attached file. Minor revision.", gap=Gap.ATTACHMENT)
    assert check(campaign, form)[0].status == "untestable"
    check(campaign, ReviewRow("1", "Lee, Ann", model_text(mark), origin=Origin.DOCUMENT))
    assert [result.status for result in read_results(campaign)] == ["flagged", "flagged"]
    assert tally(read_results(campaign)) == {"flagged": 1}


def test_a_text_that_was_cut_is_not_claimed_to_lack_its_mark(campaign):
    draw(campaign, ("1", "a"))
    assert (
        check(campaign, ReviewRow("1", "a", HUMAN_TEXT, gap=Gap.CUT_OFF))[0].status == "untestable"
    )
    assert outcome(campaign, "1", "a", f"{HUMAN_TEXT} The rest.") == "not_found"


def test_a_mark_that_was_shown_to_the_reviewer_flags_no_later_text(campaign):
    mark = draw(campaign, ("1", "a"), ("1", "a", 2))  # the later key is round 2's
    assert outcome(campaign, "1", "a", model_text(mark["1", "a"]), 2) == "flagged"
    assert outcome(campaign, "1", "a", f"{model_text(mark['1', 'a'])} Again.") is Hold.SHOWN


def test_erasing_a_name_that_is_a_word_changes_nobody_elses_result(campaign):
    marks = draw(campaign, ("1", "mark"), ("1", "Ann Lee"))
    check(campaign, ("1", "mark", HUMAN_TEXT), ("1", "Ann Lee", model_text(marks["1", "Ann Lee"])))
    erase_person(campaign, ["mark"])
    assert tally(read_results(campaign)) == {"flagged": 1}


def test_an_erased_permitted_reviewer_is_left_out_of_the_same_export(campaign):
    share_marks(campaign)
    (mark,) = draw(campaign, ("1", "Ann Lee")).values()
    set_permitted(campaign, ["Ann Lee"])
    erase_person(campaign, ["Ann Lee"])
    found = detect(campaign, Batch([ReviewRow("1", "Lee, Ann", model_text(mark))]))
    assert (found.results, found.notices) == ([], ["Left out 1 row of people who were erased."])


PEOPLE = [
    *(("Ann", "Lee"), ("Jiří", "Dvořák"), ("Wei", "Chen"), ("Łucja", "Wójcik")),
    *(("Seán", "O'Neil"), ("Omar", "El-Sayed"), ("Tove", "Lindqvist"), ("Bob", "Lee")),
]


def spelt(rng, given, family):
    address = f"u{len(given)}{len(family)}{ord(given[0])}@uni.example"
    return rng.choice(
        [
            *(f"{given} {family}", f"{family}, {given}", f"Dr. {given} {family}"),
            *(f"{family.upper()} {given}", f"{given[0]}. {family}", f" {given}  {family} ".lower()),
            *(address, f"{given} {family} <{address}>", ""),
        ]
    )


def manuscript_id(rng, number, round_, journal):
    if journal:
        revision = rng.choice([".R1", "R1", "_R1", ""]) if round_ == 2 else ""
        return rng.choice([str, str.lower])(f"JXX-2026-{number:04}{revision}")
    return rng.choice([f"{number}", f"{number:03}", f"{number}.0", f" {number} "])


@pytest.mark.parametrize("seed", range(30))
def test_however_an_office_spells_it_no_mark_is_missed_and_no_permitted_person_flagged(
    tmp_path, seed
):
    rng = random.Random(seed)
    journal, per = rng.random() < 0.5, rng.choice(["reviewer", "manuscript"])
    settings, pool = tellmark.Settings(per=per, alpha=0.05), PoolOptions(surnames=20_000)
    with tellmark.new_campaign(tmp_path / "office.tellmark", settings, pool) as campaign:
        permitted, rows = rng.sample(PEOPLE, 2), []
        set_permitted(campaign, [" ".join(person) for person in permitted])
        for number in range(1, 6):
            name = f"JXX-2026-{number:04}" if journal else str(number)
            for round_ in range(1, rng.choice([2, 2, 3])):
                reviewers = rng.sample(PEOPLE, 3)
                listed = [" ".join(each) for each in reviewers]
                if per == "manuscript" and rng.random() < 0.5:
                    listed = [""]
                draw_keys(campaign, [AssignmentRow(name, each, round_) for each in listed])
                keys = [
                    k for k in tellmark.keys(campaign) if (k.manuscript, k.round) == (name, round_)
                ]
                for person in reviewers:
                    (key,) = (k for k in keys if k.reviewer in ("", " ".join(person)))
                    marked = rng.random() < 0.6
                    texts = [model_text(key.watermark) if marked else HUMAN_TEXT]
                    for part, text in enumerate(texts + ["One more point."] * rng.randrange(2)):
                        ids = manuscript_id(rng, number, round_, journal), spelt(rng, *person)
                        row = (*ids, rng.choice([round_, ""]), f"{text} ({len(rows)})")
                        rows.append((row, marked and not part, person in permitted))
        rng.shuffle(rows)
        truth = {}
        while rows:
            size = rng.randint(1, 25)
            batch, rows = rows[:size], rows[size:]
            encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1250"])
            with (tmp_path / "reviews.csv").open("w", encoding=encoding, newline="") as file:
                header = ("manuscript", "reviewer", "round", "review")
                csv.writer(file).writerows([header, *(row for row, *_ in batch)])
            results = tellmark.detect(campaign, tmp_path / "reviews.csv").results
            truth |= {result.id: each for result, each in zip(results, batch, strict=True)}
            for result in read_results(campaign):
                row, marked, allowed = truth[result.id]
                assert not marked or result.status in ("flagged", "held", "permitted"), (
                    row,
                    result,
                )
                assert not allowed or result.status != "flagged", (row, result)
                assert allowed or result.status != "permitted", (row, result)
