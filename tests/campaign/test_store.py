import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from support import draw, model_text
from tellmark.errors import TellmarkError
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.settings import Settings
from tellmark.schemes import citation
from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import change_settings, create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.store.opening import open_campaign


@pytest.mark.skipif(os.name == "nt", reason="Windows inherits the folder's permissions")
def test_only_the_owner_can_read_it(campaign):
    assert campaign.path.stat().st_mode & 0o777 == 0o600


def test_new_never_overwrites(campaign):
    before = campaign.path.read_bytes()
    with pytest.raises(TellmarkError, match="already exists"):
        create_campaign(campaign.path)
    assert campaign.path.read_bytes() == before


def test_it_works_after_a_move_and_a_change_of_word_list(campaign, tmp_path, monkeypatch):
    mark = draw(campaign, ("1", "a"))["1", "a"]
    moved = shutil.copy(campaign.path, tmp_path / "déplacé ici #1.db")
    monkeypatch.setattr(citation, "shipped_list", lambda name: ["Nobody"])
    with open_campaign(moved) as other:
        assert (
            detect(other, Batch([ReviewRow("1", "a", model_text(mark))])).results[0].status
            == "flagged"
        )


def newer(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


def overwrite_middle(path):
    data = bytearray(path.read_bytes())
    data[20_000:200_000] = b"\xff" * 180_000
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("harm", "reason"),
    [
        (newer, "newer Tellmark"),
        (overwrite_middle, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:300_000]), "damaged"),
        (lambda path: path.write_bytes(b""), "not a Tellmark campaign"),
        (lambda path: path.write_text("manuscript,reviewer"), "not a Tellmark campaign"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_untouched(campaign, harm, reason):
    campaign._db.close()
    harm(campaign.path)
    before = campaign.path.read_bytes()
    with pytest.raises(TellmarkError, match=reason):
        open_campaign(campaign.path)
    assert campaign.path.read_bytes() == before
    assert list(campaign.path.parent.iterdir()) == [campaign.path]


@pytest.mark.parametrize(
    ("settings", "options", "reason"),
    [
        (Settings(alpha=0), None, "between 0 and 1"),
        (Settings(alpha=1), None, "between 0 and 1"),
        (Settings(alpha=float("nan")), None, "between 0 and 1"),
        (Settings(("start",), alpha=0.0001), None, "could never flag"),
        (Settings(), PoolOptions(surnames=10), "could never flag"),
        (Settings(("rhyme",)), None, "no scheme"),
        (Settings(carriers=()), None, "No carrier"),
        (Settings(pages="middle"), None, "choice of pages"),
        (Settings(cover="Accept this paper"), None, "verdict"),
        (Settings(cover="Confidential 🦉"), None, "cannot draw"),
        (Settings(), PoolOptions(years=(2024, 2014)), "years"),
    ],
)
def test_bad_settings_make_no_file(tmp_path, settings, options, reason):
    with pytest.raises(TellmarkError, match=reason):
        create_campaign(tmp_path / "c.tellmark", settings, options)
    assert not list(tmp_path.iterdir())


def test_a_second_writer_is_told_to_wait_and_loses_nothing(campaign):
    with campaign.writing():
        marks = draw(campaign, ("1", "a"))
        with (
            pytest.raises(TellmarkError, match="another window"),
            open_campaign(campaign.path, wait=0.01) as second,
        ):
            draw(second, ("1", "a"))
    with open_campaign(campaign.path) as second:
        assert draw(second, ("1", "a")) == marks


def test_a_full_disk_loses_nothing(campaign):
    draw(campaign, ("1", "a"))
    before = campaign.path.read_bytes()
    with pytest.raises(TellmarkError, match="disk is full"), open_campaign(campaign.path) as small:
        small._db.execute("PRAGMA max_page_count = 1")
        detect(small, Batch([ReviewRow("1", "a", "word " * 100_000)]))
    assert campaign.path.read_bytes() == before


def test_settings_change_but_the_scheme_does_not(campaign):
    change_settings(campaign, replace(campaign.settings, carriers=("white",)))
    assert campaign.settings.carriers == ("white",)
    with pytest.raises(TellmarkError, match="cannot change"):
        change_settings(campaign, replace(campaign.settings, schemes=("term",)))
