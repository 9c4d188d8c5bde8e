"""The manual's links lead somewhere, and the commands that it shows exist."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from tellmark.cli.app import command_line
from tellmark.gui.manual import PAGES, heading_anchor

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").glob("*.md"))
each_page = pytest.mark.parametrize("page", [ROOT / "README.md", *DOCS], ids=lambda page: page.name)


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    return {heading_anchor(heading) for heading in re.findall(r"(?m)^#+ (.+)$", prose(page))}


def test_the_window_lists_every_page_once():
    assert sorted(PAGES) == sorted(page.name for page in DOCS)


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.is_file(), link
        assert not anchor or anchor in anchors(target), link
        # Only docs/ ships with the program.
        assert page not in DOCS or ".." not in name, link


@each_page
def test_commands_and_their_options_exist(page):
    text = page.read_text("utf-8").replace("\\\n", "")
    for line in re.findall(r"(?m)^tellmark ([^#\n]+)", text):
        command, words = get_command(command_line()), iter(line.split())
        while hasattr(command, "commands"):
            command = command.commands[next(words)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", line)) <= known, line
