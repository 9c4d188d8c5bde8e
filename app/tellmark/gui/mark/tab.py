"""The Mark tab: manuscripts in, verified copies out."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QSplitter, QStackedWidget, QWidget

from tellmark.gui import actions, dialogs, theme
from tellmark.gui.mark import jobs
from tellmark.gui.mark.jobs import CopyRow
from tellmark.gui.mark.pending import REVIEWERS_COLUMN, PendingTable, is_sheet
from tellmark.gui.mark.summary import SettingsSummary
from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import EmptyState, Label, button, column, panel, row
from tellmark.gui.worker import job, on_campaign, to_window
from tellmark.inputs.assignments import read_assignments
from tellmark.inputs.values import AssignmentRow
from tellmark.reports.keys import export_copies
from tellmark.steps.mark.manuscripts import Intake, Manuscript, take_in
from tellmark.text import counted

_STATES: dict[str, tuple[str, theme.Tone | None]] = {
    "verified": ("Marked and verified", None),
    "confirmed": ("Confirmed in Audit", "good"),
    "missing": ("File moved or missing", "warn"),
}
_COLUMNS: list[Column[CopyRow]] = [
    Column("Manuscript", lambda copy: copy.manuscript, 170),
    Column("Round", lambda copy: copy.round, 56),
    Column("Send to", lambda copy: copy.reviewer or "All its reviewers", 160),
    Column("State", lambda copy: _STATES[copy.state][0], 150, lambda copy: _STATES[copy.state][1]),
    Column(
        "Authors' hidden text",
        lambda copy: copy.screening,
        150,
        lambda copy: "bad" if copy.alarmed else "quiet",
    ),
    Column("File", lambda copy: Path(copy.file).name),
]
_MOST_NOTES = 2


class MarkTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        assert session.path is not None
        self.folder = session.path.with_name(f"{session.path.stem} copies")
        self.pending = PendingTable(session)
        self.copies = Table("Marked copies", _COLUMNS, ids=True)
        self._summary = SettingsSummary(partial(actions.edit_settings, self, session))
        self._empty = EmptyState(
            "Drop manuscripts here",
            "PDFs, a folder or a zip. You then name the reviewers, or add a sheet of assignments, and "
            "get a marked copy to send to each. The originals are never changed.",
            button("Add manuscripts…", self.add, primary=True),
            button("Add a folder…", self._add_folder),
        )
        self._pending_part, self._copies_part = self._build_pending(), self._build_copies()
        self._lists = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=12)
        self._lists.addWidget(self._pending_part)
        self._lists.addWidget(self._copies_part)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self._lists)
        layout = row(self._stack, self._summary)
        layout.setSpacing(16)
        self.setLayout(layout)
        for table in (self.pending, self.copies):
            table.source.modelReset.connect(self._arrange)
            table.chosen.connect(self._arrange)
        self.pending.source.dataChanged.connect(self._arrange)
        self.copies.activated.connect(self._audit)
        delete = QShortcut(
            QKeySequence.StandardKey.Delete, self.pending, self.pending.remove_selected
        )
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._arrange()

    def _build_pending(self) -> QWidget:
        self.screen_box = QCheckBox("Look for text that authors have hidden")
        self.screen_box.setChecked(True)
        self.names_box = QCheckBox("Keep the original names and folders")
        self._folder_label = Label(wrap=False, tone="quiet")
        self.trouble = Label(tone="bad")
        self.make = button("Make marked copies", self._make, primary=True)
        return panel(
            column(
                row(
                    Label("To mark", bold=True, scale=1.15, wrap=False),
                    None,
                    button("Add more…", self.add),
                    button("Reviewers from a sheet…", self._choose_assignments),
                    button("Remove", self.pending.remove_selected),
                ),
                Label(
                    "Double-click an id, a round or the reviewers to change it. Put a semicolon between "
                    "reviewers, and name them as your reviews will.",
                    tone="quiet",
                ),
                self.pending,
                self.trouble,
                row(self.screen_box, self.names_box, None),
                row(
                    self._folder_label,
                    button("Change folder…", self._choose_folder),
                    None,
                    self.make,
                ),
            )
        )

    def _build_copies(self) -> QWidget:
        self._add_more = button("Add manuscripts…", self.add, primary=True)
        self._see_alarm = button("See the alarm", self._show_alarm)
        self._on_copy = [
            button("Audit this copy", self._audit),
            button("Show in folder", self._show_file),
        ]
        title = Label("Marked copies", bold=True, scale=1.15, wrap=False)
        tip = "A sheet of who gets which file. The files' names hold no reviewer's name."
        self.save_list = button("Save this list…", self.export, tip=tip)
        top = row(title, None, self._see_alarm, *self._on_copy, self.save_list, self._add_more)
        return panel(column(top, self.copies))

    def _arrange(self) -> None:
        waiting, made = bool(self.pending.rows), self.session.overview.copies > 0
        self._stack.setCurrentWidget(self._lists if waiting or made else self._empty)
        self._pending_part.setVisible(waiting)
        self._copies_part.setVisible(made)
        self._add_more.setVisible(not waiting)
        self.trouble.setText(self.pending.trouble)
        self.trouble.setVisible(bool(self.trouble.text()))
        chosen = self.copies.current
        self._see_alarm.setVisible(bool(chosen and chosen.alarmed))
        for each in self._on_copy:
            each.setEnabled(chosen is not None)
        shown = self.fontMetrics().elidedText(str(self.folder), Qt.TextElideMode.ElideMiddle, 420)
        self._folder_label.setText(f"Copies go to {shown}")

    def refresh(self) -> None:
        self._summary.show_overview(self.session.overview)
        self.copies.set_rows([])
        self.session.read(
            "mark.copies",
            on_campaign(jobs.list_copies),
            part=self.copies.add_rows,
            done=self._listed,
        )

    def _listed(self, _: None) -> None:
        self.copies.selectRow(
            next((n for n, copy in enumerate(self.copies.rows) if copy.alarmed), 0)
        )

    def add(self) -> None:
        self.take_files(dialogs.open_files(self, "Add manuscripts", "Manuscripts (*.pdf *.zip)"))

    def _add_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Add a folder of manuscripts"):
            self.take_files([folder])

    def _choose_assignments(self) -> None:
        if sheet := dialogs.open_file(self, "Who reviews which manuscript", dialogs.SHEETS):
            self._read_assignments(sheet)

    def _choose_folder(self) -> None:
        self.folder = dialogs.choose_folder(self, "Where the copies go") or self.folder
        self._arrange()

    def take_files(self, paths: list[Path]) -> None:
        if pdfs := [path for path in paths if not is_sheet(path)]:
            self.session.work("Finding manuscripts", on_campaign(take_in, pdfs), done=self._taken)
        for sheet in filter(is_sheet, paths):
            self._read_assignments(sheet)

    def _read_assignments(self, sheet: Path) -> None:
        def read(assignments: list[AssignmentRow]) -> None:
            self.pending.assign(assignments)
            self.session.told.emit(
                f"Read {counted(len(assignments), 'assignment')} from {sheet.name}."
            )

        self.session.work("Reading the assignments", job(read_assignments, sheet), done=read)

    def _taken(self, intake: Intake) -> None:
        self.pending.take(intake)
        self.pending.setCurrentIndex(
            self.pending.source.index(len(self.pending.rows) - 1, REVIEWERS_COLUMN)
        )
        self.pending.setFocus()

    def _make(self) -> None:
        self.make.setFocus()  # commits a name that is still being typed
        sent = list(self.pending.rows)
        options = self.folder, self.screen_box.isChecked(), self.names_box.isChecked()
        self.session.work(
            "Marking",
            on_campaign(jobs.make_copies, sent, *options, progress=to_window),
            done=partial(self._made, sent),
        )

    def _made(self, sent: list[Manuscript], outcome: jobs.Outcome) -> None:
        self.pending.keep_failed(sent, outcome.problems)
        said = [f"{counted(outcome.made, 'copy', 'copies')} marked and verified."]
        if outcome.made:
            said.append("Check them on the Audit tab, then send out the copies, not the originals.")
        if outcome.problems:
            said.append(f"{counted(len(outcome.problems), 'manuscript')} could not be marked.")
        if outcome.alarmed:
            said.append(
                f"{counted(outcome.alarmed, 'manuscript')} raised an alarm for hidden text."
            )
        said += outcome.notes[:_MOST_NOTES]
        if (more := len(outcome.notes) - _MOST_NOTES) > 0:
            said.append(
                f"{counted(more, 'other manuscript has', 'other manuscripts have')} such a note."
            )
        self.session.told.emit(" ".join(said))

    def _audit(self) -> None:
        if copy := self.copies.current:
            self.session.go_to.emit("Audit", copy.mark)

    def _show_alarm(self) -> None:
        if copy := self.copies.current:
            self.session.go_to.emit("Screen", Path(copy.source))

    def _show_file(self) -> None:
        if copy := self.copies.current:
            dialogs.show_in_system(Path(copy.file).parent)

    def export(self) -> None:
        if path := dialogs.save_file(
            self, "Who gets which copy", "copies.xlsx", "Excel (*.xlsx);;CSV (*.csv)"
        ):
            self.session.work(
                "Exporting",
                on_campaign(export_copies, path),
                done=lambda _: self.session.told.emit(f"Saved {path}."),
            )
