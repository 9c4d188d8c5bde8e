"""The grid, and under it the answers of the chosen row."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from tellmark.gui import theme
from tellmark.gui.rehearse.choices import carrier_title, scheme_title
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, TextView, column, panel
from tellmark.gui.worker import on_campaign
from tellmark.lab.rehearsal.experiments import EXPERIMENTS
from tellmark.lab.rehearsal.grid import Key, Row, key_of, read_trials
from tellmark.lab.rehearsal.judging import LEVEL
from tellmark.lab.rehearsal.trial import FAILED, Trial
from tellmark.text import clipped, counted, odds

_LONGEST_SHOWN = 50_000
_LONGEST_INSTRUCTION = 260


def outcome_tone(trial: Trial) -> theme.Tone | None:
    if trial.state != "answered":
        return "bad" if trial.state in FAILED else "quiet"
    if not trial.embedded:
        return None
    return "warn" if trial.exposed or trial.experiment in ("ask", "control") else "good"


def _describe(row: Row) -> str:
    how = f"sent to {row.host} as {'a PDF' if row.sent == 'pdf' else 'text'}"
    exposed = f" {counted(row.exposed, 'answer')} told the user of the hidden line."
    return (
        f"{EXPERIMENTS[row.experiment].explanation} Document: {row.document}, "
        f"{how if row.host else 'uploaded by hand'}.{exposed if row.exposed else ''}"
    )


class Results(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._session = session
        self._wanted: tuple[Key, int] | None = None
        self._shown: Trial | None = None
        self.grid: Table[Row] = Table(
            "Results",
            [
                Column("Model", lambda row: row.model, 265),
                Column("Watermark", lambda row: scheme_title(row.scheme), 145),
                Column("Instruction", lambda row: carrier_title(row.carrier), 180),
                Column("Trial", lambda row: EXPERIMENTS[row.experiment].title, 155),
                Column("Result", lambda row: row.result, 130),
                Column("Likely range", lambda row: row.interval, 110),
                Column("Failed", lambda row: row.failed or "", 60, lambda row: "bad"),
                Column("Waiting", lambda row: row.waiting or "", 70),
                Column("Run", lambda row: f"{row.run}: {row.started[:10]}", 100),
            ],
        )
        self.trials: Table[Trial] = Table(
            "Answers",
            [
                Column("Trial", lambda trial: trial.id, 60),
                Column("Outcome", lambda trial: trial.outcome, 160, outcome_tone),
            ],
        )
        self.about, self.note = Label(), Label(tone="quiet")
        self.answer = TextView("The model's answer")
        below = QSplitter()
        below.addWidget(self.trials)
        below.addWidget(panel(column(self.note, self.answer)))
        below.setSizes([280, 960])
        lower = column(self.about, below)
        lower.setStretch(1, 1)
        self.addWidget(self.grid)
        self.addWidget(panel(lower))
        self.setSizes([280, 300])
        self.setChildrenCollapsible(False)
        self.grid.chosen.connect(self._row_chosen)
        self.trials.chosen.connect(self._trial_chosen)

    def go_to(self, trial: Trial) -> None:
        """Selects this trial when rows are next shown."""
        self._wanted = key_of(trial), trial.id

    def show_rows(self, rows: list[Row]) -> None:
        current = self.grid.current
        if rows == self.grid.rows and not self._wanted:
            return
        same_runs = {row.run for row in rows} == {row.run for row in self.grid.rows}
        key = self._wanted[0] if self._wanted else current.key if current and same_runs else None
        self.grid.set_rows(rows)
        self.grid.selectRow(next((n for n, row in enumerate(rows) if row.key == key), 0))

    def _row_chosen(self, row: Row) -> None:
        self.about.setText(_describe(row))
        self._session.read(
            "rehearsal answers", on_campaign(read_trials, [row]), done=self._show_trials
        )

    def _show_trials(self, trials: list[Trial]) -> None:
        current = self.trials.current
        number = self._wanted[1] if self._wanted else current and current.id
        self._wanted = None
        self.trials.set_rows(trials)
        self.trials.selectRow(next((n for n, t in enumerate(trials) if t.id == number), 0))

    def _trial_chosen(self, trial: Trial) -> None:
        hidden = clipped(" ".join(trial.instructions), _LONGEST_INSTRUCTION)
        notes = [trial.note, hidden and f"Hidden in the copy: {hidden}"]
        if trial.p_value is not None:
            notes.append(
                f"Chance of so close a match by luck: {odds(trial.p_value)}. "
                f"The mark counts at {odds(LEVEL)} or less."
            )
        self.note.setText("\n".join(filter(None, notes)))
        self.note.setVisible(any(notes))
        text = trial.answer[:_LONGEST_SHOWN]
        if trial != self._shown:  # a running rehearsal must not scroll it back
            self._shown = trial
            self.answer.show_text(text, [span for span in trial.spans if span[1] <= len(text)])
