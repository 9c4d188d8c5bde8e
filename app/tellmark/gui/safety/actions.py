"""What the Campaign menu's entries for the campaign's safety do."""

from PySide6.QtWidgets import QWidget

from tellmark.gui import dialogs
from tellmark.gui.session import Session
from tellmark.gui.worker import on_campaign, to_window
from tellmark.reports import records
from tellmark.store import backup
from tellmark.text import now


def save_receipt(window: QWidget, session: Session) -> None:
    name = f"Receipt {now()[:10]}.txt"
    if path := dialogs.save_file(window, "Save a receipt to deposit", name, "Text (*.txt)"):
        session.work(
            "Saving the receipt",
            on_campaign(records.save_receipt, path),
            done=lambda receipt: session.told.emit(receipt.sentence),
        )


def back_up(window: QWidget, session: Session) -> None:
    assert session.path is not None
    name, kinds = backup.backup_name(session.path), "Tellmark campaigns (*.tellmark)"
    if path := dialogs.save_file(window, "Back up the campaign", name, kinds, replaces=False):
        said = f"Saved {path}. It holds every mark, so keep it as secret as the campaign."
        session.work(
            "Backing up",
            on_campaign(backup.back_up, path, progress=to_window),
            done=lambda _: session.told.emit(said),
        )
