import json
import os
import shutil
import sqlite3
from contextlib import closing

import openpyxl
import pytest

from office.journal import BOLA, BOLAS_WORDS, TOVE, ZOE, ZOES_WORDS, Journal
from support import HUMAN_TEXT, draw, model_text, write_pdf
from tellmark.errors import Cancelled, TellmarkError
from tellmark.model.statuses import Gap
from tellmark.reports.person import export_person
from tellmark.steps.cases import decisions as cases
from tellmark.steps.cases.dossier import read_dossier
from tellmark.steps.cases.totals import totals
from tellmark.steps.desk.accessible import issue_unmarked_copy
from tellmark.steps.mark.originals import OriginalNeeded
from tellmark.store.backup import back_up
from tellmark.store.opening import open_campaign


def test_a_backup_is_whole_private_and_replaces_nothing(campaign, journal, tmp_path):
    cases.decide(campaign, journal.flagged, "waiting", "Ed")
    with closing(sqlite3.connect(campaign.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        other.execute("DELETE FROM assignments")
        path = back_up(campaign, tmp_path / "safe" / "copy.tellmark")
    with open_campaign(path) as copy:
        stamps = set(copy._db.iterdump()) ^ set(campaign._db.iterdump())
        assert stamps and all("backup of" in each for each in stamps)
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600
    for taken in (path, campaign.path):
        before = taken.read_bytes()
        with pytest.raises(TellmarkError, match="already exists"):
            back_up(campaign, taken)
        assert taken.read_bytes() == before
    assert back_up(campaign, path.parent).name.startswith("journal backup 2")


def test_a_cancelled_backup_leaves_no_file(campaign, tmp_path):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        back_up(campaign, tmp_path / "safe" / "copy.tellmark", cancel)
    assert list((tmp_path / "safe").iterdir()) == []


@pytest.mark.parametrize("shared", [False, True])
def test_an_export_has_one_person_and_only_a_mark_that_was_found(campaign, tmp_path, shared):
    journal = Journal(campaign).share_marks() if shared else Journal(campaign)
    journal.with_three_reviews()
    draw(campaign, ("42", ZOE))
    journal.receive(("42", ZOE, HUMAN_TEXT), where=f"from {TOVE}.csv, row 2")
    cases.add_note(campaign, journal.flagged, "Ed", f"{ZOE} differs from {BOLA}.")
    cases.add_note(campaign, journal.held, "Ed", "Thanked him.")
    path = tmp_path / "zoe.json"
    rows = export_person(campaign, [ZOE], path)
    assert (rows["assignments"], rows["reviews"], rows["case_history"]) == (2, 2, 1)
    text, holder = path.read_text("utf-8"), "" if shared else ZOE
    assert ZOES_WORDS in text and f"{ZOE} differs from [another reviewer]." in text
    for absent in (BOLA, TOVE, BOLAS_WORDS, "Thanked", journal.marks["42", holder]):
        assert absent not in text
    found = [row["watermark_found"] for row in json.loads(text)["reviews"]]
    assert found == [journal.marks["41", holder], ""]
    export_person(campaign, [TOVE], path)
    assert not any(mark in path.read_text("utf-8") for mark in journal.marks.values())
    with pytest.raises(TellmarkError, match="holds nothing"):
        export_person(campaign, ["Nobody"], path)


def test_an_exported_workbook_keeps_a_long_review_whole_and_as_text(campaign, tmp_path):
    draw(campaign, ("1", "=cmd"))
    text = "=1+1 " + "A very long review, " * 2_500 + "and its end."
    Journal(campaign).receive(("1", "=cmd", text))
    export_person(campaign, ["=cmd"], tmp_path / "data.xlsx")
    book = openpyxl.load_workbook(tmp_path / "data.xlsx")
    assert "".join(row[-1].value for row in book["Reviews"].iter_rows(min_row=2)) == text
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)


def test_an_accessible_copy_is_the_original_under_a_free_name(campaign, paper, tmp_path):
    journal, out = Journal(campaign).share_marks(), tmp_path / "out"
    (marked,) = journal.mark(paper, TOVE)
    journal.receive(("paper", ZOE, "", None, "", Gap.UNFINISHED))
    out.mkdir()
    (out / "paper_review_accessible.pdf").write_bytes(b"somebody's file")
    issued = issue_unmarked_copy(campaign, "PAPER", ZOE, out)
    assert issued.file.name == "paper_review_accessible2.pdf" and not issued.still_tested
    assert issued.file.read_bytes() == paper.read_bytes()
    assert (out / "paper_review_accessible.pdf").read_bytes() == b"somebody's file"

    text = model_text(journal.marks["paper", ""])
    zoe, tove = journal.receive(("paper", ZOE, text), ("paper", TOVE, text))
    assert (zoe.status, tove.status) == ("unmatched", "flagged") and "unmarked copy" in zoe.reason
    assert [(m.usable, m.short_by) for m in totals(campaign).manuscripts] == [(2, 0)]
    assert issue_unmarked_copy(campaign, "paper", TOVE, out).still_tested
    assert any(
        "also given an unmarked" in said for said in read_dossier(campaign, tove.id).cautions
    )

    with pytest.raises(TellmarkError, match="is a marked copy"):
        issue_unmarked_copy(campaign, "paper", BOLA, out, original=marked.file)
    write_pdf(paper, title="Another paper")
    shutil.rmtree(f"{campaign.path}-originals")
    with pytest.raises(OriginalNeeded, match="moved or changed"):
        issue_unmarked_copy(campaign, "paper", BOLA, out)
    with pytest.raises(OriginalNeeded, match="No copy was made"):
        issue_unmarked_copy(campaign, "mistyped", BOLA, out)
    assert campaign._db.execute("SELECT count(*) FROM submissions").fetchone() == (1,)
    assert campaign._db.execute("SELECT count(*) FROM unmarked_copies").fetchone() == (2,)


def test_a_reviewer_with_a_mark_of_their_own_is_still_tested(campaign, paper, tmp_path):
    marks = draw(campaign, ("../CON", ZOE))
    issued = issue_unmarked_copy(campaign, "../CON", ZOE, tmp_path / "out", original=paper)
    assert issued.still_tested and issued.file.parent == tmp_path / "out"
    assert Journal(campaign).status("../CON", ZOE, model_text(marks["../CON", ZOE])) == "flagged"
