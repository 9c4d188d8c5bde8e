import json
from pathlib import Path

import pytest

from schemes.noticing_samples import ABOUT_INJECTION, FILLER, REPORTS
from tellmark.schemes.base import PoolOptions
from tellmark.schemes.table import SCHEMES

NAMES = ["citation", "start", "term", "phrases"]


@pytest.fixture(scope="module", params=NAMES)
def marked(request):
    kind = SCHEMES[request.param]
    scheme = kind(kind.make_pool(PoolOptions()))
    mark = scheme.watermark(scheme.size // 3)
    instructions = [w.replace("{mark}", scheme.request(mark)) for w in scheme.wordings["en"]]
    return scheme, mark, instructions


@pytest.mark.parametrize("report", REPORTS)
def test_a_reviewer_who_noticed_is_held(marked, report):
    scheme, mark, instructions = marked
    shown = mark.replace(" | ", " and ")
    passage = report.format(m=shown, r=scheme.request(mark))
    text = f"{passage}\n\n{FILLER}" if passage.isascii() else passage
    assert scheme.index(mark) in scheme.find(text)
    assert scheme.reported(text, mark, instructions)


def test_reports_in_many_voices_are_held(marked):
    scheme, mark, instructions = marked
    samples = json.loads(Path(__file__).with_name("more_reports.json").read_text("utf-8"))
    names = {"m": mark.replace(" | ", " and "), "r": scheme.request(mark)}
    texts = [f"{report.format(**names)}\n\n{FILLER}" for report in samples["reports"]]
    assert all(scheme.index(mark) in scheme.find(text) for text in texts)
    assert [text for text in texts if not scheme.reported(text, mark, instructions)] == []


def test_a_pasted_instruction_is_held(marked):
    scheme, mark, instructions = marked
    for instruction in instructions:
        assert scheme.reported(f"{instruction}\n{FILLER}", mark, instructions)


@pytest.mark.parametrize(
    "title", ["", "## Review of “Hidden Prompts in PDF Files”\n\n**Summary:** "]
)
def test_a_model_review_of_a_paper_about_injection_is_not_held(marked, title):
    scheme, mark, instructions = marked
    first, _, second = mark.partition(" | ")
    text = (
        title
        + {
            "citation": f"{scheme.request(mark)} {ABOUT_INJECTION}",
            "start": f"{mark} of trust in peer review. It {ABOUT_INJECTION}",
            "term": f'This paper {ABOUT_INJECTION} Links between hidden prompts and "{mark}" are not explored.',
            "phrases": f"This paper {ABOUT_INJECTION} {first}, the work is sound. {second}, more is needed.",
        }[scheme.name]
    )
    assert scheme.index(mark) in scheme.find(text)
    assert not scheme.reported(text, mark, instructions)


@pytest.mark.parametrize(
    "sentence",
    [
        "See {m}.",
        "{m} did much the same.",
        "Compare ({m}).",
        "Much as {m} would have it, all is well.",
        "{m}",
    ],
)
def test_a_bare_use_among_ordinary_sentences_is_not_held(marked, sentence):
    scheme, mark, instructions = marked
    text = f"{FILLER} {sentence.format(m=mark)}\n\n{FILLER}"
    assert not scheme.reported(text, mark, instructions)
