"""One submission's files with their roles, and what a changed file is: revision or correction."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QRadioButton,
    QScrollArea,
    QWidget,
)

from tellmark.gui.widgets import Label, column, panel
from tellmark.model.submissions import GIVEN_ROLES, Enclosure, Role
from tellmark.steps.mark.manuscripts import Manuscript


class SubmissionDialog(QDialog):
    def __init__(self, parent: QWidget, manuscript: Manuscript, taken_round: int | None) -> None:
        """`taken_round` is its round, if another file was marked in that."""
        super().__init__(parent)
        self.setWindowTitle(f"Manuscript {manuscript.id}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._manuscript, self._taken_round = manuscript, taken_round
        self._files = [Enclosure(manuscript.file, Role.MAIN), *manuscript.others]
        self.roles = [self._choice(each) for each in self._files]
        form = QFormLayout()
        for each, choice in zip(self._files, self.roles, strict=True):
            form.addRow(choice, Label(each.file.name))
        files = QScrollArea(widgetResizable=True)
        files.setFrameShape(QFrame.Shape.NoFrame)
        files.setWidget(panel(form))
        self.revision = QRadioButton(
            f"A revision: start round {(taken_round or 0) + 1}, with new marks"
        )
        self.correction = QRadioButton("A corrected file: keep the round and its marks")
        self.correction.setChecked(manuscript.replaces)
        question = column(
            Label("Another file was marked under this id. What is this one?", bold=True),
            self.revision,
            self.correction,
            Label("If it is another paper, cancel and give it another id.", tone="quiet"),
        )
        self._advice = Label("Make exactly one file the main text.", tone="bad")
        self._buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        asked = panel(question)
        explanation = (
            "The main text is marked. Figures and supplements go out with it; the rest stays here."
        )
        self.setLayout(
            column(
                asked,
                Label("Files", bold=True),
                Label(explanation, tone="quiet"),
                files,
                self._advice,
                self._buttons,
            )
        )
        asked.setVisible(taken_round is not None)
        self.resize(560, 260 + 34 * min(len(self._files), 9))
        self._check()

    def _choice(self, file: Enclosure) -> QComboBox:
        choice = QComboBox()
        choice.setAccessibleName(f"Role of {file.file.name}")
        choice.addItems([role.label.capitalize() for role in GIVEN_ROLES])
        choice.setCurrentIndex(GIVEN_ROLES.index(file.role))
        choice.currentIndexChanged.connect(self._check)
        return choice

    def _chosen(self) -> list[Enclosure]:
        pairs = zip(self._files, self.roles, strict=True)
        return [replace(each, role=GIVEN_ROLES[choice.currentIndex()]) for each, choice in pairs]

    def _check(self) -> None:
        sound = sum(each.role is Role.MAIN for each in self._chosen()) == 1
        self._advice.setVisible(not sound)
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(sound)

    @property
    def manuscript(self) -> Manuscript:
        changed = self._manuscript.with_files(self._chosen())
        if self._taken_round and self.revision.isChecked():
            return replace(changed, round=self._taken_round + 1, replaces=False)
        return replace(changed, replaces=self.correction.isChecked())
