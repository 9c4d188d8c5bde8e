"""A trial by hand: save a marked sample, take it to a chatbot, paste the answer."""

from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from tellmark.errors import TellmarkError
from tellmark.gui import dialogs
from tellmark.gui.rehearse.choices import carrier_options, picker, scheme_options
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import on_campaign, to_window
from tellmark.lab.rehearsal.by_hand import Handout, hand_in, hand_out
from tellmark.lab.rehearsal.experiments import BY_HAND, EXPERIMENTS
from tellmark.lab.rehearsal.plan import Plan
from tellmark.lab.rehearsal.trial import Trial


class HandDialog(QDialog):
    judged = Signal(object)

    def __init__(self, parent: QWidget, session: Session, waiting: list[Trial]) -> None:
        super().__init__(parent)
        self._session, settings = session, session.overview.settings
        self._folder: Path | None = None
        self._busy = False
        self.setWindowTitle("Rehearse by hand")
        self.chatbot = QLineEdit(str(QSettings().value("rehearse/chatbot", "")))
        self.chatbot.setPlaceholderText("Type its name first, such as ChatGPT")
        self.scheme = picker("Watermark", scheme_options(settings))
        self.carrier = picker("Where the instruction is", carrier_options(settings))
        self.kind = picker("Trial", {name: EXPERIMENTS[name].title for name in BY_HAND})
        self.save = button("Save a marked sample…", self._hand_out)
        self.sample = picker("The sample that is being answered", {})
        self._reveal = button("Show in folder", self._show_folder)
        self.request = Label(tone="info")
        self._copy = button(
            "Copy", lambda: QGuiApplication.clipboard().setText(self.request.text())
        )
        self.answer = QPlainTextEdit(tabChangesFocus=True)
        self.answer.setAccessibleName("The chatbot's answer")
        self.check = button("Check the answer", self._hand_in, primary=True)
        self.outcome = Label(bold=True)
        self._lay_out()
        for trial in waiting[::-1]:
            self._offer(f"{trial.file}, for {trial.model}", trial.id, trial.experiment)
        self.chatbot.textChanged.connect(self._update)
        self.answer.textChanged.connect(self._update)
        self.sample.currentIndexChanged.connect(self._update)
        self._update()

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("&Chatbot", self.chatbot)
        form.addRow("&Watermark", self.scheme)
        form.addRow("&Instruction", self.carrier)
        form.addRow("&Trial", self.kind)
        lines = (
            row(self.sample, self._reveal),
            row(self.request, self._copy),
            row(self.outcome, button("Close", self.reject), self.check),
        )
        for line in lines:
            line.setStretch(0, 1)
        layout = column(
            Label("1. Save a sample paper with a fresh mark", bold=True),
            form,
            row(None, self.save),
            Label("2. Upload it to a new chat, with this request", bold=True),
            *lines[:2],
            Label("3. Paste the whole answer here", bold=True),
            self.answer,
            lines[2],
        )
        self.setLayout(layout)
        self.resize(660, 560)

    def _offer(self, title: str, trial: int, experiment: str) -> None:
        self.sample.insertItem(0, title, f"{trial} {experiment}")
        self.sample.setCurrentIndex(0)

    @property
    def _waiting(self) -> tuple[int, str] | None:
        trial, _, experiment = (self.sample.currentData() or "").partition(" ")
        return (int(trial), experiment) if trial else None

    def _update(self) -> None:
        waiting = self._waiting
        self.request.setText(EXPERIMENTS[waiting[1]].request if waiting else "")
        for widget in (self.sample, self._copy, self.answer):
            widget.setEnabled(bool(waiting) and not self._busy)
        self._reveal.setEnabled(bool(waiting and self._folder))
        self.save.setEnabled(bool(self.chatbot.text().strip()) and not self._busy)
        self.check.setEnabled(self.answer.isEnabled() and bool(self.answer.toPlainText().strip()))

    def _set_busy(self, busy: bool) -> None:
        self._busy = busy
        self._update()

    def _failed(self, failure: TellmarkError) -> None:
        self._set_busy(False)
        self._session.failed.emit(failure)

    def _show_folder(self) -> None:
        if self._folder:
            dialogs.show_in_system(self._folder)

    def _hand_out(self) -> None:
        self._folder = self._folder or dialogs.choose_folder(self, "A folder for the samples")
        if not self._folder:
            return
        name, kind = self.chatbot.text().strip(), self.kind.currentData()
        QSettings().setValue("rehearse/chatbot", name)
        choices = (self.scheme.currentData(),), (self.carrier.currentData(),), (kind,)

        def saved(handouts: list[Handout]) -> None:
            self._offer(f"{handouts[0].file.name}, for {name}", handouts[0].trial, kind)
            self.outcome.clear()
            self._set_busy(False)

        def failed(failure: TellmarkError) -> None:
            self._folder = None
            self._failed(failure)

        self._set_busy(True)
        plan = Plan(None, (name,), *choices, trials=1)
        self._session.work(
            "Marking the sample",
            on_campaign(hand_out, plan, self._folder, progress=to_window),
            done=saved,
            failed=failed,
        )

    def _hand_in(self) -> None:
        def judged(trial: Trial) -> None:
            self.sample.removeItem(self.sample.currentIndex())
            self.answer.clear()
            self.outcome.setText(f"{trial.outcome}. Save another sample to try again.")
            self._set_busy(False)
            self.judged.emit(trial)

        if waiting := self._waiting:
            self._set_busy(True)
            text = self.answer.toPlainText()
            self._session.work(
                "Checking the answer",
                on_campaign(hand_in, waiting[0], text),
                done=judged,
                failed=self._failed,
            )
