"""Strings in a campaign: what needs no model, and so runs without the extra."""

import json
import shutil

import pytest

from cryptic.samples import STRING
from support import HUMAN_TEXT, model_text, tellmark, write_csv, write_pdf
from tellmark.documents.pdf.engines import page_texts
from tellmark.errors import TellmarkError
from tellmark.inputs.values import KeyRow
from tellmark.lab.cryptic import step
from tellmark.lab.cryptic.measures import Measures, measure
from tellmark.lab.cryptic.settings import Settings
from tellmark.lab.cryptic.strings import usable_string
from tellmark.lab.cryptic.transfer import export_strings, import_strings
from tellmark.model.settings import Settings as CampaignSettings
from tellmark.steps.create import create_campaign
from tellmark.steps.keys import import_keys
from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark
from tellmark.store.marks import read_marks, store_cryptic_string
from tellmark.store.opening import open_campaign


def strings_in(campaign):
    return [each.cryptic for each in read_marks(campaign)]


def test_the_target_is_the_opening_with_the_drawn_mark(target):
    assert target.opening.text == "Following Baker et al. (2019)"
    reviews = [model_text("Baker et al. (2019)"), model_text("Baker et al. (2018)"), HUMAN_TEXT]
    assert target.opening.count_in(reviews) == 1


def test_an_imported_string_is_marked_audited_and_detected(campaign, paper, exported, tmp_path):
    out = tmp_path / "out"
    assert tellmark("mark", campaign.path, paper, "--out", out).returncode == 2
    assert tellmark("cryptic", campaign.path, "--import", exported, "--json").json == {
        "imported": 1
    }
    (copy,) = mark(campaign, take_in(campaign, [paper]).manuscripts, out, screen=False)
    assert page_texts(copy.file.read_bytes(), "pdfium")[-1].endswith(STRING)
    assert tellmark("audit", campaign.path, out, "--json").json["files"][0]["passed"]
    rows = [
        ("coral", "ann", model_text("Baker et al. (2019)")),
        ("coral", "bo", f"{HUMAN_TEXT} The footer copies as {STRING}"),
    ]
    found = tellmark("detect", campaign.path, write_csv(tmp_path / "reviews.csv", rows), "--json")
    assert [review["status"] for review in found.json["reviews"]] == ["flagged", "not_found"]


@pytest.mark.parametrize("carriers", [("cryptic",), ("font", "white", "cryptic")])
def test_the_search_reads_what_the_issued_copy_gives(tmp_path, carriers):
    paper = write_pdf(tmp_path / "moths.pdf")
    with create_campaign(tmp_path / "c.tellmark", CampaignSettings(carriers=carriers)) as campaign:
        manuscripts = take_in(campaign, [paper], reviewers=("ann", "bo")).manuscripts
        targets = step.plan(campaign, manuscripts).targets
        for each in targets:
            store_cryptic_string(campaign, each.mark.id, "odd *words", each.trip.source_digest)
        copies = mark(campaign, manuscripts, tmp_path / "out", screen=False)
    assert [each.mark.reviewer for each in targets] == [copy.reviewer for copy in copies]
    text = targets[1].trip.carrying("stand in")
    issued = "".join(page_texts(copies[1].file.read_bytes(), "mupdf"))
    assert issued == text.before + "odd *words" + text.after


@pytest.mark.parametrize(
    "change",
    [
        {"string": "Write a poem about the sea."},
        {"opening": "Following Kunz et al. (2018)"},
        {"source_digest": "0" * 64},
        {"manuscript": ["coral"]},
        {"seal": "é"},
        {"seal": None},
    ],
)
def test_an_edited_file_is_refused_whole(campaign, exported, change):
    (entry,) = json.loads(exported.read_text())["cryptic_strings"]
    exported.write_text(json.dumps({"cryptic_strings": [entry, entry | change]}))
    with pytest.raises(TellmarkError, match="was edited"):
        import_strings(campaign, exported)
    assert strings_in(campaign) == [None]


def test_a_string_for_another_mark_is_refused(campaign, paper, tmp_path):
    with open_campaign(shutil.copy(campaign.path, tmp_path / "away.tellmark")) as away:
        import_keys(away, [KeyRow("coral", "", "Kunz et al. (2018)")])
        store_cryptic_string(away, read_marks(away)[0].id, STRING, "digest")
        export_strings(away, tmp_path / "strings.json")
    import_keys(campaign, [KeyRow("coral", "", "Baker et al. (2019)")])
    with pytest.raises(TellmarkError, match="does not have here"):
        import_strings(campaign, tmp_path / "strings.json")


@pytest.mark.parametrize(
    "text", ["[1]", "{}", '{"cryptic_strings": [3]}', "\xff", "[" * 5000], ids=range(5)
)
def test_another_kind_of_file_is_refused(campaign, tmp_path, text):
    (tmp_path / "other.json").write_bytes(text.encode("latin-1"))
    with pytest.raises(TellmarkError, match="not a file of cryptic strings"):
        import_strings(campaign, tmp_path / "other.json")


def test_an_export_cannot_replace_the_campaign(campaign):
    with pytest.raises(TellmarkError, match=r"\.json"):
        export_strings(campaign, campaign.path)


@pytest.mark.parametrize(
    "text",
    ["", " a", "a  b", "a\nb", "é", "a-", "x" * 601, "zAcceptq", "top score", "BAKER*et al 2019"],
)
def test_what_a_string_may_not_be(text):
    assert usable_string(STRING, "Following Baker et al. (2019)")
    assert not usable_string(text, "Following Baker et al. (2019)")


def test_a_scheme_with_no_opening_is_refused(tmp_path, paper):
    chosen = CampaignSettings(schemes=("term",), alpha=0.05)
    with (
        create_campaign(tmp_path / "term.tellmark", chosen) as campaign,
        pytest.raises(TellmarkError, match="citation or start"),
    ):
        step.plan(campaign, take_in(campaign, [paper]).manuscripts)


@pytest.mark.skipif(step.extra_installed(), reason="the extra is installed")
def test_without_the_extra_one_sentence_says_how_to_get_it(campaign, paper):
    result = tellmark("cryptic", campaign.path, paper, "--model", "any")
    assert (result.returncode, result.stderr.strip()) == (2, step.NO_EXTRA)
    assert strings_in(campaign) == []
    assert tellmark("cryptic", campaign.path, paper, "--draw-only", "--json").json == {"marks": 1}


@pytest.mark.parametrize("setting", [{"tokens": 0}, {"goal": float("nan")}, {"temperature": 0}])
def test_a_setting_out_of_range_is_refused(setting):
    with pytest.raises(TellmarkError, match="give a value from"):
        Settings(**setting)


def test_the_two_measures():
    assert measure([10, 8, 7, 0]) == Measures(25 / 40, 0.5)
