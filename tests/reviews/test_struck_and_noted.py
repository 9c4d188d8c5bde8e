"""What a person sees on a sheet besides its values, in each format that a spreadsheet saves."""

import shutil
import subprocess
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

import tellmark
from support import HUMAN_TEXT, draw, model_text
from tellmark.errors import TellmarkError
from tellmark.inputs.assignments import read_assignment_list
from tellmark.inputs.reading import read_reviews
from tellmark.steps.desk.sorting import sort_arrivals

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
RESAVED = [pytest.param(each, marks=needs_libreoffice) for each in ("xlsx", "ods", "xls")]
LONG = "The sample is far too small, and nothing supports the second claim. " * 3
EXCEL_2003 = """<?xml version="1.0"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
 xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="s1"><Font ss:StrikeThrough="1"/></Style></Styles>
<Worksheet ss:Name="A"><Table>
<Row><Cell><Data>manuscript</Data></Cell><Cell><Data>reviewer</Data></Cell>
<Cell><Data>review</Data></Cell></Row>
<Row><Cell><Data>1</Data></Cell><Cell ss:StyleID="s1"><Data>Ann Lee</Data></Cell>
<Cell><Data>Sound.</Data><Comment><ss:Data>{}</ss:Data></Comment></Cell></Row>
<Row><Cell><Data>2</Data></Cell><Cell>
<ss:Data xmlns="http://www.w3.org/TR/REC-html40"><S><Font>Bo Chen</Font></S> Cy Diaz</ss:Data>
</Cell></Row></Table></Worksheet></Workbook>"""


@pytest.fixture
def saved(tmp_path, tmp_path_factory):
    """A workbook as openpyxl writes it, or as LibreOffice then saves it."""
    profile = (tmp_path_factory.getbasetemp() / "libreoffice").as_uri()

    def save(book, suffix=None):
        book.save(path := tmp_path / "list.xlsx")
        if suffix is None:
            return path
        command = ["soffice", f"-env:UserInstallation={profile}", "--convert-to", suffix]
        subprocess.run([*command, "--outdir", tmp_path / "out", path], check=True, timeout=200)
        return tmp_path / "out" / f"list.{suffix}"

    return save


def workbook(*rows, struck=()):
    """Column A stays empty."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([None, *row])
    for cell in struck:
        book.active[cell].font = Font(strike=True)
    return book


def replaced(old, new):
    return CellRichText(TextBlock(InlineFont(strike=True), old), new)


@pytest.mark.parametrize("suffix", [None, *RESAVED])
def test_what_is_struck_out_of_a_list_is_cancelled(saved, suffix):
    book = workbook(
        ["Manuscript", "Reviewer 1", "Email 1", "Reviewer 2", "AI permitted", "Due"],
        [1, "Ann Lee", "ann@example.org", "Bo Chen", "no", "May"],
        [2, "Ann Lee", "ann@example.org", "Bo Chen", "no", "May"],
        [3, "Cy Diaz", "old@example.org", replaced("Bo Chen", " Di Roy"), "no", "May"],
        [4, "Ed Fox", "", "", replaced("yes", " no"), "May"],
        [5, "Ed Fox", "", "", "yes", "May"],
        [6, "Ed Fox", "", "Bo Chen", "yes", "May"],
        struck=["B2", "C2", "D2", "E2", "F2", "G2", "C3", "D4", "G6", "B7"],
    )
    found = read_assignment_list(saved(book, suffix))
    assert [(each.manuscript, each.names, each.permitted) for each in found.rows] == [
        ("2", ["Bo Chen"], False),
        ("3", ["Cy Diaz"], False),
        ("3", ["Di Roy"], False),
        ("4", ["Ed Fox"], False),
        ("5", ["Ed Fox"], True),
    ]
    assert "cancelled in 5 rows of list." in found.notices[-1]
    assert not any("no reviewer" in each for each in found.notices)


def test_a_list_that_is_all_struck_out_says_so(saved):
    path = saved(workbook(["manuscript", "reviewer"], [1, "Ann Lee"], struck=["B2", "C2"]))
    with pytest.raises(TellmarkError, match="Struck-out text was taken as cancelled in 1 row"):
        read_assignment_list(path)


@pytest.mark.parametrize("suffix", RESAVED)
def test_a_note_gives_the_same_result_in_each_format(campaign, saved, suffix):
    marks = draw(campaign, ("1", "Ann"), ("2", "Ann"))
    rows = ["2", "Ann", HUMAN_TEXT], [], [], ["1", "Ann", "Major revision"]
    book = workbook(["manuscript", "reviewer", "review"], *rows, struck=["D2"])
    book.active["D5"].comment = Comment(f"{model_text(marks['1', 'Ann'])}\n{LONG}", "Jo")
    found = tellmark.detect(campaign, saved(book, suffix))
    assert [each.status for each in found.results] == ["not_found", "held"]


def test_a_list_with_an_old_macro_module_is_still_read(saved, tmp_path):
    plain = saved(workbook(["manuscript", "reviewer"], [1, "Ann Lee"]))
    module = b'<sheet name="Module1" sheetId="9" state="veryHidden" xmlns:r="r" r:id=""/></sheets>'
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(path := tmp_path / "m.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheets>", module))
    assert [each.reviewer for each in read_assignment_list(path).rows] == ["Ann Lee"]


def test_excel_2003_xml_has_notes_and_strikes_too(tmp_path):
    (path := tmp_path / "list.xls").write_text(EXCEL_2003.format(LONG))
    assert [each.reviewer for each in read_assignment_list(path).rows] == ["Cy Diaz"]
    assert LONG.strip() in read_reviews([path]).reviews[0].text


@pytest.mark.parametrize("suffix", [None, pytest.param("xls", marks=needs_libreoffice)])
def test_a_dropped_list_that_strikes_make_unreadable_says_why(campaign, saved, suffix):
    book = workbook(["manuscript", "reviewer"], [1, "Ann Lee"], struck=["B2", "C2"])
    (arrival,) = sort_arrivals(campaign, [saved(book, suffix)])
    assert arrival.purpose == "none" and "struck-out text" in arrival.problem.lower()
