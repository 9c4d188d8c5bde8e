import random
import tomllib
from pathlib import Path

import docx
import openpyxl
import pymupdf
import pytest

from support import tellmark
from tellmark.demo import SAMPLE, run_demo
from tellmark.errors import Cancelled, TellmarkError
from tellmark.steps.instructions import instruction
from tellmark.steps.keys import list_keys
from tellmark.store.opening import open_campaign

EXPECTED = {
    "flagged": 2,
    "held": 2,
    "not_found": 6,
    "permitted": 1,
    "untestable": 1,
    "unmatched": 1,
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def marks(campaign_file):
    with open_campaign(Path(campaign_file)) as campaign:
        return [key.watermark for key in list_keys(campaign)]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return run_demo(tmp_path_factory.mktemp("demo"))


def test_the_demo_ends_in_a_report_with_flags(demo):
    assert demo.statuses == EXPECTED
    assert "flagged 2" in demo.summary and "(0 alarms)" in demo.steps["Mark"]
    assert "(1 alarm)" in demo.steps["Revise"]
    assert [len(list(demo.copies.glob(kind))) for kind in ("*.pdf", "*.docx")] == [11, 3]
    workbook, pages = demo.reports
    _, *flags = openpyxl.load_workbook(workbook)["Flags"].values
    assert len(flags) == 4 and {flag[5] for flag in flags} <= set(marks(demo.campaign))
    with pymupdf.open(pages) as document:
        assert "Flagged reviews (2)" in document[0].get_text()


def test_everything_says_that_it_is_made_up(demo):
    for path in SAMPLE.rglob("*.pdf"):
        with pymupdf.open(path) as document:
            assert all("Made-up sample" in page.get_text() for page in document)
            assert len(document) == (1 if path.stem == "grant" else 2)
    (word,) = demo.manuscripts.glob("*.docx")
    assert "Made-up sample" in docx.Document(word).sections[0].header.paragraphs[0].text
    _, *rows = openpyxl.load_workbook(demo.reviews)["Made-up reviews"].values
    assert len(rows) == 13 and all(row[3].startswith("Made up") for row in rows)
    with open_campaign(demo.campaign) as campaign:  # the label is no part of a review
        assert not campaign._db.execute(
            "SELECT 1 FROM texts WHERE text LIKE '%Made up%'"
        ).fetchone()


def test_a_second_demo_draws_new_marks_and_overwrites_nothing(demo):
    folder = demo.campaign.parent
    before = contents(folder)
    done = tellmark("demo", folder, "--json")
    assert done.returncode == 0 and done.json["statuses"] == EXPECTED
    assert Path(done.json["campaign"]).parent == folder / "demo-2"
    assert marks(done.json["campaign"]) != marks(demo.campaign)
    assert before.items() <= contents(folder).items()


def test_files_of_the_users_own_are_left_alone(tmp_path):
    def cancel(label, done, total):
        raise Cancelled

    (tmp_path / "report.pdf").write_text("mine")
    (tmp_path / "demo-2").mkdir()
    with pytest.raises(Cancelled):
        run_demo(tmp_path, cancel)
    assert {path.name for path in tmp_path.iterdir()} == {"report.pdf", "demo-2", "demo-3"}
    assert not list((tmp_path / "demo-2").iterdir())
    with pytest.raises(TellmarkError, match="choose another place"):
        run_demo(tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_text() == "mine"


def test_whatever_is_drawn_each_review_plays_its_part(campaign):
    scheme, rng = campaign.schemes[0], random.Random(1)
    reviews = tomllib.loads((SAMPLE / "reviews.toml").read_text("utf-8"))["reviews"]
    for review in reviews:
        if "{mark}" not in review["text"]:
            continue
        for turn in range(40):
            index = rng.randrange(scheme.size)
            watermark = scheme.watermark(index)
            text = review["text"].format(mark=watermark)
            hidden = instruction([scheme], campaign.settings, (watermark,), turn)
            assert index in scheme.find(text)
            assert scheme.reported(text, watermark, [hidden]) == ("reports it" in review["plays"])
    assert sum(len(scheme.find(review["text"])) for review in reviews) >= 10  # innocent entries
