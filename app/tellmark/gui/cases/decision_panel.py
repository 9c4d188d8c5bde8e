"""Where a person records a decision or a note, and reads the history."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QWidget

from tellmark.errors import TellmarkError
from tellmark.gui import dialogs
from tellmark.gui.person import PersonEdit
from tellmark.gui.session import Session
from tellmark.gui.theme import Tone
from tellmark.gui.widgets import Label, TextView, button, column, row
from tellmark.gui.worker import Job, on_campaign
from tellmark.model.cases import DECISIONS, Action, Case, CaseState, Event
from tellmark.steps.cases import decisions as cases
from tellmark.steps.cases.dossier import Dossier

STATE_TONES: dict[str, Tone] = {
    CaseState.CONFIRMED: "bad",
    CaseState.DISMISSED: "good",
    CaseState.WAITING: "info",
}
_DECISIONS = {
    Action.WAITING: ("&Await a reply", "You have written to the reviewer."),
    Action.DISMISSED: ("Dis&miss", "There is an innocent explanation. The review still counts."),
    Action.CONFIRMED: (
        "C&onfirm",
        "A model was used against your policy. The review no longer counts.",
    ),
}


def _entry(event: Event) -> str:
    return f"{event.title}\n{event.person}, {event.at}\n{event.note}".strip()


def _question(dossier: Dossier) -> str:
    result = dossier.case.result
    return (
        f"Record that {result.reviewer or 'the reviewer'} used a language model against your "
        f"policy in the review of {result.manuscript}?\n\nThis case has no note, and no record "
        "that the reviewer was asked. A watermark can have an innocent explanation."
    )


class DecisionPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._dossier: Dossier | None = None
        self._number: int | None = None
        self._drafts: dict[int | None, str] = {}
        self._saving = False
        self.state = Label(scale=1.25, bold=True)
        self.history = TextView("History, latest first")
        self.history.setPlaceholderText(
            "No history yet. Read the review, and ask the reviewer before you confirm anything."
        )
        self.note = QPlainTextEdit(tabChangesFocus=True)
        self.note.setAccessibleName("Note")
        self.note.setPlaceholderText("A note, alone or with a decision. The evidence PDF shows it.")
        self.note.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.person = PersonEdit(session)
        caption = Label("&Your name:", wrap=False)
        caption.setBuddy(self.person)
        self.decide = {
            state: button(text, partial(self._decide, state), tip=tip)
            for state, (text, tip) in _DECISIONS.items()
        }
        self.add_note = button("Add &note", self._add_note)
        self.undo = button("&Undo", self._undo, tip="Take back the latest decision or note.")
        buttons = QGridLayout()
        for place, each in enumerate((*self.decide.values(), self.add_note, self.undo)):
            buttons.addWidget(each, *divmod(place, 3))
        layout = column(self.state, self.history, self.note, row(caption, self.person), buttons)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.note.textChanged.connect(self._enable)
        self._enable()

    def expect(self, number: int | None) -> None:
        """Another case was chosen. Nothing can be recorded until its evidence is on show."""
        if number != self._number:
            self._drafts[self._number] = self.note.toPlainText()
            self._number, self._dossier = number, None
            self.note.setPlainText(self._drafts.pop(number, ""))
            self.state.clear()
            self.history.clear()

    def show_dossier(self, dossier: Dossier) -> None:
        self._dossier, case = dossier, dossier.case
        self.state.setText(f"Case {case.result.id}: {case.state.label}")
        self.state.set_tone(STATE_TONES.get(case.state))
        self.history.show_text("\n\n".join(map(_entry, reversed(dossier.history))))
        self._enable()

    def _last_standing(self) -> int | None:
        history = self._dossier.history if self._dossier else ()
        return max((event.id for event in history if event.stands), default=None)

    def _enable(self) -> None:
        case = self._dossier.case if self._dossier else None
        for state, each in self.decide.items():
            each.setEnabled(case is not None and not (state == Action.CONFIRMED and case.lapsed))
        self.add_note.setEnabled(case is not None and bool(self.note.toPlainText().strip()))
        self.undo.setEnabled(self._last_standing() is not None)
        self.note.setEnabled(self._number is not None)

    def _decide(self, state: Action) -> None:
        note = self.note.toPlainText()
        if not self._dossier or not (
            note.strip() or DECISIONS[state] is not self._dossier.case.state
        ):
            return
        hasty = state == Action.CONFIRMED and not note.strip() and self._last_standing() is None
        if not hasty or dialogs.confirm(self, _question(self._dossier), "Confirm"):
            self._record(
                on_campaign(cases.decide, self._case, state, self.person.text(), note), note
            )

    def _add_note(self) -> None:
        note = self.note.toPlainText()
        self._record(on_campaign(cases.add_note, self._case, self.person.text(), note), note)

    def _undo(self) -> None:
        self._record(on_campaign(cases.undo, self._case, self.person.text(), self._last_standing()))

    @property
    def _case(self) -> int:
        assert self._number is not None
        return self._number

    def _record(self, change: Job[Case], note: str | None = None) -> None:
        number = self._number

        def saved(_: object) -> None:
            self._saving = False
            if number != self._number and self._drafts.get(number) == note:
                self._drafts.pop(number, None)
            elif number == self._number and self.note.toPlainText() == note:
                self.note.clear()

        def failed(failure: TellmarkError) -> None:
            self._saving = False
            self._session.failed.emit(failure)

        if self._saving:  # a double click
            return
        self._saving = True
        self._session.work(
            "Recording",
            change,
            done=saved,
            failed=failed,
        )
