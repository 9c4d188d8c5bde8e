import json

import pytest
from typer.testing import CliRunner

from office.journal import BOLA, TOVE, ZOE, pdf_text
from support import tellmark
from tellmark.cli.app import command_line


@pytest.fixture(params=[False, True], ids=["text", "json"])
def run(request, campaign):
    """Runs `GROUP COMMAND CAMPAIGN ...` in this process, and returns all that it printed."""

    def run(command, *arguments):
        words = [*command.split(), campaign.path, *arguments, *["--json"] * request.param]
        result = CliRunner().invoke(command_line(), list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        if request.param:
            return json.dumps(json.loads(result.stdout), ensure_ascii=False).lower()
        return result.stdout.lower()

    return run


def test_a_case_from_list_to_evidence(run, journal, tmp_path):
    case = journal.flagged
    assert ZOE.lower() in run("cases list", "--out", tmp_path / "cases.xlsx")
    assert "waiting" in run("cases decide", case, "waiting", "--by", "Ed", "--note", "Wrote.")
    run("cases note", case, "She replied.", "--by", "Ed")
    assert "dismissed" in run("cases decide", case, "dismissed", "--by", "Ed")
    assert "waiting" in run("cases undo", case, "--by", "Ed")
    shown = run("cases show", case)
    assert all(part in shown for part in ("she replied.", "reviews.csv, row 2", "following"))
    assert "short" in run("cases totals", "--required", 4)
    assert TOVE.lower() in run("cases totals", "--by", "reviewer")
    run("cases evidence", case, tmp_path / "case.pdf")
    assert "Dismissed (undone)" in pdf_text(tmp_path / "case.pdf")
    assert (tmp_path / "cases.xlsx").exists()


def test_letters(run, journal, tmp_path):
    own = tmp_path / "own.txt"
    own.write_text("Chère {reviewer}, {sender}", "utf-8-sig")
    run("letters set", "flagged", own)
    assert f"chère {ZOE.lower()}, ed" in run("letters write", journal.flagged, "--by", "Ed")
    run("letters set", "flagged", "--default")
    assert "dear {reviewer}" in run("letters show", "flagged")
    run("letters show", "ethics", "--out", own)
    assert "1 in 1,000" in own.read_text("utf-8")


def test_reviewers(run, journal, paper, tmp_path):
    assert BOLA.lower() in run("reviewers permit", BOLA)
    assert BOLA.lower() not in run("cases list")
    run("reviewers permit", BOLA, "--withdraw")
    assert BOLA.lower() in run("cases list")
    said = run("reviewers accessible", TOVE, "41", "--out", tmp_path, "--original", paper)
    assert "41_review_accessible.pdf" in said
    run("reviewers export", ZOE, tmp_path / "zoe.xlsx")
    run("backup", tmp_path / "safe.tellmark")
    run("reviewers erase", ZOE, "--yes")
    assert ZOE.lower() not in run("reviewers list")
    assert (tmp_path / "zoe.xlsx").exists() and (tmp_path / "safe.tellmark").exists()


def test_an_appeal_by_the_real_command(campaign, journal, tmp_path):
    receipt, opening = tmp_path / "receipt.txt", tmp_path / "opening.txt"
    assert tellmark("receipt", "save", campaign.path, receipt, "--json").json["entries"] == 3
    assert tellmark("receipt", "open", campaign.path, journal.flagged, opening).returncode == 0
    verified = tellmark("receipt", "verify", receipt, opening)
    assert verified.returncode == 0 and journal.marks["41", ZOE] in verified.stdout
    opening.write_text(opening.read_text().replace('"41"', '"42"'))
    refused = tellmark("receipt", "verify", receipt, opening, "--json")
    assert (refused.returncode, refused.json["verified"]) == (1, False)


def test_erasure_needs_a_confirmation(campaign, journal):
    result = CliRunner().invoke(command_line(), ["reviewers", "erase", str(campaign.path), ZOE])
    assert "--yes" in str(result.exception)
    assert ("41", ZOE) in journal.marks
