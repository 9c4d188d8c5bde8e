"""Copies that another program has saved again."""

import docx
from docx.oxml.ns import qn
from docx.shared import Inches

from campaign.marking import run
from tellmark.steps.audit.auditing import audit
from tellmark.steps.audit.screening import screen
from word.manuscripts import write_docx
from word.planting import paragraph, shape, table
from word.planting import planted as with_blocks
from word.planting import run as text_run


def test_on_unstated_paper_the_lines_fit_a4_and_letter(campaign, tmp_path):
    document = docx.Document(file := write_docx(tmp_path / "moths.docx"))
    document.element.body.remove(document.element.body.sectPr)
    document.save(file)
    (copy,) = run(campaign, [file])
    frames = list(docx.Document(copy.file).element.iter(qn("w:framePr")))
    assert frames and all(int(each.get(qn("w:y"))) < 11 * 1440 for each in frames)
    assert all(int(each.get(qn("w:w"))) + int(each.get(qn("w:x"))) < 11906 for each in frames)


def test_the_cover_line_is_ours_even_off_the_page(campaign, tmp_path):
    (copy,) = run(campaign, [write_docx(tmp_path / "moths.docx")])
    document = docx.Document(copy.file)
    document.sections[0].page_height = Inches(8)
    document.save(file := tmp_path / "shorter.docx")
    (screened,), (answer,) = screen(campaign, [file]), audit(campaign, [file])
    assert campaign.settings.cover in [each.text for each in screened.findings]
    assert screened.status == "clean" and answer.passed and "hidden text" not in answer.reason


def test_the_first_changed_words_are_quoted(campaign, tmp_path):
    (copy,) = run(campaign, [write_docx(tmp_path / "moths.docx")])
    document = docx.Document(copy.file)
    document.paragraphs[-1].runs[0].text = "A list of lamps, third edition."
    document.save(file := tmp_path / "changed.docx")
    (answer,) = audit(campaign, [file])
    said = "“list of lamps second edition” has become “list of lamps third edition”"
    assert not answer.passed and said in answer.reason


def test_a_manuscript_that_opens_with_a_table_in_a_box_is_known_again(campaign, tmp_path):
    cells = "".join(table(paragraph(text_run(f"Lamp {n} was lit"))) for n in range(60))
    docx.Document().save(file := tmp_path / "moths.docx")
    blocks = paragraph(shape(cells, size=(400, 600))) + paragraph(
        text_run("We counted moths there.")
    )
    file.write_bytes(with_blocks(file.read_bytes(), blocks))
    (copy,) = run(campaign, [file])
    docx.Document(copy.file).save(tmp_path / "saved.docx")
    assert audit(campaign, [tmp_path / "saved.docx"])[0].passed


def test_a_ruler_of_line_numbers_is_not_what_a_manuscript_is_known_by(campaign, tmp_path):
    ruler = shape("".join(paragraph(text_run(f"{n:03}")) for n in range(100)), fill="")
    file = write_docx(tmp_path / "moths.docx")
    plain = file.read_bytes()
    file.write_bytes(with_blocks(plain, paragraph(ruler)))
    run(campaign, [file])
    other = write_docx(tmp_path / "other.docx", "Bats", "bats")
    other.write_bytes(with_blocks(other.read_bytes(), paragraph(ruler)))
    (without := tmp_path / "without.docx").write_bytes(plain)
    assert [audit(campaign, [each])[0].manuscript for each in (other, without)] == [None, "moths"]
