import csv
import subprocess
import sys

import pytest

from support import HUMAN_TEXT, model_text, tellmark, write_csv, write_pdf


def test_the_main_job(tmp_path, paper):
    campaign, keys = tmp_path / "dossier été" / "c.tellmark", tmp_path / "keys.csv"
    made = tellmark("new", campaign, "--carrier", "font,white", "--surnames", 9999)
    assert "109,989 watermarks" in made.stdout
    assert tellmark("new", campaign).returncode == 2

    (paper.parent / "empty.pdf").touch()
    pairs = [("paper", "=Zoë"), ("paper", "Li"), ("empty", "Li")]
    sheet = write_csv(tmp_path / "who.csv", pairs, ("manuscript", "reviewer"))
    marked = tellmark(
        "mark", campaign, paper.parent, "--out", tmp_path / "out", "--assignments", sheet, "--json"
    )
    assert marked.returncode == 1
    assert [(c["manuscript"], c["reviewer"], c["status"]) for c in marked.json["copies"]] == [
        ("empty", "Li", "failed"),
        ("paper", "=Zoë", "marked"),
        ("paper", "Li", "marked"),
    ]
    assert {"source", "file", "reason"} <= marked.json["copies"][0].keys()

    assert tellmark("keys", "export", campaign, keys).returncode == 0
    with keys.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["manuscript", "reviewer", "round", "watermark", "instruction", "file"]
    assert rows[0]["reviewer"] == "'=Zoë"

    reviews = [("paper", "=zoë ", model_text(rows[0]["watermark"])), ("paper", "Li", HUMAN_TEXT)]
    sheet = write_csv(tmp_path / "reviews.csv", reviews)
    other = tmp_path / "other.tellmark"
    tellmark("new", other, "--surnames", 9999)
    assert tellmark("keys", "import", other, keys).returncode == 0
    for each in (campaign, other):
        found = tellmark("detect", each, sheet, "--json").json
        assert [review["status"] for review in found["reviews"]] == ["flagged", "not_found"]
    assert (found["alpha"], found["method"], found["spent"]) == (0.001, "recycle", 0)
    assert (found["discarded_reviews"], found["discarded_watermarks"]) == (0, 0)

    before = sheet.read_bytes()
    assert tellmark("detect", campaign, sheet, "--report", sheet).returncode == 2
    assert sheet.read_bytes() == before
    assert tellmark("detect", campaign, sheet, tmp_path / "lost.csv").returncode == 1


def test_an_error_is_one_sentence_and_status_2(tmp_path):
    result = tellmark("detect", tmp_path / "none.tellmark", "reviews.csv")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "none.tellmark" in result.stderr


def test_a_narrow_console_encoding_does_not_crash(tmp_path):
    result = tellmark("new", tmp_path / "期刊.tellmark", PYTHONIOENCODING="ascii")
    assert result.returncode == 0


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="only Linux can lack a display")
def test_with_no_display_it_points_to_the_demo():
    result = tellmark(DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    assert result.returncode == 2
    assert "tellmark demo" in result.stderr


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "tellmark", "--help"]
    result = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"PySide6", "scipy", "pymupdf", "numpy", "torch", "openai", "reportlab"}


def test_a_long_list_of_reviews_is_one_json_object(campaign, tmp_path):
    sheet = write_csv(tmp_path / "many.csv", ((n, "a", HUMAN_TEXT) for n in range(10_001)))
    listed = tellmark("detect", campaign.path, sheet, "--json").json["reviews"]
    assert [review["manuscript"] for review in listed] == [str(n) for n in range(10_001)]


def test_a_missing_campaign_is_the_one_error_while_reviews_are_being_read(tmp_path):
    sheet = write_csv(tmp_path / "many.csv", ((n, "a", HUMAN_TEXT) for n in range(100_000)))
    result = tellmark("detect", tmp_path / "none.tellmark", sheet, write_pdf(tmp_path / "1.pdf"))
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert "none.tellmark does not exist" in line
