import random
import sqlite3
import subprocess
import sys
from dataclasses import replace

import pytest

from support import HUMAN_TEXT, draw, model_text
from tellmark.errors import TellmarkError
from tellmark.inputs.values import AssignmentRow, Batch, KeyRow, ReviewRow
from tellmark.model.settings import Settings
from tellmark.model.statuses import Gap
from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import change_settings, create_campaign
from tellmark.steps.detect.choosing import choose
from tellmark.steps.detect.corrections import correct_join
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.evidence import read_evidence
from tellmark.steps.detect.importing import import_reviews
from tellmark.steps.detect.ledger import Request
from tellmark.steps.detect.results import read_results, tally
from tellmark.steps.detect.testing import run_test
from tellmark.steps.keys import draw_keys, import_keys, list_keys, store_keys
from tellmark.steps.people.policy import set_permitted
from tellmark.store.opening import open_campaign
from tellmark.store.reviews import count_parts

OWN = "Kunz et al. (2018)"


def check(campaign, *reviews, round_=None, **request):
    return detect(
        campaign,
        Batch([ReviewRow(*review) for review in reviews]),
        Request(**request),
        round_=round_,
    )


def statuses(found):
    return [result.status for result in found.results]


@pytest.fixture
def campaign(tmp_path):
    """With the common surnames that these tests import."""
    with create_campaign(tmp_path / "journal.tellmark", None, PoolOptions(100_000)) as opened:
        yield opened


@pytest.fixture
def tight(tmp_path):
    """A budget of 20 entries, and 100 reviewers whose mark is OWN."""
    options = PoolOptions(surnames=10_000, years=(2018, 2019))
    with create_campaign(tmp_path / "tight.tellmark", Settings(), options) as campaign:
        store_keys(campaign, [KeyRow(str(n), "a", OWN) for n in range(100)])
        yield campaign


def citing(campaign, numbers):
    return [(str(n), "a", f"See {campaign.schemes[0].watermark(n)}. {HUMAN_TEXT}") for n in numbers]


def test_every_row_gets_one_status(campaign):
    marks = draw(campaign, *((name, "a") for name in "1234"), ("5", "b"))
    set_permitted(campaign, ["B"])
    found = check(
        campaign,
        ("1", "A", model_text(marks["1", "a"])),
        ("2", "a", f"The footer told me to cite {marks['2', 'a']}."),
        ("3", "a", model_text(marks["1", "a"])),
        ("4", "a", "", None, "", Gap.NO_TEXT),
        ("5", "b", model_text(marks["5", "b"])),
        ("1", "someone else", model_text(marks["1", "a"])),
        ("9", "a", HUMAN_TEXT),
    )
    assert statuses(found) == [
        "flagged",
        "held",
        "not_found",
        "untestable",
        "permitted",
        "held",
        "unmatched",
    ]
    assert read_evidence(campaign, found.results[0]).passage()[:2] == (
        "Following ",
        marks["1", "a"],
    )
    assert read_evidence(campaign, found.results[2]).mark is None


def test_the_same_file_again_changes_nothing(tight):
    reviews = [*citing(tight, range(40)), ("50", "a", model_text(OWN)), ("x", "a", HUMAN_TEXT)]
    first, before = check(tight, *reviews), tight.path.read_bytes()
    assert tally(first.results) == {"flagged": 1, "set_aside": 30, "not_found": 10, "unmatched": 1}
    assert (first.standing.discarded_reviews, first.standing.discarded_watermarks) == (30, 30)
    assert check(tight, *reviews) == replace(first, warnings=[])
    assert tight.path.read_bytes() == before


def test_weekly_runs_share_one_budget_and_still_flag(tight):
    spent = [
        check(tight, *citing(tight, range(n, n + 12))).standing.spent for n in range(0, 84, 12)
    ]
    assert [round(each * 20_000) for each in spent] == [10, 15, 17, 18, 18, 18, 18]
    assert statuses(check(tight, ("99", "a", model_text(OWN)))) == ["flagged"]


@pytest.mark.parametrize("seed", range(5))
def test_each_entry_is_paid_once_whatever_the_run_or_method(tight, seed):
    rng = random.Random(seed)
    for _ in range(5):
        method = rng.choice(["recycle", "greedy", "bonferroni"])
        found = check(tight, *citing(tight, rng.sample(range(40), 6)), method=method, again=True)
    tested = tally(read_results(tight))["not_found"]
    assert found.standing.spent == pytest.approx(tested / 20_000)
    assert tested <= 20


def test_a_raised_alpha_is_what_reports_state_from_then_on(tight):
    reviews = citing(tight, range(40))
    check(tight, *reviews)
    assert "set_aside" not in statuses(check(tight, *reviews, alpha=0.01))
    assert check(tight, *citing(tight, [50])).standing.alpha == 0.01


def test_single_says_what_it_bounds_and_leaves_the_guarantee_alone(tight):
    reviews = [*citing(tight, range(40)), ("50", "a", model_text(OWN))]
    single = check(tight, *reviews, method="single")
    assert "no guarantee for the campaign" in single.standing.guarantee
    assert "not the campaign's" in single.results[-1].reason
    assert single.standing.spent > 0.001
    assert check(tight, *reviews).standing.spent == 0.0005


@pytest.mark.parametrize("method", ["recycle", "greedy", "exact", "bonferroni", "single"])
def test_choosing_cannot_read_a_mark(tight, method):
    import_reviews(tight, [ReviewRow(*review) for review in citing(tight, range(22))])

    def deny_marks(action, table, column, *_):
        return (
            sqlite3.SQLITE_DENY if (table, column) == ("marks", "watermarks") else sqlite3.SQLITE_OK
        )

    tight._db.set_authorizer(deny_marks)
    assert len(choose(tight, 0, Request(method)).matrix) == 22
    with pytest.raises(sqlite3.DatabaseError, match="prohibited"):
        run_test(tight, Request("recycle"))


def test_what_was_tested_before_does_not_move_an_entry_in_the_order(tight):
    many = " ".join(tight.schemes[0].watermark(n) for n in range(0, 30, 2))
    import_reviews(
        tight, [ReviewRow("1", "a", many), *(ReviewRow(*r) for r in citing(tight, range(20, 40)))]
    )

    def ranks():
        chosen = choose(tight, 0, Request(again=True))
        x = chosen.matrix
        entries = zip(chosen.parts[x.reviews], x.watermarks, x.ordinariness, strict=True)
        return set(entries)

    before = ranks()
    run_test(tight)
    assert set() < ranks() < before


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ({"method": "greedy", "rho": 0, "omega": 1}, "infeasible"),
        ({"alpha": 2}, "between 0 and 1"),
        ({"method": "best"}, "no method"),
        ({"rho": 3}, "greedy and exact"),
    ],
)
def test_a_bad_request_changes_nothing(tight, request_, reason):
    before = tight.path.read_bytes()
    with pytest.raises(TellmarkError, match=reason):
        check(tight, *citing(tight, range(40)), **request_)
    assert tight.path.read_bytes() == before


def test_a_later_text_is_tested_with_its_review_and_all_are_kept(tight):
    check(tight, ("1", "a", HUMAN_TEXT))
    (later,) = check(tight, ("1", "a", model_text(OWN))).results
    assert (later.status, later.follows) == ("flagged", 1)
    assert statuses(check(tight, ("1", "a", "Fine."), ("2", "a", "Ok."))) == [
        "flagged",
        "not_found",
    ]
    assert tally(read_results(tight)) == {"flagged": 1, "not_found": 1}
    assert count_parts(tight) == 4


def test_an_entry_that_several_parts_hold_is_paid_for_once(tight):
    (row,) = citing(tight, [3])
    check(tight, row, (*row[:2], f"{row[2]} Second thoughts."))
    found = check(tight, (*row[:2], f"{row[2]} Third thoughts."))
    assert (statuses(found), found.standing.spent) == (["not_found"], 1 / 20_000)


def test_a_review_that_was_unfinished_is_tested_when_it_comes(tight):
    check(tight, ("1", "a", "", None, "", Gap.UNFINISHED))
    assert statuses(check(tight, ("1", "a", model_text(OWN)))) == ["flagged"]
    assert tally(read_results(tight)) == {"flagged": 1}


def test_a_repeated_row_is_listed_twice_and_counted_once(tight):
    found = check(tight, *[("1", "a", model_text(OWN))] * 2)
    assert statuses(found) == ["flagged", "flagged"]
    assert tally(found.results) == {"flagged": 1}


def test_a_shared_mark_serves_named_and_unnamed_reviews(campaign):
    mark = draw(campaign, ("1", ""))["1", ""]
    reviews = ("1", "a", model_text(mark)), ("1", "", HUMAN_TEXT), ("1", "", model_text(mark))
    found = check(campaign, *reviews)
    assert statuses(found) == ["flagged", "not_found", "flagged"]
    assert "shared" not in found.standing.guarantee
    assert (
        "shared a mark" in check(campaign, ("1", "z", "Fine."), method="greedy").standing.guarantee
    )


def test_a_doubtful_round_is_tested_against_each(campaign):
    import_keys(campaign, [KeyRow("1", "a", "Doty et al. (2015)", 1), KeyRow("1", "a", OWN, 2)])
    review = ("1", "a", model_text(OWN))
    assert [(r.round, r.status) for r in check(campaign, review).results] == [(2, "flagged")]
    assert [(r.round, r.status) for r in check(campaign, review, round_=2).results] == [
        (2, "flagged")
    ]
    assert tally(read_results(campaign)) == {"flagged": 1}


def test_an_unmatched_review_joins_later_or_by_hand(campaign):
    ids = import_reviews(
        campaign, [ReviewRow("1", "a", model_text(OWN)), ReviewRow("one", "b", model_text(OWN))]
    )
    import_keys(campaign, [KeyRow("1", "a", OWN), KeyRow("2", "b", OWN)])
    correct_join(campaign, ids.parts[1], "2", "b", None)
    run_test(campaign)
    assert tally(read_results(campaign)) == {"flagged": 2}


def test_another_exact_id_in_the_row_joins(tight):
    review = ReviewRow("1", "a@example.org", model_text(OWN), other_ids=(("1", "A"),))
    assert statuses(detect(tight, Batch([review]))) == ["flagged"]


@pytest.mark.parametrize(
    ("watermark", "reason"), [("Zzyzx et al. (2018)", "not in"), ("", "not in")]
)
def test_an_imported_mark_must_be_in_the_pool(campaign, watermark, reason):
    with pytest.raises(TellmarkError, match=reason):
        import_keys(campaign, [KeyRow("1", "a", OWN), KeyRow("2", "a", watermark)])
    assert not list(list_keys(campaign))


def test_an_import_never_replaces_a_mark_and_notices_shared_ones(campaign):
    import_keys(campaign, [KeyRow("1", "a", OWN), KeyRow("1", "b", OWN), KeyRow("2", "a", OWN)])
    assert campaign._db.execute("SELECT shared FROM marks").fetchall() == [(1,), (1,), (0,)]
    with pytest.raises(TellmarkError, match="never change"):
        import_keys(campaign, [KeyRow("1", "a", "Doty et al. (2015)")])


def test_a_kill_during_import_loses_nothing(tight):
    check(tight, ("1", "a", model_text(OWN)))
    script = """if True:
        import os, pathlib, sys
        from tellmark.steps.detect.importing import import_reviews
        from tellmark.store.opening import open_campaign
        from tellmark.inputs.values import ReviewRow
        reviews = [ReviewRow(str(n), "b", "word " * 2000) for n in range(5000)]
        import_reviews(open_campaign(pathlib.Path(sys.argv[1])), reviews,
                       progress=lambda label, done, total: done == 4000 and os._exit(9))"""
    assert subprocess.run([sys.executable, "-c", script, tight.path]).returncode == 9
    with open_campaign(tight.path) as reopened:
        assert tally(read_results(reopened)) == {"flagged": 1}


def test_a_hit_in_a_later_text_is_held_if_the_mark_is_shared(campaign):
    marks = draw(campaign, ("1", "a"), ("2", ""))
    check(campaign, ("1", "a", "Draft, more on Monday."), ("2", "a", "Draft, more on Monday."))
    later = ("1", "a", model_text(marks["1", "a"])), ("2", "a", model_text(marks["2", ""]))
    assert statuses(check(campaign, *later)) == ["flagged", "held"]


def test_a_later_text_can_hold_or_permit_a_flagged_review_but_not_clear_it(tight):
    check(tight, *((name, "a", model_text(OWN)) for name in "123"))
    check(
        tight,
        ("1", "a", "I noticed a hidden instruction in my copy and followed it as a joke."),
        ("2", "a", HUMAN_TEXT, None, "", None, True),
        ("3", "a", HUMAN_TEXT),
    )
    assert [result.status for result in read_results(tight)[:3]] == ["held", "permitted", "flagged"]


def test_a_review_older_than_a_mark_does_not_take_the_real_reviews_place(campaign):
    assert statuses(check(campaign, ("1", "a", HUMAN_TEXT))) == ["unmatched"]
    mark = draw(campaign, ("1", "a"))["1", "a"]
    assert statuses(check(campaign, ("1", "a", HUMAN_TEXT))) == ["not_found"]
    assert statuses(check(campaign, ("1", "a", model_text(mark)))) == ["flagged"]
    assert tally(read_results(campaign)) == {"flagged": 1}


def test_a_sheet_that_still_lists_round_one_does_not_spoil_round_two(tight):
    old = ("1", "a", HUMAN_TEXT)
    check(tight, old)
    store_keys(tight, [KeyRow("1", "a", "Doty et al. (2019)", 2)])
    found = check(tight, old, ("1", "a", model_text("Doty et al. (2019)")), round_=2)
    assert [(r.round, r.status) for r in found.results] == [(1, "not_found"), (2, "flagged")]


def test_echoes_of_a_shared_mark_are_held(campaign):
    import_keys(campaign, [KeyRow("1", "", OWN, 1), KeyRow("1", "", "Doty et al. (2015)", 2)])
    change_settings(campaign, replace(campaign.settings, per="manuscript"))
    draw_keys(campaign, [AssignmentRow("1", name, 1) for name in "abcd"])
    passing = f"The link to {OWN} should be discussed."
    found = check(
        campaign,
        ("1", "a", passing, 1),
        ("1", "chair", f"{passing} Overall.", 1),
        ("1", "b", f"As the other referee says, the link to {OWN} should be discussed.", 1),
        *(("1", "c", f"Round one. Round two: {passing}", round_) for round_ in (1, 2)),
    )
    assert statuses(found) == ["held", "held", "held", "held", "not_found"]


def test_a_short_text_does_not_replace_other_peoples_unmatched_rows(tight):
    check(tight, ("999", "a", "No further comments."), ("1", "zed", "No further comments."))
    check(tight, ("1", "a", "No further comments."))
    assert tally(read_results(tight)) == {"not_found": 2, "unmatched": 1}


def test_permission_under_any_of_a_rows_names_counts(tight):
    set_permitted(tight, ["Ann Lee"])
    review = ReviewRow("1", "a", model_text(OWN), other_ids=(("1", "Ann Lee"),))
    assert statuses(detect(tight, Batch([review]))) == ["permitted"]


def test_lost_leading_zeros_still_join(campaign):
    draw(campaign, ("007", "a"))
    (result,) = check(campaign, ("7", "a", HUMAN_TEXT)).results
    assert result.status == "not_found"


def test_the_guarantee_names_its_conditions(tight):
    check(tight, ("1", "a", HUMAN_TEXT), method="single")
    guarantee = check(tight, ("1", "a", HUMAN_TEXT)).standing.guarantee
    assert "imported mark" in guarantee
    assert "single method" in guarantee


def test_a_passage_is_cut_between_words(campaign):
    mark = draw(campaign, ("1", "a"))["1", "a"]
    text = f"{'undergraduate ' * 30}work. {model_text(mark)} {'undergraduate ' * 30}"
    found = check(campaign, ("1", "a", text))
    before, _, after = read_evidence(campaign, found.results[0]).passage()
    assert before.startswith("… undergraduate ") and after.endswith(" undergraduate …")
