"""Its entries of the Campaign menu. Each loads its dialog when chosen, which keeps start-up short."""

from PySide6.QtWidgets import QWidget

from tellmark.gui.menu_entry import MenuEntry
from tellmark.gui.session import Session


def save_receipt(window: QWidget, session: Session) -> None:
    from tellmark.gui.safety import actions

    actions.save_receipt(window, session)


def back_up(window: QWidget, session: Session) -> None:
    from tellmark.gui.safety import actions

    actions.back_up(window, session)


ENTRIES = [MenuEntry("Re&ceipt…", save_receipt), MenuEntry("&Back up…", back_up)]
