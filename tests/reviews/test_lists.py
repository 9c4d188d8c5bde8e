"""Assignments, keys, terms and manuscripts."""

import zipfile

import pytest

from tellmark.errors import TellmarkError
from tellmark.inputs.assignments import read_assignment_list, read_keys
from tellmark.inputs.file_names import manuscript_in
from tellmark.inputs.manuscripts import find_manuscripts
from tellmark.inputs.terms import TermList, read_terms
from tellmark.inputs.values import AssignmentRow, KeyRow
from tellmark.steps.mark.grouping import ids_of

PDF = b"%PDF-1.7\n"


def test_plain_assignments(sheet):
    rows = [
        [12.0, "Ann", "yes", ""],
        [12, "ann", "", ""],
        [13, "", "", ""],
        [14, "Bo", "", "Declined"],
    ]
    path = sheet([["Paper ID", "Referee", "permitted", "Status"], *rows], name="a.xlsx")
    assert read_assignment_list(path).rows == [
        AssignmentRow("12", "Ann", None, True),
        AssignmentRow("13", ""),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [["paper", "Reviewer 1", "Reviewer 2", "Reviewer 3"], [1, "Lee, Ann", "Bo", ""]],
        [["paper", "Reviewers"], [1, "Lee, Ann; Bo"]],
    ],
)
def test_several_reviewers_in_a_row(sheet, rows):
    assert read_assignment_list(sheet(rows)).rows == [
        AssignmentRow("1", "Lee, Ann"),
        AssignmentRow("1", "Bo"),
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["manuscript", "who"], [1, "Ann"]], "no column “reviewer”"),
        ([["manuscript", "reviewer"], ["", "Ann"]], "row 2 names no manuscript"),
        ([["manuscript", "reviewer"]], "lists no assignments"),
    ],
)
def test_bad_assignments(sheet, rows, cause):
    with pytest.raises(TellmarkError, match=cause):
        read_assignment_list(sheet(rows))


def test_keys_keep_invisible_characters_and_lose_our_apostrophe(sheet):
    header = ["manuscript", "reviewer", "round", "watermark", "instruction", "file"]
    rows = [
        ["'=1", "'@ann", 2, "\u200b\u2060", "", "a.pdf"],
        ["'t Hart", "", "", "Lee (2019)", "", ""],
    ]
    assert read_keys(sheet([header, *rows], name="k.csv")) == [
        KeyRow("=1", "@ann", "\u200b\u2060", 2, "k.csv, row 2"),
        KeyRow("'t Hart", "", "Lee (2019)", None, "k.csv, row 3"),
    ]
    with pytest.raises(TellmarkError, match="no column “watermark”"):
        read_keys(sheet([["manuscript", "reviewer"], [1, "Ann"]]))


@pytest.mark.parametrize("name", ["terms.txt", "terms.csv"])
def test_a_list_of_terms(tmp_path, name):
    terms = ["1,3-butadiene", "Néel order", "text, title, id", "Néel order"]
    (tmp_path / name).write_text("\n".join(terms) + "\n\n", "utf-8-sig")
    assert read_terms(tmp_path / name) == TermList(terms, from_keywords=False)


@pytest.mark.parametrize("name", ["k.csv", "k.xlsx"])
def test_a_sheet_of_keywords(sheet, name):
    rows = [
        ["Title", "Author Keywords"],
        ["A, B", "tides; moon, sea ice"],
        ["C", "tides|fog\nsalt"],
    ]
    expected = ["tides", "moon", "sea ice", "tides", "fog", "salt"]
    assert read_terms(sheet(rows, name=name)) == TermList(expected, from_keywords=True)
    with pytest.raises(TellmarkError, match="no column “keywords”"):
        read_terms(sheet([["paper", "title"], [1, "Tides"]], name=name))


@pytest.mark.parametrize(
    ("stem", "id", "round"),
    [
        ("conf2027-paper12", "12", None),
        ("conf2027-paper2027", "2027", None),
        ("CONF_2026_paper_108", "108", None),
        ("submission7", "7", None),
        ("JEEM-D-26-00040_R1_reviewer", "JEEM-D-26-00040", 2),
        ("TCAD-2026-0117.R1_Proof_hi", "TCAD-2026-0117", 2),
        ("TCAD-2026-0117_Proof_hi", "TCAD-2026-0117", None),
        ("41-Article Text-180-1-4-20260301", "41", None),
        ("my_paper_2027", None, None),
        ("newspaper12", None, None),
        ("paper_2027-01-02", None, None),
    ],
)
def test_ids_in_manuscript_names(tmp_path, stem, id, round):
    (tmp_path / f"{stem}.pdf").write_bytes(PDF)
    [file], _ = find_manuscripts([tmp_path])
    assert manuscript_in(file.file.stem) is None if id is None else ids_of(file)[-1] == (id, round)


def test_folders_and_failures(tmp_path):
    for name in (
        "in/b.PDF",
        "in/a/c.pdf",
        "in/._b.pdf",
        "in/d.docx",
        "in/e.csv",
        "odd.bin",
        "no/a.txt",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"words" if "docx" in name else PDF)
    chosen = [tmp_path / name for name in ("in", "in/b.PDF", "odd.bin", "no", "gone.pdf")]
    files, failures = find_manuscripts(chosen)
    assert [file.relative for file in files] == ["a/c.pdf", "b.PDF", "d.docx", "odd.bin"]
    assert [path.name for path, _ in failures] == ["no", "gone.pdf"]
    for (_, sentence), cause in zip(failures, ["no PDF", "not exist"], strict=True):
        assert cause in sentence


def test_a_zip_gives_safe_names_and_is_not_unpacked(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("../../up.pdf", "track/CON.pdf", "__MACOSX/._up.pdf"):
            archive.writestr(name, PDF + name.encode())
    files, failures = find_manuscripts([tmp_path / "all.zip"])
    assert ([file.relative for file in files], failures) == (["track/_CON.pdf", "up.pdf"], [])
    assert files[1].read() == PDF + b"../../up.pdf"
    assert [path.name for path in tmp_path.iterdir()] == ["all.zip"]
    with pytest.raises(TellmarkError, match="over the limit"):
        files[0].read(5)


def test_numbers_as_a_spreadsheet_formats_them(sheet):
    ids = ["1,400", "1 401", "1402.00", '="007"', "1.40", "2401.00123"]
    path = sheet([["paper", "reviewer"], *([id, "Ann"] for id in ids)])
    found = [each.manuscript for each in read_assignment_list(path).rows]
    assert found == ["1400", "1401", "1402", "007", "1.40", "2401.00123"]


def test_a_sheet_of_people_beside_the_assignments_is_not_read(sheet):
    path = sheet([["id", "name"], [5, "Ann"]], [["paper", "reviewer"], [1, "Ann"]], name="a.xlsx")
    assert read_assignment_list(path).rows == [AssignmentRow("1", "Ann")]


@pytest.mark.parametrize("between", ["; ", ", ", " and "])
def test_what_stands_in_brackets_after_a_name_is_not_split(sheet, between):
    names = ["Ann Lee (University of California, Davis)", "Bo Chen (Texas A & M)"]
    path = sheet([["manuscript", "reviewers"], [1, between.join(names)]])
    assert [each.reviewer for each in read_assignment_list(path).rows] == names


@pytest.mark.parametrize(
    ("header", "agreed", "declined"),
    [
        ("Reviewer Invitation Response", "Agreed", "Auto-Decline - No Response"),
        ("Reviewer Invitation Status", "Agreed", "Declined"),
        ("Date Reviewer Declined", "", "Mar 02, 2026"),
        ("Date Reviewer Declined", "", "Mar  2 2026 10:15AM"),
    ],
)
def test_who_declined_in_a_custom_report(sheet, header, agreed, declined):
    rows = [[1, "Ann Lee", agreed], [1, "Bo Chen", declined], ["Overall - Count Distinct", 2]]
    path = sheet([["Manuscript ID", "Reviewer Full Name", header], *rows])
    found = read_assignment_list(path)
    assert [each.reviewer for each in found.rows] == ["Ann Lee"]
    assert not any(each.startswith("Not read") for each in found.notices)
