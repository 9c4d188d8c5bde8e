"""Who wrote a review and which copy they had, however the office's files spell it."""

import csv
import random
from dataclasses import replace

import pytest

import tellmark
from support import HUMAN_TEXT, draw, look_alikes, model_text, write_csv
from tellmark.errors import TellmarkError
from tellmark.inputs.assignments import read_assignment_list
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
from tellmark.steps.mend.manuscripts import merge_manuscripts, rename_manuscript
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


@pytest.mark.parametrize("spelling", ["Dr Lee, Ann", "Lee, Ann PhD", "Prof. Dr. Lee, Ann, MD"])
def test_titles_go_from_a_name_in_either_order(spelling):
    assert name_key(spelling) == name_key("Ann Lee")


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
        outcome(
            campaign, "1", "W. Chen", f"{model_text(marks['1', 'Wei Chen'])} The sample is small."
        )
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


def test_permissions_can_change_several_times_between_tests(campaign):
    draw_keys(campaign, [AssignmentRow("7", "Ann Lee"), AssignmentRow("7", "Bo Tan")])
    detect(
        campaign,
        Batch([ReviewRow("7", name, f"Sound, says {name}.") for name in ("Ann Lee", "Bo Tan")]),
    )
    for name in ("Ann Lee", "Bo Tan"):
        set_permitted(campaign, [name], manuscript="7")
    assert [result.status for result in read_results(campaign)] == ["permitted"] * 2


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
    assert (
        outcome(campaign, "1", "a", f"{model_text(mark['1', 'a'])} The sample is small.")
        is Hold.SHOWN
    )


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


def test_a_correction_does_not_merge_two_real_reviewers(campaign):
    marks = draw(campaign, ("1", ""), ("2", ""))
    wrong, *_ = check(
        campaign,
        ("1", "Ann Lee", HUMAN_TEXT),
        ("2", "Ann Lee", model_text(marks["2", ""])),
        ("2", "Bo Chen", HUMAN_TEXT),
    )
    correct_join(campaign, wrong.id, "1", "Bo Chen", None)
    run_test(campaign)
    assert [each.status for each in read_results(campaign)] == ["not_found", "flagged", "not_found"]


@pytest.mark.parametrize("signature", ["", "A. Lee"])
def test_a_permission_in_a_reviews_row_covers_its_attachment(campaign, signature):
    mark = draw(campaign, ("1", ""))["1", ""]
    check(campaign, ReviewRow("1", "Ann Lee", HUMAN_TEXT, permitted=True))
    assert outcome(campaign, "1", signature, model_text(mark)) is Hold.PERMISSION
    assert (
        outcome(campaign, "1", "Bo Chen", f"{model_text(mark)} The sample is small.") == "flagged"
    )


def test_namesakes_on_one_manuscript_each_get_a_mark(campaign, tmp_path):
    rows = [("1", "Wei Wang", address) for address in ("ww@pku.example", "wang@mit.example")]
    sheet = write_csv(tmp_path / "a.csv", rows, ("manuscript", "reviewer", "reviewer email"))
    for _ in range(2):
        draw_keys(campaign, read_assignment_list(sheet).rows)
        first, second = tellmark.keys(campaign)
    assert first.watermark != second.watermark
    assert outcome(campaign, "1", "wang@mit.example", model_text(second.watermark)) == "flagged"


@pytest.mark.parametrize("names", [("रीना शर्मा", "रानी शर्मा"), ("Mr Smith", "Mrs Smith")])
def test_names_that_differ_in_a_vowel_or_only_in_a_title_are_two(campaign, names):
    draw(campaign, *zip("12", names, strict=True))
    assert len(read_people(campaign)) == 2


def test_a_sheet_that_grows_keeps_each_round_its_reviewers(campaign):
    sheet = [
        ("JX-0123.R1", "Bo Chen"),
        ("JX-0123", "Ann Lee"),
        ("2026-R01", "a"),
        ("2026-R02", "a"),
    ]
    draw(campaign, *sheet)
    draw(campaign, *sheet)
    assert [(key.manuscript, key.reviewer, key.round) for key in tellmark.keys(campaign)] == [
        *(("JX-0123", "Bo Chen", 2), ("JX-0123", "Ann Lee", 1)),
        *(("2026-R01", "a", 1), ("2026-R02", "a", 1)),
    ]


def test_where_the_id_and_the_round_disagree_both_rounds_are_tested(campaign):
    draw(campaign, ("JX-0123", "a"), ("JX-0123.R1", "a", 1))
    second = tellmark.keys(campaign)[1]
    assert (
        second.round,
        outcome(campaign, "JX-0123.R1", "a", model_text(second.watermark), 1),
    ) == (2, "flagged")


def test_a_resubmission_that_became_round_two_keeps_its_own_round_numbers(campaign):
    marks = draw(campaign, ("12", "Ann Lee"), ("57", "Ann Lee"))
    merge_manuscripts(campaign, "57", "12", 2, "Ed")
    assert outcome(campaign, "57", "Ann Lee", model_text(marks["57", "Ann Lee"]), 1) == "flagged"


def test_a_numbered_reviewer_is_someone_else_on_each_manuscript(campaign):
    marks = draw(campaign, ("1", "Reviewer 1"), ("2", "Reviewer 1"))
    for change in (erase_person, set_permitted):
        with pytest.raises(TellmarkError, match="someone else on each"):
            change(campaign, ["Reviewer 1"])
    set_permitted(campaign, ["Reviewer 1"], True, "1")
    found = [outcome(campaign, n, "Reviewer 1", model_text(marks[n, "Reviewer 1"])) for n in "12"]
    assert found == ["permitted", "flagged"]


@pytest.mark.parametrize("heading", ["Referee report", "Reviewer's comments:"])
@pytest.mark.parametrize(
    "name", ["Report on JUE-2026-015 (Ann Lee)", "Ann Lee_comments_JUE-2026-015"]
)
def test_a_document_as_a_referee_names_and_heads_it(campaign, tmp_path, heading, name):
    marks = draw(campaign, ("JUE-2026-015", "Ann Lee"), ("JUE-2026-015", "Bo Chen"))
    (tmp_path / f"{name}.txt").write_text(
        f"{heading}\n{model_text(marks['JUE-2026-015', 'Ann Lee'])}"
    )
    (found,) = tellmark.detect(campaign, tmp_path / f"{name}.txt").results
    assert (found.manuscript, found.reviewer, found.status) == (
        "JUE-2026-015",
        "Ann Lee",
        "flagged",
    )


def test_anonymous_rows_are_reviews_of_their_own(campaign):
    mark = draw(campaign, ("1", ""))["1", ""]
    found = check(campaign, ("1", "Anonymous", HUMAN_TEXT), ("1", "Anonymous", model_text(mark)))
    assert [each.status for each in found] == ["not_found", "flagged"]


def test_an_erasure_follows_a_manuscript_that_is_renamed(campaign):
    draw(campaign, ("1", "Ann Lee"), ("1", "Bo Chen"))
    erase_person(campaign, ["Ann Lee"])
    rename_manuscript(campaign, "1", "J-1", "Ed")
    assert [name for _, name in draw(campaign, ("J-1", "Ann Lee"))] == ["Bo Chen"]


def test_a_text_that_a_later_export_gives_to_another_reviewer_flags_neither(campaign):
    share_marks(campaign)
    (mark,) = set(draw(campaign, ("12", "Ann Lee"), ("12", "Bo Chen")).values())
    text = f"{model_text(mark)} {' '.join([HUMAN_TEXT] * 4)}"
    assert outcome(campaign, "12", "Ann Lee", text) == "flagged"
    assert outcome(campaign, "12", "Bo Chen", text) is Hold.TWO_NAMES
    assert [each.hold for each in read_results(campaign, [1])] == [Hold.TWO_NAMES]


def test_one_manuscript_cannot_be_taken_out_of_a_general_permission(campaign):
    draw(campaign, ("12", "Ann Lee"))
    set_permitted(campaign, ["Ann Lee"])
    with pytest.raises(TellmarkError, match="for all their reviews"):
        set_permitted(campaign, ["Ann Lee"], False, "12")


def test_a_permission_that_a_later_sheet_denies_is_not_kept_in_silence(campaign):
    draw(campaign, ("12", "Ann Lee"))
    row = ReviewRow("12", "Ann Lee", HUMAN_TEXT, where="r.csv, row 2", permitted=True)
    check(campaign, row)
    again = detect(campaign, Batch([row._replace(permitted=False)]))
    assert again.results[0].status == "permitted" and "r.csv, row 2" in again.notices[0]
    set_permitted(campaign, ["Ann Lee"], False)
    assert detect(campaign, Batch([row._replace(permitted=False)])).notices == []


@pytest.mark.parametrize(
    ("text", "is_flagged"),
    [
        ("{human}\n\nOn Monday Bo Chen wrote:\n{model}", False),
        ("Reviewer: 1\n{human}\n\nReviewer: 2\n\nComments to the Author\n{model}", False),
        ("Reviewer #1:\n{model}\n\nReviewer #2: {human}", False),
        ("Reviewer #2:\n{model}", True),
        ("{model}\n\nOn Monday Jo wrote:\n{human}", True),
    ],
)
def test_a_shared_mark_in_a_text_by_several_people(campaign, text, is_flagged):
    (mark,) = draw(campaign, ("12", "")).values()
    found = outcome(campaign, "12", "Ann", text.format(human=HUMAN_TEXT, model=model_text(mark)))
    assert found == ("flagged" if is_flagged else Hold.SEVERAL_WRITERS)
