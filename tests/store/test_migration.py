import csv
import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from support import tellmark
from tellmark.model.statuses import Book
from tellmark.store.copies import read_copies
from tellmark.store.ledger import read_runs
from tellmark.store.marks import marks_with_cryptic_strings
from tellmark.store.opening import open_campaign
from tellmark.store.reviews import newest_part


@pytest.fixture
def old(tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).parent / "format_1" / "journal.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "journal.tellmark"


def query(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def pick(value, like):
    """Of today's answer, the fields that the old one had, but for sentences and paths."""
    if isinstance(like, dict):
        names = like.keys() - {"reason", "file", "plan", "guarantee", "cautions"}
        return {name: pick(value[name], like[name]) for name in names}
    if isinstance(like, list):
        return [pick(*pair) for pair in zip(value, like, strict=True)]
    return value


def test_the_commands_answer_as_they_did(old):
    for command, before in json.loads(Path("answers.json").read_text()).items():
        now = tellmark(*command.replace("CAMPAIGN", old.name).split(), "--json").json
        assert pick(now, before) == pick(before, before), command


def test_marks_copies_and_receipts_are_whole(old):
    def marks(name):
        rows = csv.DictReader(Path(name).read_text("utf-8-sig").splitlines())
        return [(*list(row.values())[:4], row["file"] and row["instruction"]) for row in rows]

    tellmark("keys", "export", old, "now.csv")
    assert marks("now.csv") == marks("keys.csv")
    audited = tellmark("audit", old, "copies", "--json").json["files"]
    assert sum(each["passed"] for each in audited) == 5
    tellmark("receipt", "open", old, 1, "again.txt")
    assert Path("again.txt").read_text() == Path("opening.txt").read_text()
    assert tellmark("receipt", "verify", "receipt.txt", "opening.txt").returncode == 0
    with open_campaign(old) as campaign:
        assert [each.cryptic for each in marks_with_cryptic_strings(campaign)] == [
            "lantern ox velvet"
        ]
        assert read_copies(campaign)[0].confirmed_by == "Ed"
        assert [run.book for run in read_runs(campaign)] == [Book.SINGLE, Book.GUARANTEED]
        assert newest_part(campaign) == 11  # the erased review's number is not given out again


def test_it_becomes_like_a_new_campaign_and_is_backed_up_first(old, tmp_path_factory):
    before = query(old, "SELECT * FROM reviews")
    with open_campaign(old):
        pass
    new = tmp_path_factory.mktemp("new") / "new.tellmark"
    tellmark("new", new)
    schema = "SELECT type, name, sql FROM sqlite_schema ORDER BY 1, 2"
    assert query(old, schema) == query(new, schema)
    assert query(old, "PRAGMA foreign_key_check") == []
    (backup,) = old.parent.glob("journal backups/*before the upgrade*")
    assert query(backup, "SELECT * FROM reviews") == before


@pytest.mark.parametrize(
    "last_statement", ["ALTER TABLE", "INSERT INTO parts", "PRAGMA user_version ="]
)
def test_a_kill_during_the_upgrade_loses_nothing(old, last_statement):
    script = """if True:
        import os, pathlib, sys
        from tellmark.store.campaign import Campaign
        from tellmark.store.migration import upgrade
        campaign = Campaign(pathlib.Path(sys.argv[1]), 1)
        campaign._db.execute("PRAGMA cache_size = 1")  # so that pages reach the file at once
        campaign._db.set_trace_callback(lambda sql: sys.argv[2] in sql and os._exit(9))
        upgrade(campaign)"""
    before = query(old, "SELECT * FROM marks")
    assert subprocess.run([sys.executable, "-c", script, old, last_statement]).returncode == 9
    assert len(tellmark("cases", "list", old, "--json").json["cases"]) == 3
    assert len(query(old, "SELECT * FROM marks")) == len(before)
