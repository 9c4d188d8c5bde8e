"""Its entries of the Campaign menu. Each loads its dialog when chosen, which keeps start-up short."""

from PySide6.QtWidgets import QWidget

from tellmark.gui.menu_entry import MenuEntry
from tellmark.gui.session import Session


def show_connection(window: QWidget, session: Session) -> None:
    from tellmark.gui.connect import actions

    actions.show_connection(window, session)


def start_sync(window: QWidget, session: Session) -> None:
    from tellmark.gui.connect import actions

    actions.start_sync(window, session)


ENTRIES = [
    MenuEntry("&Connect to OJS or HotCRP…", show_connection),
    MenuEntry("Sy&nc…", start_sync, "Ctrl+Shift+Y"),
]
