"""The Campaign menu's commands. Each loads its dialog when chosen, which keeps start-up short."""

from PySide6.QtWidgets import QWidget

from tellmark.gui.session import Session


def edit_settings(window: QWidget, session: Session) -> None:
    from tellmark.gui.setup.settings_dialogs import SettingsDialog

    SettingsDialog(window, session).open()


def show_keys(window: QWidget, session: Session) -> None:
    from tellmark.gui.setup.keys_dialog import KeysDialog

    KeysDialog(window, session).open()


def show_cryptic(window: QWidget, session: Session) -> None:
    from tellmark.gui.cryptic_dialog import CrypticDialog

    CrypticDialog(window, session).open()
