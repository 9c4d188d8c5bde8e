"""What the Campaign menu's entries for the office do."""

from PySide6.QtWidgets import QWidget

from tellmark.gui.cases.letters import LettersDialog
from tellmark.gui.office.mend_manuscript import MendManuscriptDialog
from tellmark.gui.office.reviewers import ReviewersDialog
from tellmark.gui.session import Session
from tellmark.gui.worker import on_campaign
from tellmark.model.submissions import Submission
from tellmark.steps.cases.letters import read_wording
from tellmark.steps.mend.copies import copies_of


def show_reviewers(window: QWidget, session: Session, name: str) -> None:
    dialog = ReviewersDialog(window, session)
    dialog.search.setText(name)
    dialog.open()


def mend_manuscript(
    window: QWidget, session: Session, manuscript: int | str, mark: int | None
) -> None:
    def show(found: tuple[Submission, dict[int, str]]) -> None:
        dialog = MendManuscriptDialog(window, session, *found, mark)
        dialog.mended.connect(session.told)
        dialog.open()

    session.read("mend", on_campaign(copies_of, manuscript), done=show)


def show_letters(window: QWidget, session: Session) -> None:
    session.read(
        "letters",
        on_campaign(read_wording, session.person),
        done=lambda wording: LettersDialog(window, session, wording).open(),
    )
