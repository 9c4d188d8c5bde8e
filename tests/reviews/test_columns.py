"""A column that might hold reviewers, permission or review text is used, or named."""

import re
import zipfile

import openpyxl
import pytest

from support import HUMAN_TEXT
from tellmark.errors import TellmarkError
from tellmark.inputs.assignments import read_assignment_list
from tellmark.inputs.reading import pasted_review, read_reviews
from tellmark.model.statuses import Gap
from tellmark.text import FIELD_BREAK

ANN, BO = ["Ann Lee", "ann@x.org"], ["Bo Ray", "bo@y.org"]


def people(path):
    return [(row.manuscript, *row.names) for row in read_assignment_list(path).rows]


def only_review(sheet, header, *rows, name="reviews.csv"):
    batch = read_reviews([sheet([["manuscript", "reviewer", *header], *rows], name=name)])
    assert batch.failures == []
    return batch.reviews[0], " ".join(batch.notices)


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Corresponding author,Email,Reviewer 1,Reviewer 2", ["Cy Au", "cy@z.org", ANN[0], BO[0]], [ANN[:1], BO[:1]]),
        ("Reviewer,Reviewer 2", [ANN[0], BO[0]], [ANN[:1], BO[:1]]),
        ("Reviewer,Reviewer", [ANN[0], BO[0]], [ANN[:1], BO[:1]]),
        ("First referee,2nd referee", [ANN[0], BO[0]], [ANN[:1], BO[:1]]),
        ("Reviewer A,Reviewer B", [ANN[0], BO[0]], [ANN[:1], BO[:1]]),
        ("R1,R2,R3", [ANN[0], BO[0], "TBD"], [ANN[:1], BO[:1]]),
        ("R1,R2,R3", [ANN[0], "To be invited", "pending"], [ANN[:1]]),
        ("Reviewers,,", [ANN[0], BO[0], ""], [ANN[:1], BO[:1]]),
        ("Reviewer 1,Email,Reviewer 2,Email", ANN + BO, [ANN, BO]),
        ("Reviewer 1,Reviewer 2,Email 1,Email 2", [ANN[0], BO[0], ANN[1], BO[1]], [ANN, BO]),
        ("Reviewer 1 Name,Reviewer 1 E-mail,Reviewer 2 Name", ANN + BO[:1], [ANN[::-1], BO[:1]]),
        ("Reviewer First Name,Last Name", ["Ann", "Lee"], [ANN[:1]]),
        ("Reviewer Last Name,Reviewer First Name,Email", ["Lee", "Ann", ANN[1]], [ANN[::-1]]),
        ("Reviewer,Handling editor,Email", [ANN[0], *BO], [ANN[:1]]),
        ("Name of reviewer", ["Lee, Ann"], [["Lee, Ann"]]),
        ("Reviewer", ["Ann Lee, PhD"], [["Ann Lee, PhD"]]),
        ("Reviewer", ["ann@x.org, bo@y.org"], [ANN[1:], BO[1:]]),
        ("Reviewer", ["Ann Lee\nBo Ray"], [ANN[:1], BO[:1]]),
        ("Reviewer", ["Ann\nLee"], [ANN[:1]]),
        ("Reviewers", ["Ann Lee; Bo Ray (declined)"], [ANN[:1]]),
        ("Reviewers", ["Ann Lee, Bo Ray"], [ANN[:1], BO[:1]]),
        ("Reviewers,Emails", ["Ann Lee; Bo Ray", "ann@x.org; bo@y.org"], [ANN, BO]),
        ("Reviewer", ["Lee, Ann <ann@x.org>, Bo <bo@y.org>"], [["Lee, Ann <ann@x.org>"], ["Bo <bo@y.org>"]]),
        ("Reviewer 1,Status,Reviewer 2,Status", [ANN[0], "Declined", BO[0], "Agreed"], [BO[:1]]),
    ],
)  # fmt: skip
def test_every_reviewer_and_nobody_else(sheet, header, cells, expected):
    path = sheet([["Manuscript ID", *header.split(",")], [12, *cells]])
    assert people(path) == [("12", *names) for names in expected]


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [
        ("Corresponding author,Email", ["Cy Au", "cy@z.org"], "no column “reviewer”"),
        ("Reviewer", ["Ann Lee, Bo Ray"], "one reviewer or several"),
        ("Reviewers", ["Lee, Ray"], "one reviewer or several"),
        ("Reviewer", ["ann, bo"], "one reviewer or several"),
        ("Reviewer", ["#N/A"], "in place of a reviewer"),
    ],
)
def test_two_readings_that_give_different_people_are_a_question(sheet, header, cells, cause):
    with pytest.raises(TellmarkError, match=cause):
        read_assignment_list(sheet([["Manuscript ID", *header.split(",")], [12, *cells]]))


def test_an_address_that_goes_with_two_reviewers_is_not_theirs(sheet):
    path = sheet(
        [["paper", "reviewer", "email"], [1, "Ann Lee", "cy@z.org"], [1, "Bo Ray", "cy@z.org"]]
    )
    assert people(path) == [("1", "Ann Lee"), ("1", "Bo Ray")]
    assert "Not read in reviews.csv: “email”" in " ".join(read_assignment_list(path).notices)


def test_an_id_that_several_reviewers_have_is_no_name(sheet):
    path = sheet(
        [["paper", "Reviewer ID", "Reviewer name"], [1, "A", "Ann Lee"], [2, "A", "Bo Ray"]]
    )
    assert people(path) == [("1", "Ann Lee"), ("2", "Bo Ray")]


@pytest.mark.parametrize(
    "header",
    [
        "Reviewer 1,AI permitted,Reviewer 2,AI permitted",
        "Reviewer,Reviewer 1 may use AI,Reviewer 2,Reviewer 2 may use AI",
    ],
)
def test_each_reviewer_of_a_row_can_have_a_permission(sheet, header):
    rows = read_assignment_list(
        sheet([["paper", *header.split(",")], [1, "Ann", "no", "Bo", "yes"]])
    ).rows
    assert [(row.reviewer, row.permitted) for row in rows] == [("Ann", False), ("Bo", True)]


MERGED = [("1", "Ann Lee"), ("1", "Bo Ray"), ("2", "Bo Ray")]


def test_merged_cells_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        [None, "paper", "reviewer"],
        [None, 1, "Ann Lee"],
        [None, None, "Bo Ray"],
        [None, 2],
    ):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.active.merge_cells("C3:C4")
    book.save(tmp_path / "a.xlsx")
    assert people(tmp_path / "a.xlsx") == MERGED


def test_merged_cells_in_a_web_page(tmp_path):
    rows = ["<td>paper<td>reviewer", "<td rowspan=2>1<td>Ann Lee", "<td rowspan=2>Bo Ray", "<td>2"]
    (tmp_path / "a.xls").write_text("<table>" + "".join(f"<tr>{row}" for row in rows) + "</table>")
    assert people(tmp_path / "a.xls") == MERGED


def test_a_header_of_two_rows(sheet):
    header = [["paper", "Reviewer 1", "", "Reviewer 2", ""], ["", "Name", "Email", "Name", "Email"]]
    assert people(sheet([*header, [1, *ANN, *BO]])) == [("1", *ANN[::-1]), ("1", *BO[::-1])]


def ods(path, *rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("table", "text")
    )
    cell = "<table:table-cell {}><text:p>{}</text:p></table:table-cell>"
    body = "".join(
        f"<table:table-row {row}>{''.join(cell.format(*each) for each in cells)}</table:table-row>"
        for row, *cells in rows
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("content.xml", f"<d {spaces}><table:table>{body}</table:table></d>")
    return path


def test_merged_cells_and_a_million_empty_rows_in_ods(tmp_path):
    two = 'table:number-rows-spanned="2"'
    rows = [
        ("", ("", "paper"), ("", "reviewer")),
        ("", (two, 1), ("", "Ann Lee")),
        ("", ("", ""), (two, "Bo Ray")),
        ("", ("", 2)),
    ]
    empty = ('table:number-rows-repeated="1048000"', ('table:number-columns-repeated="16384"', ""))
    assert people(ods(tmp_path / "a.ods", *rows, empty)) == MERGED


@pytest.mark.parametrize("across", [1, 16_000])
def test_an_ods_of_repeated_rows_is_refused_before_it_is_unpacked(tmp_path, across):
    vast = (
        'table:number-rows-repeated="1000000"',
        (f'table:number-columns-repeated="{across}"', "a"),
    )
    [failure] = read_reviews([ods(tmp_path / "a.ods", vast)]).failures
    assert "unpacks to far more" in failure


def repacked(path, change):
    with zipfile.ZipFile(path) as package:
        parts = [change(name, package.read(name)) for name in package.namelist()]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in parts:
            package.writestr(name, data)
    return path


@pytest.fixture
def workbook(sheet):
    return sheet([["paper", "reviewer", "review"], [12, "Ann", "Sound."]], name="r.xlsx")


def texts(path):
    batch = read_reviews([path])
    return batch.failures or [review.text for review in batch.reviews]


@pytest.mark.parametrize("dimension", [b"", b'<dimension ref="A1:C2"/>'])
def test_one_far_cell_never_reaches_the_reader_that_fills_in_the_rest(
    workbook, monkeypatch, dimension
):
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'

    def change(name, data):
        return name, re.sub(rb"<dimension[^>]*>", dimension, data).replace(b"</sheetData>", far)

    monkeypatch.delattr("tellmark.inputs.formats.workbooks.CalamineWorkbook")
    assert texts(repacked(workbook, change))[0] == "Sound."


def test_a_workbook_that_is_nearly_all_padding_is_refused(workbook):
    padding = b"<row/>" * 5_000_000 + b"</sheetData>"
    [failure] = texts(
        repacked(workbook, lambda name, data: (name, data.replace(b"</sheetData>", padding)))
    )
    assert "unpacks to far more" in failure


def test_a_far_cell_in_every_row_is_refused(workbook):
    far = b"".join(b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (n, n) for n in range(3, 999))
    repacked(
        workbook, lambda name, data: (name, data.replace(b"</sheetData>", far + b"</sheetData>"))
    )
    assert "unpacks to far more" in texts(workbook)[0]


def test_a_workbook_without_its_usual_folder(workbook):
    def change(name, data):
        return name.removeprefix("xl/"), data.replace(b'"xl/', b'"').replace(b'"/xl/', b'"/')

    assert texts(repacked(workbook, change)) == ["Sound."]


def test_a_workbook_whose_two_lists_of_parts_give_different_times(workbook):
    data = bytearray(workbook.read_bytes())
    for header in re.finditer(b"PK\x03\x04", bytes(data)):
        data[header.start() + 10] ^= 1
    workbook.write_bytes(data)
    assert texts(workbook) == ["Sound."]


def test_a_workbook_with_a_password(tmp_path):
    (tmp_path / "r.xlsx").write_bytes(
        b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    )
    assert texts(tmp_path / "r.xlsx") == ["r.xlsx needs a password; save it without one."]


def test_totals_and_ids_that_a_spreadsheet_reformatted(sheet):
    rows = [["007", "Ann"], ["1.2E+01", "Ann"], ["Total", "2"]]
    assert people(sheet([["paper", "reviewer"], *rows])) == [("007", "Ann"), ("12", "Ann")]
    path = sheet([["paper", "reviewer", "review"], *([*row, "3"] for row in rows)])
    assert [review.manuscript for review in read_reviews([path]).reviews] == ["007", "12"]
    assert people(sheet([["paper", "reviewer"], ["SUM-26-1", 4711]])) == [("SUM-26-1", "4711")]
    with pytest.raises(TellmarkError, match="dropped digits"):
        read_assignment_list(sheet([["paper", "reviewer"], ["2.03E+11", "Ann"]]))


@pytest.mark.parametrize(
    ("status", "assigned"),
    [
        ("Auto-Declined", False),
        ("Declined - too busy", False),
        ("Un-invited before agreeing", False),
        ("Agreed, then declined", False),
        ("Agreed", True),
        ("Review incomplete", True),
    ],
)
def test_statuses(sheet, status, assigned):
    listed = read_assignment_list(
        sheet([["paper", "reviewer", "Status"], [1, "Bo", ""], [1, "Ann", status]])
    )
    assert [row.reviewer for row in listed.rows] == ["Bo", "Ann"][: 1 + assigned]
    assert ("1 declined or cancelled" in listed.notices[-1]) is not assigned


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [
        ("Permitted to use AI", "Yes", "No"),
        ("May use an LLM?", "Yes (language only)", "no"),
        ("GenAI permission", "granted", "not allowed"),
        ("ai_allowed", True, False),
        ("AI use prohibited", "no", "yes"),
    ],
)
def test_permission_is_for_one_row(sheet, header, yes, no):
    rows = [[12, "ann", yes, "Sound."], [13, "ann", no, "Sound."], [14, "ann", "", "Sound."]]
    path = sheet([["paper", "reviewer", header, "review"], *rows], name="r.xlsx")
    for found in (read_assignment_list(path).rows, read_reviews([path]).reviews):
        assert [row.permitted for row in found] == [True, False, None]


@pytest.mark.parametrize("header", ["Used ChatGPT", "Second opinion assigned to", "Follow-up"])
def test_a_column_that_might_matter_is_named(sheet, header):
    review, notices = only_review(
        sheet, ["review", header], [1, "Ann", "Sound.", "Ask them about it again"]
    )
    assert review.text == "Sound." and f"Not read in reviews.csv: “{header}”" in notices


@pytest.mark.parametrize("header", ["Editor Decision Letter", "Outcome", "Sent to authors"])
@pytest.mark.parametrize("on_both_rows", [True, False])
def test_a_letter_that_quotes_all_reports_is_nobodys_review(sheet, header, on_both_rows):
    other = "Following Quillfeather et al. (2019), this paper studies the tides with care."
    letter = f"Dear author, here are the reports. {HUMAN_TEXT} {other}"
    rows = [[1, "Ann", HUMAN_TEXT, letter], [1, "Bo", other, letter if on_both_rows else ""]]
    review, notices = only_review(sheet, ["Comments to Author", header], *rows)
    assert review.text == HUMAN_TEXT and f"“{header}”" in notices


@pytest.mark.parametrize("header", ["Originality", "Confidential note to the editor"])
def test_a_field_of_the_form_is_read_whatever_its_name(sheet, header):
    review, _ = only_review(sheet, ["Summary", header], [1, "Ann", "A cache.", HUMAN_TEXT])
    assert review.text == f"A cache.{FIELD_BREAK}{HUMAN_TEXT}"


def test_two_peoples_reviews_in_a_row_are_never_joined(sheet):
    path = sheet(
        [
            ["paper", "Reviewer 1 comments", "Reviewer 2 comments"],
            [1, HUMAN_TEXT * 3, HUMAN_TEXT * 2],
        ]
    )
    assert "several reviews in each row" in texts(path)[0]


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx"])
@pytest.mark.parametrize("cell", ["#NAME?", ("word " * 7000)[:32_767]], ids=["lost", "cut"])
def test_what_excel_cut_or_lost(sheet, name, cell):
    for header, cells in ((["review"], [cell]), (["summary", "weaknesses"], ["A cache.", cell])):
        review, notices = only_review(sheet, header, [1, "Ann", *cells], name=name)
        assert (
            review.gap is Gap.CUT_OFF
            and f"Excel cut or lost 1 text, first in {name}, row 2" in notices
        )


@pytest.mark.parametrize(
    ("text", "gap"),
    [
        ("My comments are in the attached file. I advise minor revision.", Gap.ATTACHMENT),
        ("I have uploaded my report. Accept.", Gap.ATTACHMENT),
        ("Revisión menor. Ver el archivo adjunto para los detalles.", Gap.ATTACHMENT),
        (
            f"{HUMAN_TEXT * 20} Further remarks are in the attached PDF. {HUMAN_TEXT * 20}",
            Gap.ATTACHMENT,
        ),
        ("https://example.org/files/8", Gap.ONLY_POINTER),
        ("The attached proof is wrong.", None),
        ("The report says that the sensor is attached to the hull.", None),
        ("The details of attachment theory are left out.", None),
        ("They attach labels, and give no details.", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_text_that_says_that_more_is_in_a_file(text, gap):
    assert pasted_review("1", "Ann", text).gap is gap


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("&lt;p&gt;By &lt;i&gt;Lee&lt;/i&gt;&amp;nbsp;et al.&lt;/p&gt;", "By Lee\xa0et al."),
        (r"By \textbf{Lee} \emph{et al.} and $\nu$", r"By Lee et al. and $\nu$"),
        (r"Summary\n\nBy Lee\net al.", "Summary\n\nBy Lee\net al."),
        ("By Lee_x000D_\net al.", "By Lee\net al."),
        ("By Quill-\r\nfeather et al.", "By Quill\xadfeather et al."),
        ("1 By Lee\n2 et al.", "By Lee\net al."),
    ],
)
def test_left_over_markup(sheet, cell, text):
    assert only_review(sheet, ["review"], [1, "Ann", cell])[0].text == text
