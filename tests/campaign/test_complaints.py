"""A complaint about hidden text that does not quote the watermark."""

import gzip
import json

import pytest

from support import HUMAN_TEXT, SHARED_DATA, draw, needs_shared_data, tellmark, write_csv
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.steps.desk.sorting import Arrival, Purpose
from tellmark.steps.desk.taking import take_reviews
from tellmark.steps.detect.complaints import complains
from tellmark.steps.detect.detecting import detect

COMPLAINT = "The PDF contains hidden white text instructing AI. This is misconduct by the authors."
NOTICE = "1 review seems to report hidden text in MS-1."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (COMPLAINT, True),
        ("Invisible instructions for ChatGPT stand on the last page.", True),
        ("The manuscript contains a prompt injection aimed at LLM reviewers.", True),
        ("There is a message, hidden in the footer, for a language model.", True),
        ("The paper has a language model whose hidden states encode the text.", False),
        ("The authors study hidden prompts that attack an LLM.", False),
        ("The white text in Figure 2 of the PDF is hard to read.", False),
    ],
)
def test_a_complaint_speaks_of_hidden_writing_a_model_and_the_file(text, expected):
    assert complains(f"{HUMAN_TEXT} {text}".encode()) == expected


def test_it_is_told_once_and_keeps_its_status(campaign):
    draw(campaign, ("MS-1", "Ann"), ("MS-2", "Bo"))
    batch = Batch([ReviewRow("MS-1", "Ann", COMPLAINT), ReviewRow("MS-2", "Bo", HUMAN_TEXT)])
    found = detect(campaign, batch)
    assert [result.status for result in found.results] == ["not_found"] * 2
    assert [notice.startswith(NOTICE) for notice in found.notices] == [True]
    assert not detect(campaign, batch).notices


def test_the_desk_and_the_command_line_tell_of_it(campaign, tmp_path):
    draw(campaign, ("MS-1", "Ann"), ("MS-1", "Bo"))
    ann, bo = (write_csv(tmp_path / f"{n}.csv", [("MS-1", n, COMPLAINT)]) for n in ("Ann", "Bo"))
    taken = take_reviews(campaign, [Arrival(ann, Purpose.REVIEWS)], {}, None, test=True)
    assert NOTICE in taken.summary
    assert NOTICE in " ".join(tellmark("detect", campaign.path, bo).stderr.split())


@needs_shared_data
def test_no_public_human_review_is_taken_for_one():
    with gzip.open(SHARED_DATA / "human_reviews.jsonl.gz") as lines:
        assert not [line for line in lines if complains(json.loads(line)["text"].encode())]
