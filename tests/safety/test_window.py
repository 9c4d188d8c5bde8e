import json
import shutil
import stat
import time

import pytest
from PySide6.QtWidgets import QFileDialog

from safety.desks import contents, copy_of, flag, on
from support import draw
from tellmark.gui import dialogs
from tellmark.gui.safety import actions
from tellmark.store import claims
from tellmark.store.backup import backups_folder


@pytest.fixture
def answers(monkeypatch):
    waiting = []
    for name in ("save_file", "open_file", "confirm"):
        monkeypatch.setattr(dialogs, name, lambda *_, **__: waiting.pop(0))
    yield waiting
    assert not waiting


def act(window, answers, *given):
    answers += given
    window.guard.act.click()
    window.settle()


def test_it_shows_a_colleague_then_a_conflicted_copy_then_what_to_keep(
    window, path, answers, tmp_path
):
    other = copy_of(path, "laptop")
    flag(other, "1", "ann")
    shutil.copyfile(other, path.with_stem("journal (conflicted copy)"))
    claims.stake_claim(path, "Ann Lee")
    file = claims.claim_file(path)
    file.write_text(file.read_text().replace(claims.this_desk()[1], "front desk"))
    window.visit(path, "Cases")
    assert "Ann Lee (on front desk) is working" in window.guard.label.text()
    act(window, answers, True)
    assert claims.read_claim(path).is_ours and "conflicted copy" in window.guard.label.text()
    act(window, answers, True)
    assert window.session.overview.reviews == 1
    act(window, answers, tmp_path / "receipt.txt")
    act(window, answers, tmp_path / "sheet.txt")
    assert window.guard.isHidden()
    window.close_campaign()
    assert not file.exists()

    answers += [tmp_path / "sheet.txt", tmp_path / "anew.tellmark"]
    window.guard.recover()
    window.settle()
    assert window.session.path.name == "anew.tellmark"
    assert on(window.session.path, draw, ("1", "ann")) == on(path, draw)


def take_over_elsewhere(path):
    claims.claim_file(path).write_text(json.dumps(["Bo", "bo", "front desk", time.time()]))


@pytest.mark.parametrize("stays", [True, False])
def test_what_a_colleague_did_after_taking_over_is_shown(window, path, stays):
    window.visit(path, "Cases")
    flag(path, "1", "ann")
    if stays:
        take_over_elsewhere(path)
    window.guard.look()
    window.settle()
    assert window.session.overview.reviews == 1


def test_a_refused_change_brings_take_over_back(window, path, answers, tmp_path):
    take_over_elsewhere(path)
    window.visit(path, "Cases")
    window.guard.later.click()
    assert window.guard.isHidden()
    answers.append(tmp_path / "receipt.txt")
    actions.save_receipt(window, window.session)
    window.settle()
    assert isinstance(window.failures.pop(), claims.Claimed)
    assert window.guard.isVisible() and window.guard.act.text() == "Take over…"


def test_whoever_may_open_the_campaign_may_read_and_renew_its_claim(path):
    path.chmod(0o660)
    claims.stake_claim(path)
    assert stat.S_IMODE(claims.claim_file(path).stat().st_mode) == stat.S_IMODE(path.stat().st_mode)


def test_a_damaged_campaign_offers_its_backup(window, path, answers):
    flag(path, "1", "ann")
    sound = contents(path)
    path.write_bytes(path.read_bytes()[:100_000])
    answers.append(True)
    window.visit(path, "Cases")
    assert window.session.path == path and contents(path) == sound


def test_a_backup_is_chosen_in_the_backups_folder(window, path, monkeypatch):
    opened = []
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *a: (opened.append(a[2]), "")[::-1])
    window.visit(path, "Cases")
    actions.restore(window, window.session)
    assert opened == [str(backups_folder(path))]
