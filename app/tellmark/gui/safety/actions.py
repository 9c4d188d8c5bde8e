"""What the entries for the campaign's safety do."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from tellmark.gui import dialogs
from tellmark.gui.session import Session
from tellmark.gui.worker import job, on_campaign, to_window
from tellmark.reports import records
from tellmark.steps.safety import merging, recovery, restoring
from tellmark.store import backup
from tellmark.store.campaign import DamagedCampaign
from tellmark.store.meta import Keepsake
from tellmark.text import now

_CAMPAIGNS, _TEXT = "Tellmark campaigns (*.tellmark)", "Text (*.txt)"

Reopen = Callable[[Path], object]


def save_receipt(window: QWidget, session: Session) -> None:
    name = f"Receipt {now()[:10]}.txt"
    if path := dialogs.save_file(window, "Save the receipt to deposit", name, _TEXT):
        session.work(
            "Saving the receipt",
            on_campaign(records.save_receipt, path),
            done=lambda receipt: session.told.emit(receipt.sentence),
        )


def save_recovery_sheet(window: QWidget, session: Session) -> None:
    if path := dialogs.save_file(window, "Save the recovery sheet", "Recovery sheet.txt", _TEXT):
        saving = on_campaign(records.save_recovery_sheet, path)
        session.work("Saving the recovery sheet", saving, done=session.told.emit)


KEEPSAKES = {
    Keepsake.RECEIPT: (
        "Before copies go out, leave the receipt with someone outside the office. Once is enough.",
        save_receipt,
    ),
    Keepsake.RECOVERY_SHEET: (
        "Print the recovery sheet and lock it away. With it, reviews can be tested even if this "
        "file is lost.",
        save_recovery_sheet,
    ),
}


def back_up(window: QWidget, session: Session) -> None:
    assert session.path is not None
    name = backup.backup_name(session.path)
    if path := dialogs.save_file(window, "Back up the campaign", name, _CAMPAIGNS, replaces=False):
        said = f"Saved {path}. It holds every mark, so keep it as secret as the campaign."
        session.work(
            "Backing up",
            on_campaign(backup.back_up, path, progress=to_window),
            done=lambda _: session.told.emit(said),
        )


def _tell(window: QWidget, sentences: list[str]) -> None:
    dialogs.message_box(window, QMessageBox.Icon.Information, "\n\n".join(sentences)).open()


def _merged(window: QWidget, session: Session) -> Callable[[merging.Merged], None]:
    def show(merged: merging.Merged) -> None:
        if merged.conflicts:
            session.go_to.emit("Cases", merged.conflicts[0])
        _tell(window, merged.sentences)

    return show


def merge(window: QWidget, session: Session) -> None:
    if path := dialogs.open_file(window, "Choose a copy of this campaign", _CAMPAIGNS):
        merging_it = on_campaign(merging.merge, path, to_window)
        session.work("Merging", merging_it, done=_merged(window, session))


def merge_conflicted(window: QWidget, session: Session, path: Path) -> None:
    question = (
        f"Take in all the work that “{path.name}” holds? That file is then cleared out of the "
        "folder, so that nobody goes on working in it."
    )
    if dialogs.confirm(window, question, "Merge"):
        merging_it = on_campaign(merging.merge_conflicted_copy, path, to_window)
        session.work("Merging", merging_it, done=_merged(window, session))


def _restored(window: QWidget, reopen: Reopen) -> Callable[[restoring.Restored], None]:
    def show(restored: restoring.Restored) -> None:
        reopen(restored.file)
        _tell(window, restored.sentences)

    return show


def restore(window: QWidget, session: Session) -> None:
    assert session.path is not None
    folder = backup.backups_folder(session.path)
    if not (path := dialogs.open_file(window, "Choose a backup", _CAMPAIGNS, folder)):
        return
    question = (
        f"Put the campaign back as it was in “{path.name}”? Later reviews, decisions and notes "
        "are then gone from it. Today's file is kept as a backup."
    )
    if dialogs.confirm(window, question, "Restore"):
        restoring_it = job(restoring.restore, session.path, path)
        session.work("Restoring", restoring_it, done=_restored(window, lambda _: None))


def offer_backup(
    window: QWidget, session: Session, damage: DamagedCampaign, reopen: Reopen
) -> None:
    def offer(newest: backup.Backup | None) -> None:
        if newest is None:
            session.failed.emit(damage)
        elif dialogs.confirm(
            window,
            f"{damage.path.name} is damaged. Put back its backup of "
            f"{newest.made_at.astimezone():%Y-%m-%d, %H:%M}? No mark is lost, and the damaged file is kept.",
            "Restore",
        ):
            restoring_it = job(restoring.restore, damage.path, newest.file)
            session.work("Restoring", restoring_it, done=_restored(window, reopen))

    session.work(
        "Looking for a backup", job(restoring.newest_sound_backup, damage.path), done=offer
    )


def recover(window: QWidget, session: Session, reopen: Reopen) -> None:
    if not (sheet := dialogs.open_file(window, "Choose the recovery sheet", _TEXT)):
        return
    title = "Save the recovered campaign"
    if path := dialogs.save_file(window, title, "Recovered.tellmark", _CAMPAIGNS, replaces=False):
        session.work(
            "Recovering", job(recovery.recover, sheet, path), done=_restored(window, reopen)
        )
