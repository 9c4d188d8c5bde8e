"""Its entries of the Campaign menu. Each loads its dialog when chosen, which keeps start-up short."""

from PySide6.QtWidgets import QWidget

from tellmark.gui.menu_entry import MenuEntry
from tellmark.gui.session import Session


def show_reviewers(window: QWidget, session: Session, name: str = "") -> None:
    from tellmark.gui.office import actions

    actions.show_reviewers(window, session, name)


def show_letters(window: QWidget, session: Session) -> None:
    from tellmark.gui.office import actions

    actions.show_letters(window, session)


def show_mends(window: QWidget, session: Session) -> None:
    from tellmark.gui.office.mends import MendsDialog

    MendsDialog(window, session).open()


def show_board(window: QWidget, session: Session) -> None:
    from tellmark.gui.office.board import BoardDialog

    BoardDialog(window, session).open()


def mend_manuscript(
    window: QWidget, session: Session, manuscript: int | str, mark: int | None = None
) -> None:
    """For a manuscript's row: its submission's number or its id, and perhaps one copy's mark."""
    from tellmark.gui.office import actions

    actions.mend_manuscript(window, session, manuscript, mark)


ENTRIES = [
    MenuEntry("&Reviewers…", show_reviewers),
    MenuEntry("&Letters and notices…", show_letters),
    MenuEntry("&Imports and mends…", show_mends),
    MenuEntry("Report for the b&oard…", show_board),
]
