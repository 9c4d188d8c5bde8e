import re
import subprocess
import sys
from pathlib import Path

import tellmark
from support import HUMAN_TEXT, model_text, write_csv, write_pdf

MANUAL = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")


def test_every_name_exists_and_is_documented():
    for name in tellmark.__all__:
        assert getattr(tellmark, name)
        assert f"`{name}" in MANUAL


def test_the_manuals_script_runs(tmp_path):
    write_pdf(tmp_path / "papers" / "m12.pdf")
    write_csv(tmp_path / "reviews.csv", [("m12", "reviewer-a", HUMAN_TEXT)])
    (tmp_path / "script.py").write_text(re.search(r"```python\n(.*?)```", MANUAL, re.S)[1])
    output = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert output.split()[-3:] == ["m12", "reviewer-a", "not_found"]
    assert (tmp_path / "report.xlsx").exists()


def test_values_are_cleaned_like_a_files_rows(campaign):
    tellmark.draw_keys(campaign, [("12", "A"), ("12", "B")])
    text = model_text(tellmark.keys(campaign)[0].watermark)
    found = tellmark.detect(
        campaign, [tellmark.Review("12.0", " a", text), tellmark.Review("12", "B", "")]
    )
    assert [result.status for result in found.results] == ["flagged", "untestable"]


def test_assignments_may_come_from_a_generator(campaign):
    tellmark.draw_keys(campaign, (("12", name) for name in "AB"))
    assert [key.reviewer for key in tellmark.keys(campaign)] == ["A", "B"]
