"""Its entries of the Campaign menu. Each loads its dialog when chosen, which keeps start-up short."""

from PySide6.QtWidgets import QWidget

from tellmark.gui.menu_entry import MenuEntry
from tellmark.gui.session import Session


def _entry(text: str, action: str) -> MenuEntry:
    def run(window: QWidget, session: Session) -> None:
        from tellmark.gui.safety import actions

        getattr(actions, action)(window, session)

    return MenuEntry(text, run)


ENTRIES = [
    _entry("Re&ceipt…", "save_receipt"),
    _entry("Reco&very sheet…", "save_recovery_sheet"),
    _entry("&Back up…", "back_up"),
    _entry("Rest&ore a backup…", "restore"),
    _entry("Mer&ge a copy…", "merge"),
]
