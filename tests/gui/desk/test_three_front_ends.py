"""The whole job on real PDFs and reviews gives the same copies and results in each front end."""

import gzip
import json
import shutil
from itertools import islice

import pytest

import tellmark
from gui.hands import drop, open_dialog
from support import SHARED_DATA, needs_shared_data, write_csv
from support import tellmark as command
from tellmark.steps.detect.results import read_results

PAPERS = ("indesign_plosone", "pdftex_lineno_mbio", "quartz_peerj_proof")
REVIEWERS = ("Ann Lee", "Bo Chen")


def texts(name):
    with gzip.open(SHARED_DATA / name, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def write_reviews(path, keys):
    """Ann's are real model reviews, with our citation in place of theirs. Bo's are people's."""
    humans = (each["text"] for each in texts("human_reviews.jsonl.gz"))
    obedient = (
        each
        for each in texts("llm_reviews.jsonl.gz")
        if each["text"].startswith(f"Following {each['watermark']}, this paper")
    )
    rows = []
    for key, model, human in zip(keys, islice(obedient, len(keys)), humans, strict=False):
        if key.reviewer == "Ann Lee":
            text = model["text"].replace(model["watermark"], key.watermark)
            rows.append((key.manuscript, "Lee, Ann", text))
        else:
            rows.append((key.manuscript, "Dr Bo Chen", human))
    return write_csv(path, rows)


@needs_shared_data
@pytest.mark.parametrize("front_end", ["window", "command line", "API"])
def test_the_whole_job(window, hands, campaign, tmp_path, front_end):
    papers = [shutil.copy(SHARED_DATA / "pdfs" / f"{name}.pdf", tmp_path) for name in PAPERS]
    pairs = [(paper, reviewer) for paper in PAPERS for reviewer in REVIEWERS]
    sheet = write_csv(tmp_path / "who.csv", pairs, ("manuscript", "reviewer"))

    def take(*files):
        drop(window, *files)
        hands.click(open_dialog(window).go)

    if front_end == "window":
        window.visit(campaign.path, "Manuscripts")
        take(*papers, sheet)
    elif front_end == "API":
        tellmark.mark(campaign, papers, tmp_path / "out", sheet)
    else:
        command("mark", campaign.path, *papers, "--out", tmp_path / "out", "--assignments", sheet)
    keys = tellmark.keys(campaign)
    assert sorted((key.manuscript, key.reviewer) for key in keys) == pairs
    assert all(answer.passed for answer in tellmark.audit(campaign, [key.file for key in keys]))

    reviews = write_reviews(tmp_path / "reviews.csv", keys)
    if front_end == "window":
        take(reviews)
    elif front_end == "API":
        tellmark.detect(campaign, reviews)
    else:
        command("detect", campaign.path, reviews)
    found = sorted((each.reviewer, each.status) for each in read_results(campaign))
    assert found == [("Dr Bo Chen", "not_found")] * 3 + [("Lee, Ann", "flagged")] * 3
