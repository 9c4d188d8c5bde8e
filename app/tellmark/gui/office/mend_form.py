"""A dialog that offers several mends of one thing, and makes the one that is chosen."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QListWidget, QStackedWidget, QWidget

from tellmark.errors import TellmarkError
from tellmark.faults import Fault
from tellmark.gui.person import PersonEdit
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, column, panel, row
from tellmark.gui.worker import Job
from tellmark.steps.mend.recording import Mended

MakeJob = Callable[[str], Job[Mended]]
"""It is given the name of the person who mends."""


class MendForm(QDialog):
    mended = Signal(str)

    def __init__(self, parent: QWidget, session: Session, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._session = session
        self._offers: list[tuple[str, MakeJob]] = []
        self.mistakes, self._pages = QListWidget(), QStackedWidget()
        self.mistakes.setAccessibleName("What went wrong")
        self.mistakes.setFixedWidth(250)
        self.mistakes.setSpacing(3)
        self.mistakes.currentRowChanged.connect(self._show)
        self.problem = Label(tone="bad")
        self.problem.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.person = PersonEdit(session)
        caption = Label("&Your name, for the record:", wrap=False)
        caption.setBuddy(self.person)
        self.go = button("", self._mend, primary=True)
        self.go.setMinimumWidth(120)
        self.setLayout(
            column(
                Label(title, scale=1.25, bold=True),
                row(self.mistakes, self._pages),
                self.problem,
                row(caption, self.person, None, self.go, button("Cancel", self.reject)),
            )
        )
        self.resize(800, 440)

    def offer(
        self, mistake: str, effect: str, fields: dict[str, QWidget], action: str, job: MakeJob
    ) -> None:
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(Label(effect))
        for caption, field in fields.items():
            form.addRow(caption, field)
            if caption:
                field.setAccessibleName(caption.rstrip(":"))
        self._pages.addWidget(panel(form))
        self._offers.append((action, job))
        self.mistakes.addItem(mistake)
        self.mistakes.setCurrentRow(0)

    def _show(self, number: int) -> None:
        self._pages.setCurrentIndex(number)
        self.go.setText(self._offers[number][0])
        self.problem.clear()

    def _mend(self) -> None:
        _, job = self._offers[self.mistakes.currentRow()]
        self.go.setEnabled(False)
        self._session.work("Mending", job(self.person.text()), done=self._done, failed=self._failed)

    def _done(self, mended: Mended) -> None:
        self.mended.emit(mended.message)
        self.accept()

    def _failed(self, failure: TellmarkError) -> None:
        self.go.setEnabled(True)
        if isinstance(failure, Fault):
            self._session.failed.emit(failure)
        else:
            self.problem.setText(str(failure))
