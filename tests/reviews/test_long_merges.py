import openpyxl
import pytest

from tellmark.inputs.formats import workbooks, xml_sheets
from tellmark.inputs.reading import read_reviews


@pytest.fixture(params=["whole", "streamed"])
def long_sheets(request, monkeypatch):
    monkeypatch.setattr(workbooks, "_SEARCHED_BYTES", 5_000)
    monkeypatch.setattr(xml_sheets, "_BLOCK_BYTES", 37)
    if request.param == "streamed":
        monkeypatch.setattr(workbooks, "STREAM_ABOVE_BYTES", 5_000)


def manuscripts(path, merged):
    book = openpyxl.Workbook()
    book.active.append([None, "manuscript", "reviewer", "review"])
    for row in range(100):
        book.active.append([None, 1 + row // 2, f"r{row}@example.org", f"Remark {row}."])
    for top in range(12, 102, 2) if merged else ():
        book.active.merge_cells(f"B{top}:B{top + 1}")
    book.save(path)
    return [each.manuscript for each in read_reviews([path]).reviews]


def test_merged_ids_count_in_a_long_sheet(tmp_path, long_sheets):
    assert manuscripts(tmp_path / "r.xlsx", True) == [str(1 + row // 2) for row in range(100)]


def test_a_sheet_without_blanks_is_not_searched_for_merges(tmp_path, long_sheets, monkeypatch):
    monkeypatch.setattr(workbooks, "xlsx_merges", lambda *_: pytest.fail("searched"))
    assert len(manuscripts(tmp_path / "r.xlsx", False)) == 100
