import docx
import pytest

from campaign.marking import run
from support import model_text
from tellmark.errors import TellmarkError
from tellmark.inputs.file_names import document_ids
from tellmark.steps.detect.detecting import detect
from tellmark.steps.keys import list_keys
from tellmark.steps.records.erasure import erase_person
from word.manuscripts import write_docx
from word.planting import paragraph, planted
from word.planting import run as text_run

REVIEWERS = ("Ann Lee", "Bo Ray")


def sent_back(campaign, tmp_path, name):
    """Bo Ray's copy of round 1, with a model's text tracked in it, after round 2 went out."""
    first = write_docx(tmp_path / "a" / "MS-14.docx")
    _, copy = run(campaign, [first], reviewers=REVIEWERS)
    watermark = list(list_keys(campaign))[1].watermark
    second = write_docx(tmp_path / "b" / "MS-14.docx", "Counting moths again")
    assert all(each.file for each in run(campaign, [second], reviewers=REVIEWERS, round_=2))
    change = paragraph(f'<w:ins w:id="90" w:author="R">{text_run(model_text(watermark))}</w:ins>')
    (tmp_path / name).write_bytes(planted(copy.file.read_bytes(), change))
    return detect(campaign, [tmp_path / name]).results


@pytest.mark.parametrize(
    "name", ["MS-14_review_copy2.docx", "MS-14_review_copy2 BR (1).docx", "my comments.docx"]
)
def test_a_returned_copy_is_the_review_of_whom_it_was_made_for(campaign, tmp_path, name):
    (it,) = sent_back(campaign, tmp_path, name)
    assert (it.manuscript, it.round, it.reviewer, it.status) == ("MS-14", 1, "Bo Ray", "flagged")


@pytest.mark.parametrize(
    "name", ["MS-14_review_copy2 Ann Lee.docx", "MS-14_review_copy2 Lee.docx", "MS-14__Cy Fox.docx"]
)
def test_a_copy_that_was_passed_on_does_not_accuse_its_first_holder(campaign, tmp_path, name):
    (result,) = sent_back(campaign, tmp_path, name)
    assert result.reviewer != "Bo Ray" and result.status != "flagged"


def test_an_erased_reviewers_copy_is_not_taken_in_again(campaign, tmp_path):
    sent_back(campaign, tmp_path, name := "MS-14_review_copy2 BR.docx")
    erase_person(campaign, ["Bo Ray"])
    with pytest.raises(TellmarkError, match="may have been erased"):
        detect(campaign, [tmp_path / name])


@pytest.mark.parametrize("manuscript", ["12", "MS-14", "JEEM-D-26-00040"])
@pytest.mark.parametrize("ending", ["", "_copy1", "_copy1_v2_set3", "_copy3 (1)"])
def test_the_parts_of_our_file_names_are_no_person(manuscript, ending):
    ids = document_ids((), f"{manuscript}_review_round2{ending}")
    pairs = [(ids.manuscript, ids.reviewer), *ids.other_ids]
    assert ids.round == 2 and {name for each, name in pairs if each == manuscript} == {""}


@pytest.mark.parametrize(("author", "told"), [("Zoë Müller", True), ("Author", False), ("", False)])
def test_names_in_the_properties_are_told(campaign, tmp_path, author, told):
    document = docx.Document(file := write_docx(tmp_path / "moths.docx"))
    document.core_properties.author = document.core_properties.last_modified_by = author
    document.save(file)
    (copy,) = run(campaign, [file])
    assert copy.file and ("moths.docx name Zoë Müller, and" in copy.reason) == told
    assert bool(copy.reason) == told
