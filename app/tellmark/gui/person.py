"""The field for the name that confirmations and decisions are recorded under."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit

from tellmark.gui.session import Session
from tellmark.steps.cases.decisions import MAX_PERSON


class PersonEdit(QLineEdit):
    def __init__(self, session: Session) -> None:
        super().__init__(session.person, maxLength=MAX_PERSON)
        self._session = session
        self.setAccessibleName("Your name, for the record")
        self.textChanged.connect(self._keep)

    def _keep(self, typed: str) -> None:
        if name := typed.strip():
            self._session.person = name

    def showEvent(self, event: QShowEvent) -> None:
        self.setText(self._session.person)  # it may have been changed on another tab
        super().showEvent(event)
