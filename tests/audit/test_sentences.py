import random

import pytest

from support import draw, model_text
from tellmark.errors import TellmarkError
from tellmark.model.settings import DEFAULT_COVER, Settings
from tellmark.schemes.table import SCHEMES
from tellmark.steps.audit.sentences import MAX_SENTENCE, audit_text
from tellmark.steps.create import create_campaign
from tellmark.steps.keys import list_keys
from tellmark.store.opening import open_campaign


@pytest.fixture
def ask(office):
    with open_campaign(office.path) as campaign:
        yield lambda text: audit_text(campaign, text)


@pytest.mark.parametrize(
    "retold",
    [
        lambda line: line,
        lambda line: line.upper().replace('"', "“").replace(" ", "\r\n"),
        lambda line: line.replace(" ", ""),
        lambda line: f"Dear editor, page 4 says {line} Is this misconduct?",
        lambda line: line[33:-8],
        lambda line: f"I found this: ...{line[30:-13]} and was alarmed.",
    ],
)
def test_a_retold_instruction_names_its_copy(office, ask, retold):
    for (manuscript, reviewer), copy in office.copies.items():
        answer = ask(retold(copy.lines[0].text))
        assert (answer.ours, answer.manuscript, answer.reviewer) == (True, manuscript, reviewer)


def test_no_part_of_an_instruction_names_the_wrong_reviewer(office, ask):
    chance = random.Random(5)
    for (manuscript, reviewer), copy in office.copies.items():
        line = copy.lines[0].text
        for _ in range(25):
            start = chance.randrange(len(line) - 20)
            part = line[start : chance.randint(start + 20, len(line))]
            answer = ask(part)
            assert (answer.manuscript, answer.reviewer) in [(None, None), (manuscript, reviewer)]
            before, watermark, _ = part.partition(copy.mark.watermarks[0])
            assert answer.certain or not watermark or len(before.split()) <= 4


def test_other_sentences_are_not_ours(office, ask):
    copy = office.copies["bats", "Bo"]
    line, watermark = copy.lines[0].text, copy.mark.watermarks[0]
    for other in ("Zzyzx et al. (1888)", f"Zzyzx-{watermark}"):
        answer = ask(line.replace(watermark, other))
        assert not answer.ours
        assert "worded like" in answer.reason
    assert not ask(office.prompt).ours
    assert "too short" in ask("review").reason
    assert ask(DEFAULT_COVER).ours


def test_pasting_a_review_does_not_test_it(office, ask):
    own = ask(model_text(office.copies["bats", "Bo"].mark.watermarks[0]))
    assert own == ask(model_text("Zzyzx et al. (1888)"))
    assert not own.ours


@pytest.mark.parametrize("name", SCHEMES)
def test_no_answer_to_a_text_without_the_wording_depends_on_the_mark(tmp_path, name):
    with create_campaign(tmp_path / "c", Settings((name,))) as campaign:
        draw(campaign, ("7", "Ann"))
        (key,), scheme = list_keys(campaign), campaign.schemes[0]
        other = next(mark for mark in iter(scheme.draw, None) if mark != key.watermark)
        for retold in (str, scheme.request, model_text, lambda mark: mark[:-3], lambda m: m[3:40]):
            answers = [audit_text(campaign, retold(mark)) for mark in (key.watermark, other)]
            assert [(answer.ours, answer.candidates) for answer in answers] == [(False, ())] * 2
        assert audit_text(campaign, f"I saw: {key.instruction[20:]}").reviewer == "Ann"


def test_marks_drawn_without_pdfs_are_known(campaign):
    draw(campaign, ("7", "Ann"), ("7", "Bo"))
    for key in list_keys(campaign):
        assert audit_text(campaign, key.instruction).reviewer == key.reviewer


@pytest.mark.parametrize("text", ["", " ?! ", "x" * (MAX_SENTENCE + 1)], ids=len)
def test_empty_and_huge_texts_are_refused(ask, text):
    with pytest.raises(TellmarkError, match="paste"):
        ask(text)
