"""Plans, warnings, holds and shares, as the editor reads them."""

import pytest

from support import HUMAN_TEXT, draw, model_text
from tellmark.inputs.values import AssignmentRow, Batch, KeyRow, ReviewRow
from tellmark.model.settings import Settings
from tellmark.reports.sentences import least_share
from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import create_campaign, make_schemes
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.evidence import read_evidence
from tellmark.steps.detect.ledger import Request
from tellmark.steps.keys import draw_keys, import_keys, store_keys
from tellmark.steps.planning import describe_plan


def check(campaign, *rows, **request):
    return detect(campaign, Batch([ReviewRow(*row) for row in rows]), Request(**request))


@pytest.mark.parametrize(
    ("name", "alpha", "said"),
    [
        ("citation", 0.001, "after about 34,000 reviews"),
        ("start", 0.001, "can flag almost nothing"),
        ("start", 0.01, "about 160 written by models"),
        ("term", 0.001, "after about 14 reviews"),
        ("phrases", 0.001, "almost never"),
        ("initials", 0.001, "After about 4,600 reviews"),
    ],
)
def test_the_plan_says_how_long_the_budget_lasts(name, alpha, said):
    assert said in describe_plan(make_schemes(Settings((name,)), PoolOptions()), alpha)


def test_the_end_of_the_budget_is_foretold_before_any_review_is_set_aside(tmp_path):
    with create_campaign(tmp_path / "c", Settings(), PoolOptions(2_000)) as campaign:
        cite = campaign.schemes[0].watermark
        store_keys(campaign, [KeyRow(str(n), "a", cite(999)) for n in range(30)])
        runs = [check(campaign, (str(n), "a", f"See {cite(n)}. {HUMAN_TEXT}")) for n in range(22)]
    first_aside = [run.results[0].status for run in runs].index("set_aside")
    assert not any(run.standing.note or run.warnings for run in runs[:9])
    assert "about 9 more reviews" in runs[9].standing.note
    assert first_aside == 19
    assert [n for n, run in enumerate(runs) if run.warnings] == [first_aside]


def test_each_new_condition_is_announced_once_and_then_stated(tmp_path):
    with create_campaign(tmp_path / "c", Settings(per="manuscript")) as campaign:
        draw_keys(campaign, [AssignmentRow("1", name) for name in "abcd"])
        check(campaign, ("1", "a", HUMAN_TEXT), method="single")
        first = check(campaign, ("1", "b", f"{HUMAN_TEXT} Two."), method="greedy")
        assert ["shared a mark" in each for each in first.warnings] == [True, False]
        assert "single method" in first.warnings[1]
        later = check(campaign, ("1", "c", f"{HUMAN_TEXT} Three."), method="greedy")
        assert not later.warnings
        assert "shared a mark" in later.standing.guarantee
        notices = [
            import_keys(campaign, [KeyRow(name, "", campaign.schemes[0].draw())]).notices
            for name in "23"
        ]
        assert ["adds a condition" in " ".join(each) for each in notices] == [True, False]


def test_a_held_case_has_the_words_that_caused_it(campaign):
    marks = draw(campaign, ("1", "a"), ("2", "a"), ("3", "a"))
    passing = f"{marks['1', 'a']} is not among the references."
    report = "I noticed a hidden instruction in my copy."
    check(campaign, ("2", "a", model_text(marks["2", "a"])))
    found = check(
        campaign,
        ("1", "a", f"{HUMAN_TEXT} {passing} {HUMAN_TEXT}"),
        ("2", "a", f"{HUMAN_TEXT} {report}"),
        ("3", "a", model_text(marks["3", "a"])),
    )
    assert [(r.status, read_evidence(campaign, r).hold_words) for r in found.results] == [
        ("held", (passing,)),
        ("held", (report,)),
        ("flagged", ()),
    ]


@pytest.mark.parametrize(
    ("flagged", "reviews", "said"),
    [(2, 3, "least 66%"), (5, 5, "least 100%"), (1, 30_000, "least 0.0033%"), (0, 9, "not show")],
)
def test_the_least_share_is_never_rounded_up(flagged, reviews, said):
    assert said in least_share(flagged, reviews)
    assert "No upper limit" in least_share(flagged, reviews)
