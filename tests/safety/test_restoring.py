import os
import shutil
import subprocess
import sys
import traceback
from datetime import UTC, datetime, timedelta

import pytest

from safety.desks import change, contents, copy_of, flag, on, receive, statuses
from support import HUMAN_TEXT, draw, look_alikes, model_text, tellmark, write_csv
from tellmark.errors import TellmarkError
from tellmark.model.settings import Settings
from tellmark.reports.records import save_opening, save_receipt, save_recovery_sheet
from tellmark.schemes.base import PoolOptions
from tellmark.steps.cases.decisions import decide
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.ledger import standing
from tellmark.steps.records.erasure import erase_person
from tellmark.steps.records.receipts import verify_opening
from tellmark.steps.safety.merging import conflicted_copies, merge_conflicted_copy
from tellmark.steps.safety.recovery import recover
from tellmark.steps.safety.restoring import restore
from tellmark.store import backup
from tellmark.store.backup import back_up, backups_folder, list_backups
from tellmark.store.campaign import DamagedCampaign
from tellmark.store.reviews import read_text


def spend(path, manuscript, entries):
    text = " ".join(on(path, look_alikes, entries, 97))
    on(path, draw, (manuscript, "human"))
    receive(path, (manuscript, "human", text))
    return on(path, standing).spent


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_restored_file_finds_its_lost_marks_and_remembers_what_was_spent(path, by_hand):
    on(path, draw, ("1", "Ann Lee"))
    old = copy_of(path, "drawer")
    marks = on(path, draw, ("1", "Bo Ek"), ("2", "Ann Lee"), ("1", "Ann Lee", 2))
    case, spent = flag(path, "3", "cy"), spend(path, "4", 5)
    shutil.copyfile(old, path) if by_hand else restore(path, old)
    rows = [(*holder, model_text(mark)) for holder, mark in marks.items()]
    results = receive(
        path, *rows, ("4", "human", HUMAN_TEXT), ("never marked", "Bo Ek", HUMAN_TEXT)
    )
    assert [r.status for r in results] == [*["flagged"] * 3, "not_found", "unmatched"]
    assert min(result.id for result in results) > case
    bound = on(path, standing)
    assert bound.spent >= spent > 0 and bound.alpha == 0.001


def test_the_work_of_an_overwritten_file_is_kept_for_a_merge(path):
    case = flag(path, "1", "ann")
    old = copy_of(path, "drawer")
    on(path, decide, case, "dismissed", "Ed")
    shutil.copyfile(old, path)
    for number in range(5):
        on(path, draw, (str(number), "bo"))
    (kept,) = on(path, conflicted_copies)
    on(path, merge_conflicted_copy, kept)
    assert contents(path)["cases"] == [("1", "ann", "dismissed")]
    assert on(path, conflicted_copies) == []


def test_an_import_into_an_old_copy_finishes_an_erasure(path):
    flag(path, "1", "Bola Okaforth"), on(path, draw, ("1", "ann"))
    old = copy_of(path, "drawer")
    on(path, erase_person, ["Bola Okaforth"])
    shutil.copyfile(old, path)
    receive(path, ("1", "ann", HUMAN_TEXT))
    assert not any(b"okaforth" in f.read_bytes().lower() for f in path.parent.rglob("*.*"))


@pytest.mark.parametrize("is_witnessed", [True, False])
def test_a_backup_that_went_on_elsewhere_is_not_forgotten(path, sit_at, tmp_path, is_witnessed):
    on(path, draw, ("1", "ann"))
    saved = on(path, back_up, tmp_path / "saved.tellmark")
    sit_at("bo")
    second = restore(tmp_path / "b" / path.name, saved).file
    spent = spend(second, "2", 5)
    second.unlink() if is_witnessed else shutil.rmtree(second.parent)
    sit_at("cy")
    bound = on(restore(tmp_path / "c" / path.name, saved).file, standing)
    assert bound.spent >= spent and bound.alpha == (0.001 if is_witnessed else 0.002)


def test_a_folder_that_was_moved_whole_keeps_its_bound(path, sit_at):
    spent = spend(path, "1", 5)
    path = path.parent.rename(path.parent.with_name("moved")) / path.name
    sit_at("new laptop")
    path.unlink()
    assert restore(path, list_backups([path])[-1].file).alpha == 0.001
    assert on(path, standing).spent == spent


def test_a_backup_with_no_witness_states_a_wider_bound(path, sit_at, tmp_path):
    spent = spend(path, "1", 5)
    saved = on(path, back_up, tmp_path / "stick" / "saved.tellmark")
    marks = on(path, draw, ("1", "ann"), ("2", "bo"))
    shutil.rmtree(path.parent)
    sit_at("new laptop")
    rows = [("1", "ann"), ("2", "bo")]
    assert statuses(saved, *((*row, model_text(marks[row])) for row in rows)) == ["flagged"] * 2
    assert statuses(saved, ("1", "mistyped", model_text(marks["1", "human"]))) == ["held"]
    assert 0.002 - spent <= on(saved, standing).alpha <= 0.002


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        (Settings(), PoolOptions()),
        (Settings(per="manuscript"), PoolOptions(surnames=5_000, years=(2001, 2020))),
        (
            Settings(("citation", "term"), alpha=0.01),
            PoolOptions(terms=tuple(f"zorb{n} flux" for n in range(900))),
        ),
    ],
)
def test_the_recovery_sheet_alone_is_enough(tmp_path, sit_at, settings, options):
    sheet, receipt, lost = (
        tmp_path / "sheet.txt",
        tmp_path / "receipt.txt",
        tmp_path / "a" / "c.tellmark",
    )
    with create_campaign(lost, settings, options) as campaign:
        save_recovery_sheet(campaign, sheet), save_receipt(campaign, receipt)
        mark = next(iter(draw(campaign, ("JX-7", "Ann Lee", 2)).values())).split(" + ")[0]
    shutil.rmtree(lost.parent)
    sit_at("new laptop")
    assert len(sheet.read_text().split("\f")[0].splitlines()) < 45
    found = recover(sheet, tmp_path / "new.tellmark")
    assert found.alpha == 2 * settings.alpha
    model, human = receive(
        found.file, ("JX-7.R1", "Lee, Ann", model_text(mark)), ("JX-7.R1", "Bo Ek", HUMAN_TEXT)
    )
    assert (model.status, human.status) == ("flagged", "untestable")
    on(found.file, save_opening, model.id, tmp_path / "proof.txt")
    assert verify_opening(receipt, tmp_path / "proof.txt").entry == 0


def test_a_typed_sheet_forgives_look_alikes_and_names_a_slip(path, tmp_path):
    sheet = tmp_path / "sheet.txt"
    assert tellmark("recovery", "save", path, sheet).returncode == 0
    lines = [
        line.lower().replace("o", "0")
        for line in sheet.read_text().splitlines()
        if line[:2].isdecimal()
    ]
    sheet.write_text("\r\n".join([*lines[:4], lines[4][:-9] + lines[4][-4:], *lines[5:]]))
    with pytest.raises(TellmarkError, match="Line 5 of"):
        recover(sheet, tmp_path / "new.tellmark")
    sheet.write_text("\r\n".join(lines), "utf-16")
    assert tellmark("recovery", "use", sheet, tmp_path / "new.tellmark").returncode == 0
    assert on(tmp_path / "new.tellmark", draw, ("1", "a")) == on(path, draw, ("1", "a"))


@pytest.mark.parametrize(
    "harm",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: data[:-40_000] + b"\xff" * 40_000,
    ],
)
def test_a_damaged_campaign_gets_its_newest_sound_backup(path, harm):
    flag(path, "1", "ann")
    sound = contents(path)["reviews"]
    mark = on(path, draw, ("2", "bo"))["2", "bo"]
    for file in (path, list_backups([path])[0].file):
        file.write_bytes(harm(file.read_bytes()))
    assert "tellmark restore" in tellmark("cases", "list", path).stderr
    assert tellmark("restore", path).returncode == 0
    assert contents(path)["reviews"] == sound
    assert statuses(path, ("2", "bo", model_text(mark))) == ["flagged"]
    assert [each.occasion for each in list_backups([path]) if each.occasion] == ["replaced"]


def test_a_garbled_review_is_damage_and_is_never_quoted(path):
    flag(path, "1", "ann")
    change(path, "UPDATE texts SET text = CAST(? AS TEXT)", b"private words \xff")
    with pytest.raises(DamagedCampaign) as caught:
        on(path, read_text, 1)
    assert "private words" not in "".join(traceback.format_exception(caught.value))


def test_another_campaigns_backup_is_refused(path, campaign, tmp_path):
    with pytest.raises(TellmarkError, match="another campaign"):
        restore(path, back_up(campaign, tmp_path / "other.tellmark"))


def test_a_copy_torn_at_any_page_is_noticed_or_whole(path):
    flag(path, "1", "ann")
    before, was = path.read_bytes(), contents(path)
    flag(path, "2", "bo")
    after, became = path.read_bytes(), contents(path)
    torn, page = copy_of(path, "torn"), 16_384
    for cut in range(page, len(after), page):
        if after[cut - page : cut] != before[cut - page : cut]:
            torn.write_bytes(after[:cut] + before[cut:])
            try:
                assert contents(torn) in (was, became), cut // page
            except DamagedCampaign:
                continue


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file sizes")
@pytest.mark.parametrize("room", [20_000, 1_500_000, 3_500_000])
def test_a_campaign_moved_alone_after_a_full_disk_opens(path, tmp_path, room):
    flag(path, "1", "ann")
    before, limit = contents(path), path.stat().st_size + room
    sheet = write_csv(
        tmp_path / "r.csv", [("1", f"r{n}", f"{n} {HUMAN_TEXT * 300}") for n in range(250)]
    )
    script = (
        f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}));"
        "from tellmark.__main__ import main; main()"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script, "detect", path, sheet], capture_output=True, text=True
    )
    assert ran.returncode == 2 and "disk is full" in ran.stderr and "attrition" not in ran.stderr
    assert not list(path.parent.glob("*-journal"))
    assert contents(copy_of(path, "moved")) == before


def test_backups_are_rotated_and_cannot_be_worked_in(path, monkeypatch):
    class Clock(datetime):
        at = datetime(2027, 1, 1, tzinfo=UTC)
        now = classmethod(lambda cls, zone: cls.at)

    monkeypatch.setattr(backup, "datetime", Clock)
    for number in range(24):
        Clock.at += timedelta(days=8) if number < 12 else timedelta(hours=11)
        on(path, draw, (str(number), "ann"))
    kept = list_backups([path])
    assert 7 <= len(kept) <= 11 and kept[0].made_at - kept[-1].made_at > timedelta(days=30)
    assert contents(kept[0].file) == contents(path)
    with pytest.raises(TellmarkError, match="automatic backup"):
        on(kept[0].file, draw, ("x", "ann"))


def test_an_import_does_not_wait_for_a_large_backup(path, monkeypatch):
    on(path, draw, ("1", "ann"))
    shutil.rmtree(backups_folder(path))
    monkeypatch.setattr(backup, "_LARGE_BYTES", 0)
    receive(path, ("1", "ann", HUMAN_TEXT))
    assert not list_backups([path])
    on(path, draw, ("2", "ann")), on(path, draw, ("3", "ann"))
    assert len(list_backups([path])) == 1


def test_an_erasure_reaches_the_backups_and_outlasts_a_restore(path, tmp_path):
    def holders():
        return [
            f for f in tmp_path.rglob("*") if f.is_file() and b"okaforth" in f.read_bytes().lower()
        ]

    flag(path, "1", "Bola Okaforth"), flag(path, "1", "Ann Lee")
    own = on(path, back_up, tmp_path / "own.tellmark")
    path = path.rename(path.with_name("renamed.tellmark"))
    on(path, erase_person, ["Bola Okaforth"])
    assert holders() == [own] and list_backups([path])
    restore(path, own)
    assert holders() == [own]
    assert contents(path)["reviews"] == [("1", "Ann Lee", "flagged")]


def test_a_killed_backup_leaves_no_empty_file_and_its_remains_are_swept(path, tmp_path):
    script = (
        "import os; os.fsync = lambda file: os._exit(9); from tellmark.__main__ import main; main()"
    )
    (folder := tmp_path / "safe").mkdir()
    assert subprocess.run([sys.executable, "-c", script, "backup", path, folder]).returncode == 9
    assert not list(folder.glob("*.tellmark"))
    saved = on(path, back_up, folder)
    assert list(folder.iterdir()) == [saved]
