"""Shows what a sync would change on the server, and changes it when the user agrees."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from tellmark.connect.collecting import Collected, collect
from tellmark.connect.planning import plan_restoring, plan_uploads
from tellmark.connect.plans import Change, Outcome, Plan
from tellmark.connect.site import Site
from tellmark.connect.uploading import restore, upload
from tellmark.errors import Cancelled, TellmarkError
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, TextView, button, column, row
from tellmark.gui.worker import Job, on_campaign, to_window
from tellmark.text import counted

Answer = TypeVar("Answer")
_COLUMNS: list[Column[Change]] = [
    Column("Manuscript", lambda change: change.manuscript, 95),
    Column("Round", lambda change: change.round, 60),
    Column("Title", lambda change: change.title, 200),
    Column("File on the server", lambda change: change.file.name, 160),
    Column("Note", lambda change: " ".join(change.warnings), tone=lambda _: "warn"),
]


class SyncDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, site: Site) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Sync with {site.host}")
        self._session = session
        self._restoring = self._busy = False
        self._said: list[str] = []
        self.headline = Label(scale=1.2, bold=True)
        self.table = Table("Files to replace", _COLUMNS)
        self.notes = TextView("What to know")
        self.only = QLineEdit()
        self.only.setPlaceholderText("All submissions, or ids such as 12, 15")
        self.only.setAccessibleName("Submissions to look at")
        self.again = button(
            "&Look again",
            lambda: self._plan(recheck=True),
            tip="Also lists the files of submissions that seem unchanged.",
        )
        self.put_back = button("&Put originals back…", self._plan_restoring)
        self.skip = button("Only test &reviews", self._collect)
        self.go = button("", self._change, primary=True)
        self.leave = button("Close", self.reject)
        layout = column(
            self.headline,
            self.table,
            self.notes,
            row(self.only, self.again, self.put_back),
            row(None, self.skip, self.go, self.leave),
        )
        layout.setStretchFactor(self.table, 3)
        layout.setStretchFactor(self.notes, 1)
        self.setLayout(layout)
        self.table.chosen.connect(self._show_notes)
        self.table.selectionModel().selectionChanged.connect(self._show_buttons)
        session.work_queue.progressed.connect(self._progressed)
        self.resize(940, 540)
        self._plan(recheck=False)

    def reject(self) -> None:
        if self._busy:
            self._session.work_queue.cancel()
        else:
            super().reject()
            self.deleteLater()

    @property
    def _ids(self) -> list[str]:
        return self.only.text().replace(",", " ").split()

    def _plan(self, *, recheck: bool) -> None:
        self._restoring, self._said = False, []
        person = self._session.person
        job = on_campaign(plan_uploads, person, self._ids, recheck=recheck, progress=to_window)
        self._run("Looking for new manuscripts", job, self._planned)

    def _plan_restoring(self) -> None:
        self._restoring, self._said = True, []
        job = on_campaign(plan_restoring, self._session.person, self._ids, progress=to_window)
        self._run("Looking for copies", job, self._planned)

    def _planned(self, plan: Plan) -> None:
        self.table.set_rows(plan.changes)
        self._say(*plan.failures, *plan.notices)
        if plan.changes:
            by = "the authors' own" if self._restoring else "a marked copy"
            files = counted(len(plan.changes), "file")
            self.headline.setText(f"{files} on the server will be replaced by {by}, if you agree.")
        elif self._restoring:
            self.headline.setText("There is no original to put back.")
        else:
            self._collect()

    def _change(self) -> None:
        changes = self.table.selected or self.table.rows
        if self._restoring:
            self._run("Putting back", on_campaign(restore, changes, to_window), self._changed)
        else:
            job = on_campaign(upload, changes, self._session.person, to_window)
            self._run("Uploading", job, self._changed)

    def _changed(self, outcome: Outcome) -> None:
        self._say(outcome.sentence, *outcome.failures)
        if outcome.interrupted:
            self.headline.setText("The sync was interrupted.")
        elif self._restoring:
            self.headline.setText(outcome.sentence or "No original was put back.")
        else:
            self._collect()

    def _collect(self) -> None:
        if self._session.work_queue.cancel_came_late:
            self._failed(Cancelled())
            return
        job = on_campaign(collect, careful=True, progress=to_window)
        self._run("Fetching reviews", job, self._collected)

    def _collected(self, collected: Collected) -> None:
        self.headline.setText(collected.sentence)
        self._say(*collected.failures, *collected.cases, *collected.notices)

    def _run(self, label: str, job: Job[Answer], done: Callable[[Answer], None]) -> None:
        def finished(answer: Answer) -> None:
            self._busy = False
            done(answer)
            self._show_buttons()

        self._busy = True
        self.table.set_rows([])
        self.headline.setText(f"{label}…")
        self._say()
        self._show_buttons()
        self._session.work(label, job, done=finished, failed=self._failed)

    def _failed(self, failure: TellmarkError) -> None:
        self._busy = False
        self.headline.setText("The sync stopped.")
        self._say(str(failure))
        self._show_buttons()

    def _progressed(self, label: str, done: int, total: int) -> None:
        if self._busy:
            self.headline.setText(f"{label}: {done + 1:,} of {total:,}" if total else f"{label}…")

    def _say(self, *sentences: str) -> None:
        self._said += filter(None, sentences)
        self.notes.show_text("\n\n".join(self._said))

    def _show_notes(self, change: Change) -> None:
        """The table has room only for the start of them."""
        self.notes.show_text("\n\n".join([*change.warnings, *self._said]))

    def _show_buttons(self) -> None:
        count = len(self.table.selected or self.table.rows)
        self.go.setText(
            f"Put &back {counted(count, 'original')}"
            if self._restoring
            else f"&Upload {counted(count, 'copy', 'copies')}"
        )
        for widget in (self.table, self.go):
            widget.setVisible(bool(count))
        self.skip.setVisible(bool(count) and not self._restoring)
        for control in (self.only, self.again, self.put_back):
            control.setEnabled(not self._busy)
        self.leave.setText("Stop" if self._busy else "Close")
