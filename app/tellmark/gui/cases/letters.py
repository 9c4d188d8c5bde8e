"""The letters that fit some cases, and the dialog in which the office rewords its texts."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QDialog, QListWidget, QPlainTextEdit, QWidget

from tellmark.files import safe_name
from tellmark.gui import dialogs
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import job, on_campaign
from tellmark.reports.records import save_text
from tellmark.steps.cases.letters import LETTERS, Wording, fill, save_templates


class _TextDialog(QDialog):
    """A text to edit, and then to copy or save."""

    def __init__(self, parent: QWidget, session: Session, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._session = session
        self.file_name = ""
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setAccessibleName("The text")
        self.status = Label(tone="good")
        self.copy = button("&Copy", self._copy)
        self.save = button("Save as a &file…", self._save)

    def finished_text(self) -> str:
        return self.editor.toPlainText()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.finished_text())
        self.status.setText("Copied. Paste it into your mail or your submission system.")

    def _save(self) -> None:
        if path := dialogs.save_file(self, "Save the text", self.file_name, "Text (*.txt)"):
            self._session.work(
                "Saving",
                job(save_text, path, self.finished_text()),
                done=lambda _: self.status.setText(f"Saved {path.name}."),
            )


class LetterDialog(_TextDialog):
    def __init__(
        self, parent: QWidget, session: Session, letters: dict[str, str], file_name: str
    ) -> None:
        super().__init__(parent, session, "Write a letter")
        self.file_name, self._letters = file_name, letters
        self.which = QComboBox()
        self.which.setAccessibleName("Which letter")
        for name in letters:
            self.which.addItem(LETTERS[name].title, name)
        self.which.currentIndexChanged.connect(self._show)
        self.editor.textChanged.connect(self._edited)
        self._show()
        hint = Label(
            "Tellmark sends nothing. Changes here apply to this letter only; to reword all "
            "letters, use Campaign > Letters and notices.",
            tone="quiet",
        )
        buttons = row(self.copy, self.save, None, button("Close", self.reject))
        self.setLayout(column(self.which, self.editor, hint, self.status, buttons))
        self.resize(720, 620)

    def _show(self) -> None:
        self.editor.setPlainText(self._letters[self.which.currentData()])

    def _edited(self) -> None:
        self._letters[self.which.currentData()] = self.editor.toPlainText()
        self.status.clear()


class LettersDialog(_TextDialog):
    def __init__(self, parent: QWidget, session: Session, wording: Wording) -> None:
        super().__init__(parent, session, "Letters and notices")
        self._wording, self._texts = wording, dict(wording.templates)
        self.names = QListWidget()
        self.names.setAccessibleName("Letters and notices")
        self.names.addItems([letter.title for letter in LETTERS.values()])
        self.names.setFixedWidth(self.names.sizeHintForColumn(0) + 24)
        self._fields = Label(tone="quiet")
        self.restore = button("&Restore the default", self._restore)
        self.keep = button("&Keep changes", self._keep, primary=True)
        buttons = row(
            self.copy, self.save, self.restore, None, self.keep, button("Close", self.reject)
        )
        self.setLayout(
            column(row(self.names, column(self.editor, self._fields)), self.status, buttons)
        )
        self.editor.textChanged.connect(self._edited)
        self.names.currentRowChanged.connect(self._show)
        self.names.setCurrentRow(0)
        self.resize(940, 620)

    @property
    def _name(self) -> str:
        return list(LETTERS)[self.names.currentRow()]

    @property
    def _changed(self) -> dict[str, str]:
        return {k: text for k, text in self._texts.items() if text != self._wording.templates[k]}

    def finished_text(self) -> str:
        values = {} if LETTERS[self._name].needs_case else self._wording.values
        return fill(self.editor.toPlainText(), values)

    def _show(self) -> None:
        letter = LETTERS[self._name]
        when = "you write a letter from Cases" if letter.needs_case else "you copy or save it"
        self._fields.setText(f"Filled in when {when}: {letter.field_list}")
        self.file_name = f"{safe_name(letter.title)}.txt"
        self.editor.setPlainText(self._texts[self._name])

    def _edited(self) -> None:
        self._texts[self._name] = self.editor.toPlainText()
        self.keep.setEnabled(bool(self._changed))
        self.status.clear()

    def _restore(self) -> None:
        self.editor.selectAll()  # unlike setPlainText, this can be undone
        self.editor.insertPlainText(LETTERS[self._name].default)

    def _keep(self) -> None:
        changed = self._changed
        self._session.work(
            "Saving", on_campaign(save_templates, changed), done=lambda _: self._kept(changed)
        )

    def _kept(self, changed: dict[str, str]) -> None:
        self._wording.templates.update(changed)
        self._edited()
        self.status.setText("Kept in the campaign.")

    def reject(self) -> None:
        question = "Your changes to the texts are not kept yet. Close anyway?"
        if not self._changed or dialogs.confirm(self, question, "Discard changes"):
            super().reject()
