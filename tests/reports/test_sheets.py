import csv
import random
import tempfile
import zipfile

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from tellmark.errors import Cancelled, TellmarkError
from tellmark.reports import workbook
from tellmark.reports.sheets import Table, write_csv, write_tables, write_xlsx

AWKWARD = ["=cmd|' /C calc'!A0", "+1", "-1", "@a", "#N/A", "<b>&amp;", "007", "1e5", "TRUE", " a "]
ESCAPES = ["_x000D_", "_x005F_x0041_", "_x0041_x0042_", "a\u200bb 王 😀"]


def read_back(path):
    with CalamineWorkbook.from_path(path) as book:
        names = book.sheet_names
    assert openpyxl.load_workbook(path).sheetnames == names
    with CalamineWorkbook.from_path(path) as book:
        return {n: book.get_sheet_by_name(n, load_merged_cells=False).to_python() for n in names}


@pytest.mark.parametrize("wrapped", [False, True])
def test_text_stays_text_in_xlsx(tmp_path, wrapped):
    path, texts = tmp_path / "t.xlsx", AWKWARD + ESCAPES
    rows = [(text, number) for number, text in enumerate(texts)]
    write_xlsx(path, [Table("T", ["=head", "n"], rows, wrapped=wrapped)])
    assert read_back(path)["T"] == [["=head", "n"], *map(list, rows)]
    assert {cell.data_type for cell in openpyxl.load_workbook(path)["T"]["A"]} == {"s"}
    with zipfile.ZipFile(path) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_control_characters_are_spelled_out(tmp_path):
    rows = [("a\x00b\x07\ufffe\ud800",), ("one\r\ntwo\fthree",), (float("inf"),)]
    write_xlsx(tmp_path / "t.xlsx", [Table("T", ["x"], rows)])
    assert read_back(tmp_path / "t.xlsx")["T"][1:] == [
        ["a[U+0000]b[U+0007][U+FFFE][U+D800]"],
        ["one\ntwo\nthree"],
        ["inf"],
    ]


def test_any_printable_text_comes_back(tmp_path):
    rng = random.Random(1)
    pieces = [*"=#_x<>&\"'05FD\n\t é王😀", "_x000", "_x005F_"]
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 12))) + "." for _ in range(500)]
    write_xlsx(tmp_path / "t.xlsx", [Table("T", ["x"], zip(texts))])
    assert [text for (text,) in read_back(tmp_path / "t.xlsx")["T"][1:]] == texts


@pytest.mark.parametrize("piece", ["a", "😀", "_x000D_", "="])
def test_a_cell_that_is_too_long_says_that_it_was_cut(tmp_path, piece):
    rows = [(piece * 40_000,), ("a" * workbook.MAX_CELL,)]
    write_xlsx(tmp_path / "t.xlsx", [Table("T", ["x"], rows)])
    _, (cut,), (whole,) = read_back(tmp_path / "t.xlsx")["T"]
    assert cut.startswith(piece * 1_000) and cut.endswith("a cell holds no more]")
    assert len(cut.encode("utf-16-le")) <= 2 * workbook.MAX_CELL
    assert whole == rows[1][0]


@pytest.mark.parametrize(("count", "sheets"), [(0, 1), (3, 1), (4, 2), (9, 3)])
def test_rows_that_excel_cannot_hold_go_on_in_further_sheets(tmp_path, monkeypatch, count, sheets):
    monkeypatch.setattr(workbook, "MAX_ROWS", 4)
    write_xlsx(tmp_path / "t.xlsx", [Table("All", ["n"], zip(range(count)))])
    book = read_back(tmp_path / "t.xlsx")
    assert list(book) == ["All", "All (2)", "All (3)"][:sheets]
    assert all(rows[0] == ["n"] for rows in book.values())
    assert [n for rows in book.values() for (n,) in rows[1:]] == list(range(count))


def test_any_title_makes_a_legal_sheet_name(tmp_path):
    titles = ["a/b: [c]?", "", "x" * 40, "X" * 40]
    write_xlsx(tmp_path / "t.xlsx", [Table(title, ["n"], []) for title in titles])
    assert list(read_back(tmp_path / "t.xlsx")) == ["a b c", "Sheet", "x" * 31, "X" * 27 + " (2)"]


def test_csv_disarms_formulas_and_keeps_the_rest(tmp_path):
    armed = ["=cmd", "+1", "-1", "@a", "\t=1", " =1", "＝1"]
    plain = ["007", "#N/A", "<b>", "_x000D_", 'a,"b"\nc', "a\x07b", "x" * 40_000]
    write_csv(tmp_path / "t.csv", Table("T", ["=h"], zip([*armed, *plain, -1])))
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'=h", *(f"'{text}" for text in armed), *plain, "-1"]


def test_the_suffix_chooses_the_format(tmp_path):
    tables = [Table("A", ["a"], [(1,)]), Table("B", ["b"], [(2,)])]
    write_tables(tmp_path / "t.XLSX", tables)
    write_tables(tmp_path / "t.csv", tables)
    assert openpyxl.load_workbook(tmp_path / "t.XLSX").sheetnames == ["A", "B"]
    assert (tmp_path / "t.csv").read_text("utf-8-sig").split() == ["a", "1"]
    with pytest.raises(TellmarkError, match=r"must end in \.xlsx or \.csv"):
        write_tables(tmp_path / "t.ods", tables)


def test_cancelling_leaves_no_rows_in_the_temporary_folder(tmp_path, monkeypatch):
    def cancel(label, done, total):
        if done:
            raise Cancelled

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    tables = [Table("A", ["a"], [("secret",)]), Table("B", ["b"], [("secret",)] * 1_500)]
    with pytest.raises(Cancelled):
        write_xlsx(tmp_path / "t.xlsx", tables, cancel)
    assert not list(tmp_path.iterdir())
