"""The Rehearse tab."""

from pathlib import Path

from PySide6.QtWidgets import QStackedLayout

from tellmark.gui import dialogs
from tellmark.gui.rehearse.api_dialog import ApiDialog
from tellmark.gui.rehearse.hand_dialog import HandDialog
from tellmark.gui.rehearse.results import Results
from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.widgets import EmptyState, Label, button, column, panel, row
from tellmark.gui.worker import on_campaign, to_window
from tellmark.lab.rehearsal.grid import Grid, read_grid
from tellmark.lab.rehearsal.plan import Plan
from tellmark.lab.rehearsal.records import Rehearsal
from tellmark.lab.rehearsal.running import PROGRESS_LABEL, Finish, Preview, preview, rehearse
from tellmark.text import counted


class RehearseTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._grid = Grid([], [], [])
        self._calls_done = -1
        self.dialog: ApiDialog | HandDialog | None = None
        self.results = Results(session)
        self.resume = button("Resume…", self._resume)
        self._export = button("Export…", self.export)
        self.empty = EmptyState(
            "Does the mark get through today's models?",
            "A rehearsal marks a sample paper as this campaign would, has a model review it, and "
            "looks for the mark. It uses none of the campaign's marks or error budget.\n\n"
            "You can try any chatbot by hand. To make many trials automatically, you need a "
            "model on this computer, or an API key from OpenAI, Anthropic or Google.",
            button("Try by hand…", self.by_hand, primary=True),
            button("Try automatically…", self.by_api),
        )
        self._starters = (
            button("Try by hand…", self.by_hand),
            button("Try automatically…", self.by_api),
        )
        key = "Failed calls count in no result. The likely range is a 95% confidence interval."
        top = row(*self._starters, self.resume, None, Label(key, tone="quiet", wrap=False))
        top.addWidget(self._export)
        layout = column(top, self.results)
        layout.setStretch(1, 1)
        self._full = panel(layout)
        layout.setContentsMargins(10, 10, 10, 10)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self._full)
        self.results.grid.chosen.connect(self._offer_resume)
        session.work_queue.progressed.connect(self._progressed)

    def refresh(self) -> None:
        self.session.read("rehearsals", on_campaign(read_grid), done=self._show)

    def _show(self, grid: Grid) -> None:
        self._grid = grid
        self._pages.setCurrentWidget(self._full if grid.rows else self.empty)
        idle = not self.session.work_queue.busy
        for starter in (*self._starters, self._export):
            starter.setEnabled(idle)
        self.results.show_rows(grid.rows)
        self._offer_resume()

    @property
    def _resumable(self) -> Rehearsal | None:
        """The chosen row's run, if it has calls left."""
        chosen = self.results.grid.current
        return next((run for run in self._grid.unfinished if chosen and run.id == chosen.run), None)

    def _offer_resume(self) -> None:
        run = self._resumable
        self.resume.setVisible(bool(run) and not self.session.work_queue.busy)
        if run:
            self.resume.setText(f"Resume run {run.id} ({counted(run.to_do, 'call')})…")

    def _progressed(self, label: str, done: int, total: int) -> None:
        if label == PROGRESS_LABEL and total and done != self._calls_done:
            self._calls_done = done
            self.refresh()

    def by_hand(self) -> None:
        self.dialog = dialog = HandDialog(self, self.session, self._grid.handed_out)
        dialog.judged.connect(self.results.go_to)
        dialog.open()

    def by_api(self) -> None:
        self.dialog = dialog = ApiDialog(self, self.session)
        dialog.planned.connect(self._start)
        dialog.open()

    def _resume(self) -> None:
        assert self._resumable
        plan = self._resumable.plan

        def counted_calls(ahead: Preview) -> None:
            # After a change to the campaign's settings this is a new run, and the sentence says so.
            if dialogs.confirm(self, ahead.sentence, "Start"):
                self._start(plan)

        self.session.read("rehearsal calls", on_campaign(preview, plan), done=counted_calls)

    def _start(self, plan: Plan) -> None:
        host = plan.host_to_confirm
        if host and not dialogs.confirm(self, _warning(plan), f"Send to {host}"):
            return
        self._calls_done = -1
        self.session.told.emit("")
        self.session.work(
            PROGRESS_LABEL,
            on_campaign(rehearse, plan, host, progress=to_window),
            done=self._finished,
        )

    def _finished(self, finish: Finish) -> None:
        if finish.stopped:
            self.session.told.emit(f"The rehearsal stopped, and can be resumed. {finish.stopped}")

    def export(self) -> None:
        if not self._grid.rows:
            self.session.told.emit("There is no rehearsal to export yet.")
            return
        kinds = "Excel, with every answer (*.xlsx);;CSV, the results alone (*.csv)"
        if path := dialogs.save_file(self, "Export the rehearsals", "rehearsal.xlsx", kinds):
            from tellmark.lab.rehearsal.export import export

            self.session.work(
                "Exporting",
                on_campaign(export, path),
                done=lambda _: self.session.told.emit(f"Saved {path}"),
            )


def _warning(plan: Plan) -> str:
    return (
        f"{Path(plan.manuscript).name} will leave this computer for {plan.host_to_confirm}, which "
        "may keep it. Send it only if its authors and your journal allow that."
    )
