"""Its entries of the Campaign menu. Each loads its dialog when chosen, which keeps start-up short."""

from PySide6.QtWidgets import QWidget

from tellmark.gui.menu_entry import MenuEntry
from tellmark.gui.session import Session


def show_reviewers(window: QWidget, session: Session) -> None:
    from tellmark.gui.office import actions

    actions.show_reviewers(window, session)


def show_letters(window: QWidget, session: Session) -> None:
    from tellmark.gui.office import actions

    actions.show_letters(window, session)


ENTRIES = [
    MenuEntry("&Reviewers…", show_reviewers),
    MenuEntry("&Letters and notices…", show_letters),
]
