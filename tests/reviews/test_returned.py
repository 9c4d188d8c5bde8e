"""What comes back may be the copy itself, and must accuse nobody; a review written into it counts."""

import random
import shutil
from dataclasses import dataclass
from pathlib import Path

import docx
import pymupdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

import tellmark
from support import HUMAN_TEXT, model_text
from tellmark.documents.returned import MARK_FONT
from tellmark.model.statuses import Gap, Hold, Status
from tellmark.store.copies import read_copies

WORDS = "tide moon salt shore wave depth gauge spring neap basin current survey".split()  # noqa: SIM905


def paragraphs(count):
    rng = random.Random(1)
    return [" ".join(rng.choices(WORDS, k=70)).capitalize() + "." for _ in range(count)]


def add_page(document, text):
    document.new_page().insert_textbox((72, 130, 520, 700), text, fontsize=10)


@dataclass
class Office:
    campaign: object
    folder: Path

    def __post_init__(self):
        [copy] = read_copies(self.campaign)
        self.copy, self.line, self.mark = copy.file, copy.lines[0].text, copy.mark.watermarks[0]
        self.source = copy.source.path

    def result(self, document, suffix=".pdf"):
        path = self.folder / f"12__Ann Lee{suffix}"
        document.save(str(path))
        [result] = tellmark.detect(self.campaign, path).results
        return result


@pytest.fixture
def marked(tmp_path):
    campaigns = []

    def mark(suffix=".pdf", **settings):
        if suffix == ".pdf":
            paper = pymupdf.open()
            add_page(paper, "Abstract\n" + "\n\n".join(paragraphs(4)))
        else:
            paper = docx.Document()
            for text in ["Abstract", *paragraphs(4)]:
                paper.add_paragraph(text)
        paper.save(str(tmp_path / f"12{suffix}"))
        campaigns.append(
            tellmark.new_campaign(tmp_path / "c.tellmark", tellmark.Settings(**settings))
        )
        tellmark.mark(
            campaigns[0],
            tmp_path / f"12{suffix}",
            tmp_path / "out",
            [("12", "Ann Lee")],
            screen=False,
        )
        return Office(campaigns[0], tmp_path)

    yield mark
    for campaign in campaigns:
        campaign.__exit__(None, None, None)


def reprinted(path, scale):
    printed = pymupdf.open()
    page = printed.new_page(width=595 * scale, height=842 * scale)
    page.show_pdf_page(page.rect, pymupdf.open(path))
    for xref in range(1, printed.xref_length()):
        if MARK_FONT in (source := printed.xref_object(xref)):
            printed.update_object(xref, source.replace(MARK_FONT, "F1"))
    return printed


@pytest.mark.parametrize("carrier", ["font", "white", "language", "symbols"])
def test_a_copy_printed_anew_with_other_fonts_is_no_review(marked, carrier):
    office = marked(carriers=(carrier,))
    result = office.result(reprinted(office.copy, 1.42))
    assert (result.status, result.reason) == (Status.UNTESTABLE, Gap.BARE_MANUSCRIPT.sentence)


def test_only_the_comments_on_a_copy_are_tested(marked):
    office = marked()
    copy = pymupdf.open(office.copy)
    page = copy[0]
    page.add_text_annot((90, 90), HUMAN_TEXT)
    highlight = page.add_highlight_annot((72, 800, 200, 820))
    highlight.set_info(content=office.mark)
    assert office.result(copy).status is Status.NOT_FOUND


@pytest.mark.parametrize("place", ["note", "page"])
def test_a_review_written_into_the_copy_is_found(marked, place):
    office = marked()
    copy = pymupdf.open(office.copy)
    if place == "note":
        copy[0].add_text_annot((90, 90), model_text(office.mark))
    else:
        add_page(copy, model_text(office.mark))
    assert office.result(copy).status is Status.FLAGGED


def test_the_kept_original_serves_when_the_offices_files_are_gone(marked):
    office = marked()
    copy = pymupdf.open(stream=office.copy.read_bytes())
    add_page(copy, model_text(office.mark))
    office.copy.unlink()
    office.source.unlink()
    assert office.result(copy).status is Status.FLAGGED


def test_with_the_manuscript_gone_nothing_is_claimed_of_its_pages(marked):
    office = marked()
    copy = pymupdf.open(stream=office.copy.read_bytes())
    copy[0].add_text_annot((90, 90), HUMAN_TEXT)
    office.copy.unlink()
    office.source.unlink()
    shutil.rmtree(f"{office.campaign.path}-originals")
    result = office.result(copy)
    assert result.status is Status.UNTESTABLE and Gap.COMMENTS_ONLY.sentence in result.reason


def test_a_review_of_many_pages_is_read_whole(marked):
    office, review = marked(), pymupdf.open()
    for text in [model_text(office.mark), *[HUMAN_TEXT] * 24]:
        add_page(review, text)
    assert office.result(review).status is Status.FLAGGED


@pytest.mark.parametrize(("size", "status"), [(3, Status.NOT_FOUND), (11, Status.HELD)])
def test_our_line_pasted_unawares_is_dropped_and_a_quoted_one_is_held(marked, size, status):
    office, review = marked(), docx.Document()
    review.add_paragraph(HUMAN_TEXT).add_run(f" {office.line}").font.size = docx.shared.Pt(size)
    assert office.result(review, ".docx").status is status


@pytest.mark.parametrize(
    ("how", "status"),
    [("bare", Status.UNTESTABLE), ("comment", Status.NOT_FOUND), ("typed", Status.FLAGGED)],
)
def test_a_word_copy_sent_back(marked, how, status):
    office = marked(".docx")
    copy = docx.Document(str(office.copy))
    if how == "comment":
        copy.add_comment(copy.paragraphs[-1].runs, HUMAN_TEXT)
    if how == "typed":
        copy.add_paragraph(model_text(office.mark))
    assert office.result(copy, ".docx").status is status


WHOSE_WORDS = [
    ("manuscript", "Bo Chen", Hold.SEVERAL_WRITERS),
    ("manuscript", "ann lee", None),
    ("reviewer", "Bo Chen", None),  # only Ann was given this mark
]


@pytest.mark.parametrize(("per", "writer", "hold"), WHOSE_WORDS)
def test_a_shared_mark_among_several_peoples_notes_accuses_nobody(marked, per, writer, hold):
    office = marked(per=per)
    copy = pymupdf.open(office.copy)
    for name, text in (("Ann Lee", HUMAN_TEXT), (writer, model_text(office.mark))):
        (page := copy[0]).add_text_annot((90, 90), text)
        [*page.annots()][-1].set_info(title=name)
    result = office.result(copy)
    assert (result.status, result.hold) == (Status.HELD if hold else Status.FLAGGED, hold)


@pytest.mark.parametrize("how", ["comment", "tracked change"])
@pytest.mark.parametrize(("per", "writer", "hold"), WHOSE_WORDS)
def test_nor_in_a_word_copy(marked, how, per, writer, hold):
    office = marked(".docx", per=per)
    copy, text = docx.Document(str(office.copy)), model_text(office.mark)
    copy.add_comment(copy.paragraphs[-1].runs, HUMAN_TEXT, author="Ann Lee")
    if how == "comment":
        copy.add_comment(copy.paragraphs[1].runs, text, author=writer)
    else:
        change = f'<w:ins {nsdecls("w")} w:author="{writer}"><w:r><w:t>{text}</w:t></w:r></w:ins>'
        copy.add_paragraph()._p.append(parse_xml(change))
    result = office.result(copy, ".docx")
    assert (result.status, result.hold) == (Status.HELD if hold else Status.FLAGGED, hold)


def test_other_peoples_comments_on_a_report_leave_its_writer_in_no_doubt(marked):
    office = marked(per="manuscript")
    report = docx.Document()
    runs = report.add_paragraph(model_text(office.mark)).runs
    for editor in ("Jo Park", "Cy Au"):
        report.add_comment(runs, "Is this enough for the authors?", author=editor)
    assert office.result(report, ".docx").status is Status.FLAGGED


def test_empty_comments_by_two_people_are_no_review(marked):
    office = marked(".docx")
    copy = docx.Document(str(office.copy))
    for name in ("Ann Lee", "Bo Chen"):
        copy.add_comment(copy.paragraphs[1].runs, "", author=name)
    assert office.result(copy, ".docx").status is Status.UNTESTABLE


def test_the_authors_changes_are_no_review_once_their_names_are_taken_out(campaign, tmp_path):
    paper = docx.Document()
    *_, last = map(paper.add_paragraph, paragraphs(4))
    for name, text in (("Al", "We now count newts too. "), ("Cy", "They were kept in ponds.")):
        change = f'<w:ins {nsdecls("w")} w:author="{name}"><w:r><w:t>{text}</w:t></w:r></w:ins>'
        last._p.append(parse_xml(change))
    paper.save(path := tmp_path / "12.docx")
    tellmark.mark(campaign, path, tmp_path / "out", [("12", "Ann Lee")], screen=False)
    office = Office(campaign, tmp_path)
    copy = docx.Document(str(office.copy))
    for change in copy.element.iter(qn("w:ins")):
        change.set(qn("w:author"), "Author")
    assert office.result(copy, ".docx").status is Status.UNTESTABLE
