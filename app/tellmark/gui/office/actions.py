"""What the Campaign menu's entries for the office do."""

from PySide6.QtWidgets import QWidget

from tellmark.gui.cases.letters import LettersDialog
from tellmark.gui.office.reviewers import ReviewersDialog
from tellmark.gui.session import Session
from tellmark.gui.worker import on_campaign
from tellmark.steps.cases.letters import read_wording


def show_reviewers(window: QWidget, session: Session) -> None:
    ReviewersDialog(window, session).open()


def show_letters(window: QWidget, session: Session) -> None:
    session.read(
        "letters",
        on_campaign(read_wording, session.person),
        done=lambda wording: LettersDialog(window, session, wording).open(),
    )
