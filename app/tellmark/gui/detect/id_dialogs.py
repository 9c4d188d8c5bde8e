"""Dialogs that name one manuscript and reviewer: a pasted review, and an unmatched one."""

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import (
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from tellmark.errors import TellmarkError
from tellmark.gui import icons
from tellmark.gui.detect.naming import named
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, column
from tellmark.gui.worker import on_campaign
from tellmark.model.submissions import MAX_ROUND
from tellmark.steps.detect.corrections import id_choices


class RoundBox(QSpinBox):
    def __init__(self, unset: str) -> None:
        super().__init__(maximum=MAX_ROUND)
        self.setSpecialValueText(unset)
        self.setAccessibleName("Round")

    @property
    def chosen(self) -> int | None:
        return self.value() or None


class _IdEdit(QLineEdit):
    """Offers the campaign's ids. They come from a search, since there may be 100,000."""

    def __init__(self, name: str) -> None:
        super().__init__(placeholderText="Type it, or choose from the list")
        self.setAccessibleName(name)
        self.choices = QStringListModel(self)
        self._offer = QCompleter(self.choices, self)
        self._offer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._offer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(self._offer)
        action = self.addAction(
            icons.named("down", "quiet"), QLineEdit.ActionPosition.TrailingPosition
        )
        action.setText("Show the list")
        action.setShortcut("Down")
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(self._show_list)

    def _show_list(self) -> None:
        self.setFocus()
        self._offer.setCompletionPrefix("")
        self._offer.complete()

    def offer(self, choices: list[str]) -> None:
        if choices != self.choices.stringList():
            self.choices.setStringList(choices)
            if self.hasFocus() and self.isModified() and self.text() not in choices:
                self._offer.complete()


class IdDialog(QDialog):
    """Stays open until its work has succeeded, so that a mistyped id loses nothing."""

    submitted = Signal()

    def __init__(
        self, parent: QWidget, session: Session, title: str, text: str, action: str
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(560)
        self._session = session
        self.manuscript, self.reviewer = _IdEdit("Manuscript"), _IdEdit("Reviewer")
        self.round = RoundBox("The only one")
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.addRow("&Manuscript", self.manuscript)
        self.form.addRow("&Reviewer", self.reviewer)
        self.form.addRow("R&ound", self.round)
        self.problem = Label(tone="bad")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._submit)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(Label(text), self.form, self.problem, buttons))
        self.go.setDefault(True)  # it holds only once the button is inside the dialog
        self.manuscript.textChanged.connect(self._look_up)
        self._look_up()

    @property
    def ids(self) -> tuple[str, str, int | None]:
        return self.manuscript.text(), self.reviewer.text(), self.round.chosen

    def fill(self, manuscript: str, reviewer: str, round_: int | None) -> None:
        self.manuscript.setText(manuscript)
        self.reviewer.setText(reviewer)
        self.round.setValue(round_ or 0)

    def refuse(self, failure: TellmarkError | None) -> None:
        """None: the user thought better of it."""
        self.go.setEnabled(True)
        if isinstance(failure, TellmarkError):
            self.problem.setText(str(failure))
        elif failure:
            self._session.failed.emit(failure)

    def _submit(self) -> None:
        self.go.setEnabled(False)
        self.problem.clear()
        self.submitted.emit()

    def _look_up(self) -> None:
        def offer(choices: tuple[list[str], list[str]]) -> None:
            self.manuscript.offer(choices[0])
            self.reviewer.offer(choices[1])

        self._session.read(
            "detect ids", on_campaign(id_choices, self.manuscript.text()), done=offer
        )


class PasteDialog(IdDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        text = (
            "Say whose review it is and paste its whole text. It is recorded and tested at once, "
            "along with any review that you imported and have not tested."
        )
        super().__init__(parent, session, "Paste one review", text, "Test this review")
        self.text = named(QPlainTextEdit(tabChangesFocus=True), "The review")
        self.form.addRow("&Text", self.text)
        self.setTabOrder(self.round, self.text)
        self.resize(640, 460)

    def fill(self, manuscript: str, reviewer: str, round_: int | None) -> None:
        super().fill(manuscript, reviewer, round_)
        (self.text if reviewer else self.reviewer).setFocus()

    @property
    def pasted(self) -> str:
        return self.text.toPlainText()
