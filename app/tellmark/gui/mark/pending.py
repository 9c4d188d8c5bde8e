"""The manuscripts waiting to be marked, with their ids, rounds, reviewers and roles to correct."""

from collections import Counter
from dataclasses import replace

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView

from tellmark.gui.mark.submission_dialog import SubmissionDialog
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.inputs.values import AssignmentRow
from tellmark.model.settings import Per
from tellmark.model.submissions import Role
from tellmark.sources import Source
from tellmark.steps.mark.manuscripts import (
    Assigned,
    Intake,
    Manuscript,
    by_manuscript,
    sheet_key,
    with_assigned,
)
from tellmark.text import clean_id, counted, id_key

REVIEWERS_COLUMN = 3
_ASKING = "Not the file that was marked under this id. Double-click here to say what it is."


class PendingTable(Table[Manuscript]):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._assigned: Assigned | None = None
        self._rounds: dict[str, int] = {}
        self._marked: dict[tuple[str, int], set[str]] = {}
        self._failures: dict[str, str] = {}
        super().__init__(
            "Manuscripts to mark",
            [
                Column("Main text", lambda each: each.file.relative, 170),
                Column("Manuscript id", lambda each: each.id, 120, edit=self._set_id),
                Column("Round", self._round, 56, edit=self._set_round),
                Column(
                    "Reviewers",
                    lambda each: "; ".join(each.reviewers),
                    180,
                    edit=self._set_reviewers,
                    hint="Double-click to name them",
                ),
                Column("Other files", _other_files, 190),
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
        self.activated.connect(self._ask_about)

    def take(self, intake: Intake) -> None:
        self._rounds, self._marked = intake.rounds, intake.marked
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
        gone = {each.source for each in self.selected}
        self.set_rows([each for each in self.rows if each.source not in gone])

    def _ask_about(self, index: QModelIndex) -> None:
        if not self.source.columns[index.column()].edit:
            self.edit_files()

    def edit_files(self) -> SubmissionDialog | None:
        """Of the chosen manuscript."""
        if (each := self.current) is None:
            return None
        dialog = SubmissionDialog(self, each, self._round(each) if self._differs(each) else None)

        def answered() -> None:
            changed = dialog.manuscript
            changed = (
                changed
                if changed.round == each.round and not each.doubt
                else self._with_reviewers(changed)
            )
            self._failures.pop(each.source, None)
            self.set_rows([changed if row is each else row for row in self.rows])

        dialog.accepted.connect(answered)
        dialog.open()
        return dialog

    def _differs(self, each: Manuscript) -> bool:
        """Without its digest, only marking it can tell."""
        texts = self._marked.get((sheet_key(each.id), self._round(each)))
        known = each.original_digest or each.replaces or each.source in self._failures
        return bool(texts and known and each.original_digest not in texts)

    def _with_reviewers(self, each: Manuscript) -> Manuscript:
        return each if self._assigned is None else with_assigned(each, self._assigned)

    def _round(self, each: Manuscript) -> int:
        return each.round or self._rounds.get(id_key(each.id), 1)

    def _problem(self, each: Manuscript) -> str:
        if each.doubt:
            return f"{each.doubt.cause}. Double-click here to say which is the main text."
        if self._differs(each) and not (each.replaces or each.problem):
            return _ASKING
        return each.problem or self._failures.get(each.source, "")

    def _outlook(self, each: Manuscript) -> str:
        if problem := self._problem(each):
            return problem
        own = each.reviewers and self._session.overview.settings.per == Per.REVIEWER
        if self._differs(each):
            return "A corrected file: new copies, with the same marks"
        if (sheet_key(each.id), self._round(each)) in self._marked:
            return "Marked before: only missing copies are made"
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


def _other_files(each: Manuscript) -> str:
    roles = Counter(file.role for file in each.others)
    told = [counted(roles[role], role.label) for role in Role if role.enclosed and roles[role]]
    kept_back = roles[Role.NOT_FOR_REVIEWERS]
    return ", ".join([*told, *([f"{kept_back} not for reviewers"] if kept_back else [])])
