"""Where a person records a decision or a note, and reads the history."""

from functools import partial

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QFormLayout, QGridLayout, QPlainTextEdit, QWidget

from tellmark.errors import TellmarkError
from tellmark.gui import dialogs
from tellmark.gui.date_field import DateField
from tellmark.gui.person import PersonEdit
from tellmark.gui.session import Session
from tellmark.gui.theme import Tone
from tellmark.gui.widgets import Label, TextView, button, column
from tellmark.gui.worker import Job, on_campaign
from tellmark.model.cases import DECISIONS, Action, Case, CaseState, Event, usual_reply_date
from tellmark.steps.cases import decisions as cases
from tellmark.steps.cases.dossier import Dossier
from tellmark.text import counted

STATE_TONES: dict[str, Tone] = {
    CaseState.CONFIRMED: "bad",
    CaseState.DISMISSED: "good",
    CaseState.WAITING: "info",
    CaseState.APPEALED: "warn",
}
_DECISIONS = {
    Action.WAITING: ("&Await a reply", "You have written to the reviewer."),
    Action.DISMISSED: ("Dis&miss", "There is an innocent explanation. The review still counts."),
    Action.CONFIRMED: (
        "C&onfirm",
        "A model was used against your policy. The review no longer counts.",
    ),
    Action.APPEALED: (
        "Appea&l",
        "The reviewer contests a confirmed case. It is open again until you confirm or dismiss it.",
    ),
}


def _entry(event: Event, case: str) -> str:
    who = ", ".join(filter(None, (event.person, event.at)))
    return f"{case}{event.title}\n{who}\n{event.note}".strip()


def _last_standing(dossier: Dossier) -> Event | None:
    return next((event for event in reversed(dossier.history) if event.stands), None)


def _question(dossiers: list[Dossier]) -> str:
    manuscripts = ", ".join(each.case.result.manuscript for each in dossiers)
    return (
        f"Record that {dossiers[0].case.reviewer or 'the reviewer'} used a language model against "
        f"your policy in reviewing {manuscripts}?\n\nThere is no note, and no record that the "
        "reviewer was asked. A watermark can have an innocent explanation."
    )


class DecisionPanel(QWidget):
    """For one case, or for several at once."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._dossiers: list[Dossier] = []
        self._numbers: tuple[int, ...] = ()
        self._drafts: dict[tuple[int, ...], str] = {}
        self._saving = False
        self.state = Label(scale=1.25, bold=True, wrap=False)
        self.history = TextView("History, latest first")
        self.history.setPlaceholderText(
            "No history yet. Read the review, and ask the reviewer before you confirm anything."
        )
        self.note = QPlainTextEdit(tabChangesFocus=True)
        self.note.setAccessibleName("Note")
        self.note.setPlaceholderText("A note, alone or with a decision. The evidence PDF shows it.")
        self.note.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.person = PersonEdit(session)
        self.due = DateField("Reply by", usual_reply_date())
        self.due.setMinimumDate(QDate.currentDate())
        self.due.setToolTip("The date that a letter asks for, and that “Await a reply” records.")
        fields = QFormLayout()
        fields.addRow("&Your name:", self.person)
        fields.addRow("Reply &by:", self.due)
        self.decide = {
            state: button(text, partial(self._decide, state), tip=tip)
            for state, (text, tip) in _DECISIONS.items()
        }
        self.add_note = button("Add &note", self._add_note)
        self.undo = button("&Undo", self._undo, tip="Take back the latest decision or note.")
        buttons = QGridLayout()
        for place, each in enumerate((*self.decide.values(), self.add_note, self.undo)):
            buttons.addWidget(each, *divmod(place, 3))
        layout = column(self.state, self.history, self.note, fields, buttons)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.note.textChanged.connect(self._enable)
        self._enable()

    def expect(self, numbers: tuple[int, ...]) -> None:
        """Other cases were chosen. Nothing can be recorded until their evidence is on show."""
        if numbers != self._numbers:
            self._drafts[self._numbers] = self.note.toPlainText()
            self._numbers, self._dossiers = numbers, []
            self.note.setPlainText(self._drafts.pop(numbers, ""))
            self.state.clear()
            self.history.clear()

    def show_dossiers(self, dossiers: list[Dossier]) -> None:
        chosen = [each.case for each in dossiers]
        if not self._dossiers:
            dates = (c.decision.due_on for c in chosen if c.decision and not c.is_overdue)
            self.due.day = max(filter(None, dates), default=usual_reply_date())
        self._dossiers, several = dossiers, len(chosen) > 1
        states = {case.state for case in chosen}
        which = counted(len(chosen), "case") if several else f"Case {chosen[0].result.id}"
        self.state.setText(f"{which}: {chosen[0].state.label}" if len(states) == 1 else which)
        self.state.set_tone(STATE_TONES.get(chosen[0].state) if len(states) == 1 else None)
        entries = sorted(
            (event.at, event.id, _entry(event, f"Case {each.case.result.id}: " * several))
            for each in dossiers
            for event in each.history
        )
        self.history.show_text("\n\n".join(text for *_, text in reversed(entries)))
        self._enable()

    def clear_authors(self) -> None:
        self._record(on_campaign(cases.clear_authors, self._numbers, self.person.text()))

    def _enable(self) -> None:
        chosen = [each.case for each in self._dossiers]
        allowed = {
            Action.CONFIRMED: cases.are_of_one_reviewer(chosen)
            and not any(c.lapsed for c in chosen),
            Action.APPEALED: all(case.can_be_appealed for case in chosen),
        }
        for action, each in self.decide.items():
            each.setEnabled(bool(chosen) and allowed.get(action, True))
        self.add_note.setEnabled(bool(chosen and self.note.toPlainText().strip()))
        latest = {event and event.action for event in map(_last_standing, self._dossiers)}
        self.undo.setEnabled(len(latest) == 1 and None not in latest)
        self.note.setEnabled(bool(self._numbers))

    def _decide(self, action: Action) -> None:
        note, state = self.note.toPlainText(), DECISIONS[action]
        due_on = None if state.is_settled else self.due.day
        standing = (each.case.decision for each in self._dossiers)
        same = all(made and (made.state, made.due_on) == (state, due_on) for made in standing)
        if not self._dossiers or (same and not note.strip()):
            return
        unheard = [each for each in self._dossiers if _last_standing(each) is None]
        hasty = action is Action.CONFIRMED and not note.strip() and unheard
        if not hasty or dialogs.confirm(self, _question(unheard), "Confirm"):
            person = self.person.text()
            self._record(
                on_campaign(cases.decide_all, self._numbers, action, person, note, due_on), note
            )

    def _add_note(self) -> None:
        note = self.note.toPlainText()
        self._record(on_campaign(cases.note_all, self._numbers, self.person.text(), note), note)

    def _undo(self) -> None:
        latest = {each.case.result.id: _last_standing(each) for each in self._dossiers}
        shown = {number: event.id for number, event in latest.items() if event}
        self._record(on_campaign(cases.undo_all, shown, self.person.text()))

    def _record(self, change: Job[list[Case]], note: str | None = None) -> None:
        numbers = self._numbers

        def saved(_: object) -> None:
            self._saving = False
            if numbers != self._numbers and self._drafts.get(numbers) == note:
                self._drafts.pop(numbers, None)
            elif numbers == self._numbers and self.note.toPlainText() == note:
                self.note.clear()

        def failed(failure: TellmarkError) -> None:
            self._saving = False
            self._session.failed.emit(failure)

        if self._saving:  # a double click
            return
        self._saving = True
        self._session.work("Recording", change, done=saved, failed=failed)
