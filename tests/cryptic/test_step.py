"""The whole step, from a PDF to a flagged review. These tests need the `cryptic` extra."""

from dataclasses import replace

import pytest

from tellmark.documents.pdf.engines import page_texts
from tellmark.errors import Cancelled
from tellmark.inputs.values import KeyRow
from tellmark.lab.cryptic.settings import Settings
from tellmark.lab.cryptic.step import find_strings
from tellmark.model.settings import Settings as CampaignSettings
from tellmark.steps.create import create_campaign
from tellmark.steps.keys import import_keys
from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark
from tellmark.store.marks import read_marks

SMALL = Settings(tokens=8, candidates=16, steps=2)


@pytest.fixture(autouse=True)
def short_reviews(model_name, monkeypatch):
    monkeypatch.setattr("tellmark.lab.cryptic.sampling.REVIEW_TOKENS", 10)


def test_a_string_that_works_is_stored_and_goes_into_the_copy(model_name, paper, tmp_path):
    chosen = CampaignSettings(schemes=("start",), carriers=("cryptic",), alpha=0.01)
    with create_campaign(tmp_path / "start.tellmark", chosen) as campaign:
        import_keys(campaign, [KeyRow("coral", "", "This paper explores the topic")])
        manuscripts = take_in(campaign, [paper]).manuscripts
        settings = Settings(tokens=12, candidates=32, steps=200, temperature=0.2, goal=0.99)
        (result,) = find_strings(campaign, manuscripts, model_name, settings)
        assert result.status == "stored"
        assert result.found.marked >= 8 > result.found.marked_without
        (copy,) = mark(campaign, manuscripts, tmp_path / "out", screen=False)
        assert page_texts(copy.file.read_bytes(), "mupdf")[-1].endswith(result.found.string + "\n")
        (second,) = find_strings(campaign, manuscripts, "never loaded", settings)
        assert second.status == "kept"


def test_a_stopped_search_resumes_and_a_weak_string_is_not_stored(
    model_name, campaign, target, paper
):
    manuscripts, seen = take_in(campaign, [paper]).manuscripts, []

    def stop_at_two(label, done, total):
        if done == 2:
            raise Cancelled

    def watch(label, done, total):
        if total:
            seen.append((done, label))

    with pytest.raises(Cancelled):
        find_strings(campaign, manuscripts, model_name, SMALL, progress=stop_at_two)
    (result,) = find_strings(
        campaign, manuscripts, model_name, replace(SMALL, steps=3), progress=watch
    )
    assert seen[0][0] == 2
    assert f"loss {result.found.loss:.2f}" in seen[-1][1]
    assert result.status == "failed"
    assert "was not stored" in result.reason
    assert [each.cryptic for each in read_marks(campaign)] == [None]
