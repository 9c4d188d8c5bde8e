import csv
from pathlib import Path

import openpyxl
import pytest


@pytest.fixture
def exports():
    return Path(__file__).parent / "fixtures"


@pytest.fixture
def sheet(tmp_path):
    """Writes rows as csv or, by the name, as xlsx; further lists of rows are further sheets."""

    def write(*sheets, name="reviews.csv", encoding="utf-8", delimiter=","):
        path = tmp_path / name
        if path.suffix == ".xlsx":
            workbook = openpyxl.Workbook()
            for number, rows in enumerate(sheets):
                page = workbook.create_sheet() if number else workbook.active
                for row in rows:
                    page.append(row)
            workbook.save(path)
        else:
            with path.open("w", encoding=encoding, newline="") as file:
                csv.writer(file, delimiter=delimiter).writerows(sheets[0])
        return path

    return write
