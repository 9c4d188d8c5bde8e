"""The rules of the design that neither mypy nor import-linter keeps."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tellmark
from tellmark.model.statuses import Status

SOURCE = Path(tellmark.__file__).parent
BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def modules(*left_out):
    for path in SOURCE.rglob("*.py"):
        if not (name := path.relative_to(SOURCE).as_posix()).startswith(left_out):
            yield name, path.read_text("utf-8")


def test_only_the_store_touches_the_connection():
    private = re.compile(r"campaign\._\w|opened\._\w|\.execute(many|script)?\(")
    outside = modules("store/", "lab/rehearsal/records.py")
    assert [name for name, text in outside if private.search(text)] == []


def test_no_status_is_compared_as_a_bare_string():
    bare = [
        (name, node.lineno)
        for name, text in modules("inputs/", "lab/")
        for comparison in ast.walk(ast.parse(text))
        if isinstance(comparison, ast.Compare)
        for node in ast.walk(comparison)
        if isinstance(node, ast.Constant) and node.value in set(Status)
    ]
    assert bare == []
    assert Status.NOT_FOUND == "not_found"


def test_mypy_refuses_a_misspelt_status_and_a_wrong_argument_to_a_worker(tmp_path):
    pytest.importorskip("mypy")
    wrong = (
        'contents.cases_with("flaged")',
        "print(Status.FLAGED)",
        'session.read("case", on_campaign(find_case, "12"))',
        'session.read("case", on_campaign(find_case, 12), done=len)',
    )
    lines = [
        "from tellmark.gui.session import Session",
        "from tellmark.gui.worker import on_campaign",
        "from tellmark.model.statuses import Status",
        "from tellmark.reports.contents import Contents",
        "from tellmark.steps.cases.decisions import find_case",
        "def use(session: Session, contents: Contents) -> None:",
        '    session.read("case", on_campaign(find_case, 12), done=print)',
        *(f"    {line}" for line in wrong),
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "use.py"]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    assert set(re.findall(r"use\.py:(\d+): error", printed)) == {"8", "9", "10", "11"}, printed


@pytest.mark.parametrize("script", sorted(BENCHMARKS.glob("*.py")), ids=lambda path: path.name)
def test_a_benchmark_imports_only_what_tellmark_has(script):
    """They are too slow to run here, and would otherwise rot unseen."""
    for node in ast.walk(ast.parse(script.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("tellmark"):
            if "cryptic" in node.module:
                pytest.importorskip("torch")
            module = __import__(node.module, fromlist=[each.name for each in node.names])
            assert [each.name for each in node.names if not hasattr(module, each.name)] == []
