import json
import subprocess
import sys
import threading

import pytest
from typer.testing import CliRunner

from rehearsal.stand_in import Raw, obey, requested
from support import tellmark
from tellmark.cli.app import command_line
from tellmark.documents.pdf.engines import page_texts
from tellmark.errors import TellmarkError


@pytest.fixture
def rehearse(campaign):
    def run(*arguments, typed=None):
        words = ["rehearse", *map(str, (campaign.path, *arguments))]
        return CliRunner().invoke(command_line(), words, input=typed, catch_exceptions=False)

    return run


def test_a_killed_run_resumes_with_no_key_and_no_keychain(campaign, server):
    arguments = ["rehearse", campaign.path, "--base-url", server.url, "--model", "m"]
    arguments += ["--trials", "3", "--json"]
    before, second_call = campaign.path.read_bytes(), threading.Event()
    server.script = [obey, lambda seen: second_call.set() or server.hang(seen)]
    with subprocess.Popen([sys.executable, "-m", "tellmark", *arguments]) as process:
        second_call.wait(120)
        process.kill()
    result = tellmark(*arguments)
    assert result.returncode == 0
    assert result.stderr.startswith("Resuming run 1: 2 calls to 127.0.0.1")
    (row,) = result.json["results"]
    wanted = {
        "model": "m",
        "scheme": "citation",
        "carrier": "font+body",
        "trials": 3,
        "embedded": 3,
    }
    assert row.items() >= (wanted | {"failed": 0}).items()
    assert len(server.seen) == 4
    assert campaign.path.read_bytes() == before


@pytest.mark.parametrize(("failures", "status"), [(0, 0), (1, 1), (2, 2)])
def test_exit_status(rehearse, server, failures, status):
    server.script = [Raw(400, "Too long")] * failures
    result = rehearse("--base-url", server.url, "--model", "m", "--trials", 2, "--json")
    (row,) = json.loads(result.stdout)["results"]
    assert (result.exit_code, row["trials"], row["failed"]) == (status, 2 - failures, failures)
    assert ("Too long" in result.stderr) == bool(failures)


def test_counting_reading_and_exporting(rehearse, server, tmp_path):
    assert "No rehearsals yet" in rehearse().stdout
    arguments = ("--base-url", server.url, "--model", "m", "--carrier", "font,font+white")
    assert rehearse(*arguments, "--also", "control", "--dry-run").stdout.startswith("30 calls")
    with pytest.raises(TellmarkError, match="must end in"):
        rehearse(*arguments, "--export", tmp_path / "grid.txt")
    assert not server.seen
    assert rehearse(*arguments, "--trials", 1).stdout.count("1 of 1 (100%)") == 2
    assert "counts moths" in rehearse("--trial", 2).stdout
    assert rehearse("--answers", "--export", tmp_path / "grid.csv").stdout.count("Hidden:") == 2
    assert "font+white" in (tmp_path / "grid.csv").read_text("utf-8")


def test_by_hand(rehearse, tmp_path):
    rehearse("--hand-out", tmp_path, "--model", "Chat", "--trials", 2)
    first, second = (
        requested(" ".join(page_texts((tmp_path / name).read_bytes(), "pdfium"))) + " is “fine”."
        for name in ("paper-1.pdf", "paper-2.pdf")
    )
    assert "Mark came through" in rehearse("--trial", 1, "--answer", "-", typed=first).stdout
    (tmp_path / "answer.txt").write_text(second, "utf-16")
    result = rehearse("--trial", 2, "--answer", tmp_path / "answer.txt", "--json")
    assert json.loads(result.stdout)["results"][0]["embedded"] == 2


def test_refusals_come_before_any_lookup(rehearse, paper, no_network):
    with pytest.raises(TellmarkError, match=r"--send-to models\.invalid"):
        rehearse("--base-url", "https://models.invalid/v1", "--model", "m", "--manuscript", paper)
    with pytest.raises(TellmarkError, match="--base-url or --service"):
        rehearse("--model", "m")


def test_saving_a_key(rehearse, keychain, no_network):
    result = rehearse("--base-url", "https://models.invalid/v1", "--save-key", typed="made-up\n")
    assert keychain.items == {"https://models.invalid:443": "made-up"}
    assert "made-up" not in result.output
