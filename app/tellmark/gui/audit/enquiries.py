""" "Is this ours?": files and sentences from anywhere."""

from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tellmark.errors import TellmarkError
from tellmark.gui import dialogs
from tellmark.gui.audit.verdicts import tone_of
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, button, column
from tellmark.gui.worker import on_campaign, to_window
from tellmark.steps.audit.answers import Audit
from tellmark.steps.audit.auditing import audit
from tellmark.steps.audit.sentences import audit_text

MANUSCRIPT_FILES = "PDFs, Word files and zip archives (*.pdf *.docx *.zip)"
_TYPING_MS = 250


class Enquiries(QWidget):
    answered = Signal(object)
    """The Audit to show, or None."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.answer: Audit | None = None
        self.table: Table[Audit] = Table(
            "Files asked about",
            [
                Column("File", lambda answer: answer.source and answer.source.name, 160),
                Column("Answer", lambda answer: answer.summary, 120, tone_of),
            ],
            ids=True,
        )
        self.sentence = QPlainTextEdit(tabChangesFocus=True)
        self.sentence.setAccessibleName("A suspicious sentence")
        self.sentence.setFixedHeight(self.fontMetrics().lineSpacing() * 7)
        self._typed = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self.setLayout(
            column(
                Label(
                    "Drop any PDF or Word file here, such as the file that a reviewer downloads."
                ),
                self.table,
                button("Choose files…", self.choose),
                Label("Or paste a suspicious sentence, or part of one:"),
                self.sentence,
            )
        )
        self.table.chosen.connect(self._tell)
        self.table.clicked.connect(lambda: self._tell(self.table.current))
        self.sentence.textChanged.connect(self._typed.start)
        self._typed.timeout.connect(self._ask_sentence)

    def choose(self) -> None:
        if paths := dialogs.open_files(self, "Is this ours?", MANUSCRIPT_FILES):
            self.ask(paths)

    def ask(self, paths: list[Path]) -> None:
        self._session.work(
            "Auditing", on_campaign(audit, paths, progress=to_window), done=self._list
        )

    def _list(self, answers: list[Audit]) -> None:
        again = {answer.source for answer in answers}
        self.table.set_rows(answers + [old for old in self.table.rows if old.source not in again])
        self.table.selectRow(0)

    def _ask_sentence(self) -> None:
        if text := self.sentence.toPlainText().strip():
            self._session.read(
                "sentence", on_campaign(audit_text, text), done=self._tell, failed=self._refused
            )
        else:
            self._tell(self.table.current)

    def _refused(self, failure: TellmarkError) -> None:
        if isinstance(failure, TellmarkError):
            self._tell(Audit(None, "unreadable", str(failure)))
        else:
            self._session.failed.emit(failure)

    def _tell(self, answer: Audit | None) -> None:
        self.answer = answer
        self.answered.emit(answer)
