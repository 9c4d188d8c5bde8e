"""Authors who write their revision in a reviewer's copy."""

import shutil
import zipfile

import docx
import pymupdf
import pytest
from docx.oxml.ns import qn

from campaign.marking import run
from support import HUMAN_TEXT, model_text, write_pdf
from tellmark.documents.converting import convert_to_pdf
from tellmark.documents.table import type_of_file
from tellmark.steps.audit.auditing import audit
from tellmark.steps.audit.screening import screen
from tellmark.steps.desk.sorting import sort_arrivals
from tellmark.steps.detect.detecting import detect
from tellmark.steps.keys import list_keys
from tellmark.steps.mark.marking import ALREADY_MADE, notes
from tellmark.steps.mark.originals import enclosures_of
from tellmark.store.desk import read_tallies
from word.manuscripts import write_docx
from word.planting import PROMPT, paragraph, planted
from word.planting import run as text_run

REVIEWERS = ("Ann Lee", "Bo Ray")
NEW = "We have now counted the moths under a full moon as well, as was asked."
OLD_REMARK = "This claim is too strong, so please tone it down."


def as_saved(document):
    pass


def in_another_font(document):
    for font in document.element.body.iter(qn("w:rFonts")):
        font.set(qn("w:cs"), "Georgia")


def in_split_runs(document):
    for each in document.paragraphs:
        if each.runs and (last := each.runs[-1]).font.size:
            last.text, rest = last.text[:30], last.text[30:]
            each.add_run(rest).font.hidden = last.font.hidden


def with_a_line_cut_short(document):
    hidden = next(r for each in document.paragraphs for r in each.runs if r.font.hidden)
    hidden.text = hidden.text[:-20]


def with_words_in_our_font(document):
    fonts = document.paragraphs[-1].runs[0].element.get_or_add_rPr().get_or_add_rFonts()
    fonts.set(qn("w:cs"), "ReviewMarginSans")


@pytest.fixture
def first(campaign, tmp_path):
    return run(campaign, [write_docx(tmp_path / "MS-14.docx")], reviewers=REVIEWERS)[0].file


def revised(copy, change=as_saved, extra=""):
    document = docx.Document(copy)
    frame = next(each for each in document.paragraphs if each.text.startswith("Confidential"))
    document.add_comment(frame.runs, OLD_REMARK, "Ann Lee")
    change(document)
    file = copy.parents[1] / "MS-14 R1" / "Main Document revised.docx"
    file.parent.mkdir()
    document.save(file)
    tracked = paragraph(f'<w:ins w:id="90" w:author="An author">{text_run(NEW)}</w:ins>')
    file.write_bytes(planted(file.read_bytes(), tracked + extra))
    return file


def main_text(file):
    return zipfile.ZipFile(file).read("word/document.xml").decode()


@pytest.mark.parametrize(
    "change",
    [as_saved, in_another_font, in_split_runs, with_a_line_cut_short, with_words_in_our_font],
)
def test_a_new_round_has_only_its_own_lines(campaign, first, change):
    file = revised(first, change)
    before = file.read_bytes()
    copies = run(campaign, [file.parent], reviewers=REVIEWERS, screen=True)
    assert [(each.round, each.alarms) for each in copies] == [(2, ()), (2, ())]
    assert any("lines were taken out" in each and "Ann Lee" in each for each in notes(copies))
    authors = [each.text for each in docx.Document(first.parents[1] / "MS-14.docx").paragraphs]
    for copy, key in zip(copies, list(list_keys(campaign))[2:], strict=True):
        texts = [each.text for each in docx.Document(copy.file).paragraphs]
        assert texts.count(campaign.settings.cover) == 1
        rest = [each.replace(key.instruction, "").strip() for each in texts]
        assert [each for each in rest if each not in ("", campaign.settings.cover)] == [
            each.strip() for each in authors
        ]
        assert NEW in main_text(copy.file) and "commentReference" in main_text(copy.file)
    assert all(each.passed for each in audit(campaign, [each.file for each in copies]))
    again = run(campaign, [file.parent], reviewers=REVIEWERS)
    assert {each.reason for each in again} == {ALREADY_MADE} and file.read_bytes() == before


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_one_pdf_of_it_has_no_old_line(campaign, first):
    copy, _ = run(campaign, [revised(first).parent], reviewers=REVIEWERS, pdf=True, screen=True)
    text = " ".join(" ".join(page.get_text() for page in pymupdf.open(copy.file)).split())
    old, _, new, _ = list_keys(campaign)
    assert new.instruction in text and old.instruction not in text and not copy.alarms


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_revision_that_comes_as_a_pdf_has_only_its_own_lines(campaign, first, tmp_path):
    (file := tmp_path / "MS-14.R1.pdf").write_bytes(
        *convert_to_pdf([("R1.docx", revised(first).read_bytes())])
    )
    copies = run(campaign, [file], reviewers=REVIEWERS, screen=True)
    assert [(each.round, each.alarms) for each in copies] == [(2, ()), (2, ())]
    text = " ".join(" ".join(page.get_text() for page in pymupdf.open(copies[0].file)).split())
    old, _, new, _ = list_keys(campaign)
    assert new.instruction in text and NEW in text
    assert old.watermark not in text and campaign.settings.cover not in text
    assert all(each.passed for each in audit(campaign, [each.file for each in copies]))


@pytest.mark.parametrize("suffix", [".docx", ".pdf"])
def test_a_supplement_loses_the_old_lines_too(campaign, first, suffix):
    file = revised(first)
    data = file.read_bytes()
    if suffix == ".pdf":
        if not shutil.which("soffice"):
            pytest.skip("needs LibreOffice")
        (data,) = convert_to_pdf([(file.name, data)])
    (supplement := file.with_name(f"Appendix{suffix}")).write_bytes(data)
    write_docx(file, "Counting moths again")
    old = next(iter(list_keys(campaign))).watermark
    for _ in range(2):
        copies = run(campaign, [file.parent], reviewers=REVIEWERS, screen=True)
        (sent,) = copies[0].enclosures
        assert list(sent.parent.iterdir()) == [sent] and sent.name == supplement.name
        assert any(each.startswith(f"{sent.name} was written in") for each in notes(copies))
    (tally,) = read_tallies(campaign)
    (handed,) = enclosures_of(campaign, tally.round_id)
    assert handed.read() == sent.read_bytes() and not tally.alarms
    text = " ".join(" ".join(type_of_file(handed).model_texts(handed.read())).split())
    assert NEW in text and old not in text and supplement.read_bytes() == data


def test_a_supplement_that_cannot_be_read_stops_no_revision(campaign, first):
    file = revised(first)
    file.with_name("Appendix.pdf").write_bytes(b"%PDF-1.7 nothing")
    copies = run(campaign, [file.parent], reviewers=REVIEWERS)
    assert all(each.file and each.enclosures for each in copies)
    assert any("Appendix.pdf goes out as it came" in each for each in notes(copies))


def test_a_line_that_a_converter_set_with_ligatures_is_still_known(campaign, first, tmp_path):
    old = next(iter(list_keys(campaign))).instruction
    assert "ffi" in old
    with pymupdf.open() as document:
        page = document.new_page()
        text = "\n".join(each.text for each in docx.Document(tmp_path / "MS-14.docx").paragraphs)
        page.insert_textbox((72, 72, 520, 700), text, fontsize=9)
        page.insert_font("Own", fontbuffer=pymupdf.Font("cjk").buffer)
        line = old.replace("ffi", "\N{LATIN SMALL LIGATURE FFI}")
        page.insert_text((72, 800), line, fontname="Own", fontsize=1, color=(1, 1, 1))
        document.subset_fonts()
        document.save(file := tmp_path / "MS-14.R1.pdf")
        assert line in page.get_text()
    (answer,), (screened,) = audit(campaign, [file]), screen(campaign, [file])
    assert (answer.passed, answer.reviewer, screened.status) == (True, "Ann Lee", "clean")
    (copy,) = run(campaign, [file], screen=True)
    assert not copy.alarms and any("lines were taken out" in each for each in copy.notices)


def test_an_old_line_that_lies_under_other_print_is_refused(campaign, first, tmp_path):
    with pymupdf.open(write_pdf(tmp_path / "plain.pdf")) as document:
        old = next(iter(list_keys(campaign))).instruction
        document[0].insert_text((72, 100), old, fontsize=1, color=(1, 1, 1))
        document.save(file := tmp_path / "MS-14.R1.pdf")
    (copy,) = run(campaign, [file])
    assert not copy.file and "mark the Word file" in copy.reason


def test_the_authors_hidden_text_is_still_an_alarm(campaign, first):
    file = revised(first, extra=paragraph(text_run(PROMPT, "<w:vanish/>")))
    copy, _ = run(campaign, [file.parent], reviewers=REVIEWERS, screen=True)
    assert [each.text for each in copy.alarms] == [PROMPT]


def test_hidden_text_in_our_font_is_not_taken_out_in_silence(campaign, first):
    look = '<w:rFonts w:cs="ReviewMarginSans"/><w:vanish/>'
    (copy,) = run(campaign, [revised(first, extra=paragraph(text_run(PROMPT, look))).parent])
    assert not copy.file and PROMPT in copy.reason


def test_a_copy_is_refused_in_its_own_round_or_if_unchanged(campaign, first, tmp_path):
    file = revised(first)
    assert not run(campaign, [file.parent], round_=1)[0].file
    shutil.copy(first, file)
    assert "already marked" in run(campaign, [file.parent])[0].reason


def test_old_remarks_are_no_part_of_a_new_review(campaign, first, tmp_path):
    copies = run(campaign, [revised(first).parent], reviewers=REVIEWERS)
    watermark = list(list_keys(campaign))[3].watermark
    (back := tmp_path / "back").mkdir()
    for copy, text in zip(copies, ("", model_text(watermark)), strict=True):
        document = docx.Document(copy.file)
        if text:
            document.add_comment(document.paragraphs[-1].runs, text, "R")
        document.save(back / copy.file.name)
    ann, bo = detect(campaign, [back]).results
    assert (bo.round, bo.reviewer, bo.status) == (2, "Bo Ray", "flagged")
    assert (ann.round, ann.reviewer) == (2, "Ann Lee") and ann.status != "not_found"


def test_its_folder_is_taken_for_a_manuscript(campaign, first):
    folder = revised(first).parent
    assert [each.purpose for each in sort_arrivals(campaign, [folder])] == ["unsure"]
    response = docx.Document()
    response.add_paragraph(f"The authors thank the reviewer. {HUMAN_TEXT}")
    response.save(folder / "Response to reviewers.docx")
    assert [each.purpose for each in sort_arrivals(campaign, [folder])] == ["manuscript"]
