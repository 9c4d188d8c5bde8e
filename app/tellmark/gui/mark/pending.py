"""The manuscripts waiting to be marked, with their ids, rounds and reviewers to correct."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QAbstractItemView

from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.inputs.tables import SHEET_SUFFIXES
from tellmark.inputs.values import AssignmentRow
from tellmark.sources import Source
from tellmark.steps.mark.manuscripts import (
    Assigned,
    Intake,
    Manuscript,
    by_manuscript,
    with_assigned,
)
from tellmark.text import clean_id, counted, id_key

REVIEWERS_COLUMN = 3


class PendingTable(Table[Manuscript]):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._assigned: Assigned | None = None
        self._rounds: dict[str, int] = {}
        self._failures: dict[str, str] = {}
        super().__init__(
            "Manuscripts to mark",
            [
                Column("File", lambda each: each.file.relative, 200),
                Column("Manuscript id", lambda each: each.id, 150, edit=self._set_id),
                Column("Round", self._round, 56, edit=self._set_round),
                Column(
                    "Reviewers",
                    lambda each: "; ".join(each.reviewers),
                    220,
                    edit=self._set_reviewers,
                    hint="Double-click to name them",
                ),
                Column(
                    "What will happen",
                    self._outlook,
                    tone=lambda each: "bad" if self._problem(each) else "quiet",
                ),
            ],
        )
        self.setEditTriggers(
            QAbstractItemView.EditTrigger.AllEditTriggers
            & ~QAbstractItemView.EditTrigger.CurrentChanged
        )
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)

    def take(self, intake: Intake) -> None:
        self._rounds = intake.rounds
        refused = [
            Manuscript(Source(path), path.stem, problem=why) for path, why in intake.failures
        ]
        added = [*map(self._with_reviewers, intake.manuscripts), *refused]
        again = {each.source for each in added}
        self._failures = {
            source: why for source, why in self._failures.items() if source not in again
        }
        self.set_rows([each for each in self.rows if each.source not in again] + added)

    def assign(self, assignments: list[AssignmentRow]) -> None:
        self._assigned = by_manuscript(assignments)
        self.set_rows([self._with_reviewers(each) for each in self.rows])

    def keep_failed(self, sent: list[Manuscript], problems: dict[str, str]) -> None:
        self._failures = problems
        done = {each.source for each in sent} - problems.keys()
        self.set_rows([each for each in self.rows if each.source not in done])
        if not self.rows:
            self._assigned = None  # next week's manuscripts are not on this sheet

    @property
    def trouble(self) -> str:
        """In full, why the chosen manuscript cannot be marked, or else the first that cannot."""
        chosen = [self.current] if self.current else []
        return next(filter(None, map(self._problem, chosen + self.rows)), "")

    def remove_selected(self) -> None:
        chosen = {index.row() for index in self.selectionModel().selectedRows()}
        self.set_rows([each for number, each in enumerate(self.rows) if number not in chosen])

    def _with_reviewers(self, each: Manuscript) -> Manuscript:
        return each if self._assigned is None else with_assigned(each, self._assigned)

    def _round(self, each: Manuscript) -> int:
        return each.round or self._rounds.get(id_key(each.id), 1)

    def _problem(self, each: Manuscript) -> str:
        return each.problem or self._failures.get(each.source, "")

    def _outlook(self, each: Manuscript) -> str:
        if problem := self._problem(each):
            # The row already shows the file's name, and the cell is narrow.
            name = Path(each.file.relative).name
            return "It" + problem.removeprefix(name) if problem.startswith(name) else problem
        own = each.reviewers and self._session.overview.settings.per == "reviewer"
        if self._round(each) <= self._rounds.get(id_key(each.id), 0):
            return "Marked before: its marks are kept. For a revision, raise the round."
        if own:
            return f"{counted(len(each.reviewers), 'copy', 'copies')}, one for each reviewer"
        return "One copy for all its reviewers"

    def _set_id(self, each: Manuscript, text: str) -> Manuscript:
        changed = replace(each, id=clean_id(text) or each.id)
        return (
            with_assigned(changed, self._assigned)
            if self._assigned and changed != each
            else changed
        )

    def _set_round(self, each: Manuscript, text: str) -> Manuscript:
        if not text.strip().isdecimal() or int(text) in (0, self._round(each)):
            return each
        return self._with_reviewers(replace(each, round=int(text)))

    def _set_reviewers(self, each: Manuscript, text: str) -> Manuscript:
        names = tuple(
            {id_key(name): clean_id(name) for name in text.split(";") if id_key(name)}.values()
        )
        return each if names == each.reviewers else each.with_reviewers(names)


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in (*SHEET_SUFFIXES, ".json")
