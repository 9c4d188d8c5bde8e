"""A review is "not found" only if all of it was read, and flagged only for its writer's words."""

import openpyxl
import pytest
from openpyxl.comments import Comment

import tellmark
from support import HUMAN_TEXT, draw, model_text
from tellmark.errors import TellmarkError
from tellmark.inputs.reading import read_reviews
from tellmark.model.statuses import Gap

HEADER = ["manuscript", "reviewer", "review"]
LONG = "The sample is far too small, and nothing supports the second claim. " * 130


def gaps(sheet, *texts, more=()):
    rows = [
        [at, "Ann", *([text] if isinstance(text, str) else text)] for at, text in enumerate(texts)
    ]
    return [each.gap for each in read_reviews([sheet([[*HEADER, *more], *rows])]).reviews]


@pytest.mark.parametrize("limit", [255, 4000])
def test_texts_that_the_export_cut_at_its_limit(sheet, limit):
    at_a_stop = f"{LONG[: limit - 1]}."
    resaved = LONG.replace(". ", ".\r\n")[:limit].replace("\r", "")
    found = gaps(sheet, LONG[:limit], at_a_stop, resaved, HUMAN_TEXT)
    assert found == [Gap.CUT_OFF] * 3 + [None]


def test_cut_texts_among_whole_ones(sheet):
    assert gaps(sheet, LONG[:255], LONG[1:256], LONG) == [Gap.CUT_OFF, Gap.CUT_OFF, None]


def test_a_text_that_only_happens_to_be_that_long(sheet):
    assert gaps(sheet, LONG[:255], LONG[:300]) == [None, None]
    assert gaps(sheet, f"{LONG[:254]}.", HUMAN_TEXT) == [None, None]


def test_many_short_reviews_that_end_in_a_score_are_whole(sheet):
    texts = [
        f"{LONG[start : start + size]}\nScore: 5" for size in range(230, 270) for start in (0, 9)
    ]
    assert not any(gaps(sheet, *texts))
    assert gaps(sheet, "A fine paper...", "Not convinced ...") == [None, None]


@pytest.mark.parametrize("end", ["...", "… [truncated]", " ... Read more"])
def test_texts_that_a_listing_shortened(sheet, end):
    assert gaps(sheet, LONG[:99] + end, LONG[:95] + end, "Fine.") == [Gap.CUT_OFF] * 2 + [None]
    assert gaps(sheet, LONG[:99] + end, LONG[:95]) == [None, None]


@pytest.mark.parametrize("header", ["Attachments", "Review file", "Upload your report (PDF)"])
def test_a_column_that_lists_a_file(sheet, header):
    none = ("no", "0", "-", "N/A", "", "nan", "0 files", "No file uploaded", "Not applicable")
    rows = [[HUMAN_TEXT, cell] for cell in ("notes.pdf", "yes", *none)]
    found = gaps(sheet, ["", "r.pdf"], *rows, more=[header])
    assert found == [Gap.ONLY_POINTER, Gap.ATTACHMENT, Gap.ATTACHMENT] + [None] * len(none)


def test_words_that_stand_where_a_review_is_not(sheet):
    texts = ["[withdrawn]", "View review", "Download", "Will send by email tomorrow", "see note"]
    assert gaps(sheet, *texts, "Accept") == [Gap.NO_TEXT] * 5 + [None]


def test_a_note_on_a_cell_is_tested_but_flags_nobody(campaign, sheet):
    marks = draw(campaign, *((each, "Ann") for each in "1234"))
    obeying = {each: f"{model_text(marks[each, 'Ann'])}\n{LONG[:204]}" for each in "1234"}
    cells = {"1": "Major revision", "2": HUMAN_TEXT, "3": "", "4": obeying["4"]}
    notes = obeying | {"2": LONG, "4": LONG}
    path = sheet([["Notes"]], [HEADER, *([m, "Ann", t] for m, t in cells.items())], name="r.xlsx")
    book = openpyxl.load_workbook(path)
    for row, note in enumerate(notes.values(), 2):
        book.worksheets[1].cell(row, 3).comment = Comment(note, "Jo")
    book.save(path)
    found = tellmark.detect(campaign, path)
    assert [each.status for each in found.results] == ["held", "not_found", "untestable", "flagged"]
    assert any("notes on cells" in each and "row 2" in each for each in found.notices)


@pytest.mark.parametrize(
    "header",
    ["Second opinion", "Co-reviewer comments", "Previous review", "AI summary", "Discussion"],
)
def test_another_voice_in_the_row_is_not_the_reviewers(campaign, sheet, header):
    (mark,) = draw(campaign, ("1", "")).values()
    row = ["1", "Ann", HUMAN_TEXT, f"{model_text(mark)} {LONG}"]
    found = tellmark.detect(campaign, sheet([[*HEADER, header], row]))
    assert [each.status for each in found.results] == ["not_found"]
    assert any(each.startswith("Not read") and header in each for each in found.notices)


@pytest.mark.parametrize(
    "headers", [["llm_review"], ["Second review"], ["Review", "Previous review points addressed?"]]
)
def test_a_column_that_only_sounds_like_another_voice_is_read(sheet, headers):
    rows = [[*HEADER[:2], *headers], ["1", "Ann", *(f"{each}: {LONG}" for each in headers)]]
    (review,) = read_reviews([sheet(rows)]).reviews
    assert all(each in review.text for each in headers)


def test_a_second_review_in_the_row_is_refused(campaign, sheet):
    with pytest.raises(TellmarkError, match="several reviews in each row"):
        tellmark.detect(campaign, sheet([[*HEADER, "Review 2"], ["1", "Ann", LONG, LONG]]))


def test_an_attachment_field_of_a_known_export(sheet):
    header = ["paper", "title", "review", "reviewername", "email", "Paper summary", "Attachment"]
    path = sheet([header, ["1", "Moths", "1A", "Ann Lee", "ann@example.org", LONG, "r.pdf"]])
    assert [each.gap for each in read_reviews([path]).reviews] == [Gap.ATTACHMENT]


def test_what_a_later_export_adds_to_an_unchanged_text(campaign, sheet):
    draw(campaign, ("1", "Ann"), ("1", "Bo"))

    def reasons(file, status):
        rows = [["1", "Ann", HUMAN_TEXT, file, ""], ["1", "Bo", "", "", status]]
        found = tellmark.detect(campaign, sheet([[*HEADER, "Attachment", "Status"], *rows]))
        return [each.reason for each in found.results]

    reasons("", "Invited")
    of_ann, of_bo = reasons("r.pdf", "Declined")
    assert of_ann.startswith(Gap.ATTACHMENT.sentence) and of_bo == Gap.DECLINED.sentence
