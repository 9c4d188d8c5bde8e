import random

import pytest

from tellmark.errors import TellmarkError
from tellmark.inputs.values import KeyRow
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions
from tellmark.schemes.citation import Citation
from tellmark.schemes.table import SCHEMES
from tellmark.steps.create import create_campaign
from tellmark.steps.keys import import_keys, list_keys


def rows(watermarks, first=0):
    return [KeyRow(str(n), "a", watermark) for n, watermark in enumerate(watermarks, first)]


def drawn(scheme, count):
    rng = random.Random(count)
    return [scheme.draw(rng) for _ in range(count)]


@pytest.mark.parametrize("name", SCHEMES)
def test_fair_draws_are_taken_and_copies_of_one_are_not(tmp_path, name):
    with create_campaign(tmp_path / "c", Settings((name,))) as campaign:
        fair = drawn(campaign.schemes[0], 400)
        assert len(import_keys(campaign, rows(fair)).marks) == 400
        with pytest.raises(TellmarkError, match=r"too often.*draw the marks"):
            import_keys(campaign, rows(fair[:1] * 50, 400))
        assert len(list(list_keys(campaign))) == 400


@pytest.mark.parametrize(
    ("ours", "theirs", "advice"),
    [
        (PoolOptions(), PoolOptions(9_999), "--surnames 9999 --years 2014-2024"),
        (PoolOptions(100_000), PoolOptions(9_999), "--surnames 9999 --years 2014-2024"),
        (PoolOptions(9_999), PoolOptions(50_000), "--surnames 50000 --years 2014-2024"),
        (PoolOptions(), PoolOptions(None, (2016, 2020)), r"\(--years 2016-2020"),
    ],
)
def test_marks_of_another_pool_are_refused_with_the_pool_that_fits(tmp_path, ours, theirs, advice):
    marks = rows(drawn(Citation(Citation.make_pool(theirs)), 200))
    with (
        create_campaign(tmp_path / "ours", Settings(), ours) as campaign,
        pytest.raises(TellmarkError, match=advice),
    ):
        import_keys(campaign, marks)
    with create_campaign(tmp_path / "theirs", Settings(), theirs) as campaign:
        assert len(import_keys(campaign, marks).marks) == 200


def test_marks_from_a_short_list_are_refused(campaign):
    short, rng = drawn(campaign.schemes[0], 150), random.Random(0)
    with pytest.raises(TellmarkError, match="too often"):
        import_keys(campaign, rows(rng.choices(short, k=400)))


def test_one_mark_cannot_be_slipped_in_row_by_row(campaign):
    (mark,) = drawn(campaign.schemes[0], 1)
    import_keys(campaign, rows([mark] * 2))
    with pytest.raises(TellmarkError, match="too often"):
        import_keys(campaign, rows([mark], 2))


def test_a_manuscripts_reviewers_may_share_one(campaign):
    (mark,) = drawn(campaign.schemes[0], 1)
    assert len(import_keys(campaign, [KeyRow("1", name, mark) for name in "abcde"]).marks) == 5
