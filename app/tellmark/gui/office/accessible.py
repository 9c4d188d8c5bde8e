"""Asks whose unmarked copy of which manuscript to issue."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from tellmark.errors import TellmarkError
from tellmark.gui import dialogs
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import on_campaign
from tellmark.model.submissions import MAX_ROUND
from tellmark.steps.desk.accessible import UnmarkedIssue, issue_unmarked_copy
from tellmark.steps.mark.originals import OriginalNeeded


class AccessibleCopyDialog(QDialog):
    issued = Signal(str)

    def __init__(self, parent: QWidget, session: Session, reviewer: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unmarked accessible copy")
        self._session = session
        self._original: Path | None = None
        self.reviewer, self.manuscript = QLineEdit(reviewer), QLineEdit()
        self.manuscript.setPlaceholderText("Its id, as on the Manuscripts tab")
        self.round = QSpinBox(maximum=MAX_ROUND)
        self.round.setSpecialValueText("The latest")
        form = QFormLayout()
        form.addRow("&Reviewer:", self.reviewer)
        form.addRow("&Manuscript:", self.manuscript)
        form.addRow("R&ound:", self.round)
        self.problem = Label(tone="bad")
        self.find_original = button("Choose the authors' &PDF…", self._choose_original)
        self.find_original.hide()
        self.issue = button("&Save the copy…", self._issue, primary=True)
        self.issue.setDefault(True)
        about = Label(
            "A screen reader may speak the hidden line aloud. This copy is the authors' own file, "
            "with no line in it. Tellmark records who got it."
        )
        buttons = row(self.find_original, None, self.issue, button("Cancel", self.reject))
        self.setLayout(column(about, form, self.problem, None, buttons))
        for field in (self.reviewer, self.manuscript):
            field.textChanged.connect(self._edited)
        self.round.valueChanged.connect(self._edited)
        self._edited()
        (self.manuscript if reviewer else self.reviewer).setFocus()
        self.resize(520, 220)

    def _edited(self) -> None:
        self._original = None
        self.problem.clear()
        self.issue.setEnabled(bool(self.reviewer.text().strip() and self.manuscript.text().strip()))

    def _choose_original(self) -> None:
        self._original = dialogs.open_file(self, "The authors' own file", "PDF (*.pdf)")
        if self._original and self.issue.isEnabled():
            self._issue()

    def _issue(self) -> None:
        if folder := dialogs.choose_folder(self, "The folder for the unmarked copy"):
            self._session.work(
                "Saving the copy",
                on_campaign(
                    issue_unmarked_copy,
                    *(self.manuscript.text(), self.reviewer.text(), folder),
                    round_=self.round.value() or None,
                    original=self._original,
                ),
                done=self._done,
                failed=self._failed,
            )

    def _done(self, issued: UnmarkedIssue) -> None:
        self.issued.emit(issued.sentence)
        self.accept()

    def _failed(self, failure: TellmarkError) -> None:
        if isinstance(failure, OriginalNeeded):
            self.find_original.show()
        if isinstance(failure, TellmarkError):
            self.problem.setText(str(failure))
        else:
            self._session.failed.emit(failure)
