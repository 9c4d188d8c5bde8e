"""What a command does not need, it does not load."""

import subprocess
import sys

_MARK = """
import atexit, sys
from tellmark.__main__ import main

if __name__ == "__main__":
    atexit.register(lambda: print(*sys.modules))
    main()
"""


def test_marking_leaves_the_engines_to_its_workers(campaign, paper, tmp_path):
    command = [sys.executable, "-c", _MARK, "mark", campaign.path, paper, "--out", tmp_path / "out"]
    loaded = subprocess.check_output(command, text=True).split()
    assert "tellmark.schemes.citation" in loaded
    assert not {"numpy", "pydantic", "pymupdf", "tellmark.schemes.term"}.intersection(loaded)
