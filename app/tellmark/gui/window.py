"""The main window: the welcome screen, or one campaign's tabs."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QGridLayout, QMainWindow, QStackedWidget

from tellmark.errors import Cancelled, TellmarkError
from tellmark.gui import dialogs
from tellmark.gui.dropping import Target, accept_files, dropped_files
from tellmark.gui.feedback import Banner, ProgressStrip, show_failure
from tellmark.gui.safety.guard import Guard
from tellmark.gui.session import Session
from tellmark.gui.welcome import Welcome, remember_campaign
from tellmark.gui.widgets import Label, column, panel, row
from tellmark.gui.worker import job, to_window
from tellmark.gui.workspace import HOME, Workspace
from tellmark.logs import app_folder
from tellmark.long_paths import plain_path
from tellmark.text import counted, odds

if TYPE_CHECKING:
    from tellmark.steps.views.overview import Overview

CAMPAIGN_FILES = "Tellmark campaigns (*.tellmark)"
_CORNER_WIDTH = 400
_COVERED_MS = 15_000
_BOUND_TIP = (
    "<p>A false flag is a flag on a review that a person wrote. The limit holds for all the "
    "campaign's reviews together.</p>"
)


class Window(QMainWindow):
    campaign_switched = Signal(bool)
    """Whether one is open now."""

    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.workspace: Workspace | None = None
        self.welcome, self.banner = Welcome(), Banner()
        self.guard = Guard(self.session)
        self.guard.reopen.connect(self.open_campaign)
        self.progress = ProgressStrip(self.session.work_queue)
        self._summary = Label(tone="quiet", wrap=False)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self._summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._summary.setToolTip(_BOUND_TIP)
        corner = QStackedWidget()
        corner.setFixedWidth(_CORNER_WIDTH)
        corner.addWidget(self._summary)
        corner.addWidget(panel(row(self.progress)))
        self.session.work_queue.started.connect(lambda: corner.setCurrentIndex(1))
        self.session.work_queue.finished.connect(lambda: corner.setCurrentIndex(0))
        status = row(self._notices(), corner)  # QStatusBar draws dividers on Windows
        status.setContentsMargins(10, 0, 10, 4)
        status.setSpacing(10)
        layout = column(self._stack, status)
        layout.setStretch(0, 1)
        layout.setSpacing(0)
        self.setCentralWidget(panel(layout))
        self.setAcceptDrops(True)
        self.setWindowTitle("Tellmark")
        self.resize(1280, 720)
        self.welcome.new.clicked.connect(self.new_campaign)
        self.welcome.open.clicked.connect(self.choose_campaign)
        self.welcome.sample.clicked.connect(self.try_sample)
        self.welcome.chosen.connect(self.open_campaign)
        self.session.failed.connect(self._failed)
        self.session.told.connect(self.banner.tell)
        self.session.changed.connect(self._summarise)

    def _notices(self) -> QGridLayout:
        """One place of one size. A notice covers a standing warning only for a while."""
        place = QGridLayout()
        self.guard.setFixedHeight(self.banner.maximumHeight())
        for each in (self.guard, self.banner):
            place.addWidget(each, 0, 0)
        uncover = QTimer(self, singleShot=True, interval=_COVERED_MS)
        uncover.timeout.connect(self._uncover_warning)
        self.banner.told.connect(uncover.start)
        self.banner.told.connect(self.banner.raise_)
        return place

    def _uncover_warning(self) -> None:
        if self.guard.isVisible():
            self.banner.hide()

    def new_campaign(self) -> None:
        from tellmark.gui.setup.settings_dialogs import NewCampaignDialog

        dialog = NewCampaignDialog(self, self.session)
        dialog.created.connect(self.open_campaign)
        dialog.open()

    def choose_campaign(self) -> None:
        if path := dialogs.open_file(self, "Open a campaign", CAMPAIGN_FILES):
            self.open_campaign(path)

    def try_sample(self) -> None:
        from tellmark.demo import Demo, run_demo

        def show(demo: Demo) -> None:
            self.open_campaign(demo.campaign, "Detect", demo.summary)

        self.session.work(
            "Running the sample",
            job(run_demo, app_folder() / "samples", progress=to_window),
            done=show,
        )

    def open_campaign(self, path: Path, tab: str = HOME, notice: str = "") -> None:
        from tellmark.steps.views.overview import checked_overview

        path = plain_path(path).absolute()

        def opened(overview: "Overview") -> None:
            self._switch(path)
            self.session.overview = overview
            self.workspace = Workspace(self.session, tab)
            self.workspace.tabBarClicked.connect(self.banner.hide)  # it was about the tab before
            self._stack.setCurrentIndex(self._stack.addWidget(self.workspace))
            remember_campaign(path)
            self._summarise()
            self.banner.tell(notice)
            self.guard.opened()

        def refused(failure: TellmarkError) -> None:
            remember_campaign(path, keep=False)
            self.welcome.list_recent()
            if not self.guard.offers_backup(failure):
                self.session.failed.emit(failure)

        self.session.work(
            "Opening the campaign",
            job(checked_overview, path),
            done=opened,
            failed=refused,
            changes=False,
        )

    def close_campaign(self) -> None:
        if self._may_leave(self.close_campaign):
            self._switch(None)

    def _switch(self, path: Path | None) -> None:
        self.guard.closing()
        self.session.switch(path)
        if self.workspace:
            self.session.changed.disconnect(self.workspace.catch_up)
            self._stack.removeWidget(self.workspace)
            self.workspace.deleteLater()
            self.workspace = None
        self.setWindowTitle(f"{path.stem} — Tellmark" if path else "Tellmark")
        self.welcome.list_recent()
        self.banner.hide()
        self._summary.clear()
        self.campaign_switched.emit(path is not None)

    def _summarise(self) -> None:
        overview = self.session.overview
        bound = f"Chance of any false flag: at most {odds(overview.standing.alpha)}"
        parts = (
            counted(overview.marks, "mark")
            if overview.marks and not overview.copies
            else counted(overview.copies, "copy", "copies"),
            counted(overview.reviews, "review"),
            "Single-review method: no campaign guarantee"
            if overview.standing.method == "single"
            else bound,
        )
        self._summary.setText(f"{parts[0]}  ·  {parts[1]}\n{parts[2]}")
        if path := self.session.path:
            self.setWindowTitle(f"{overview.settings.venue or path.stem} — Tellmark")

    def _failed(self, failure: TellmarkError) -> None:
        if isinstance(failure, Cancelled):
            self.banner.tell(str(failure))
        else:
            show_failure(self, failure)

    def _may_leave(self, try_again: Callable[[], object]) -> bool:
        if not self.session.work_queue.busy:
            return True
        question = "Tellmark is still working. Stop it? What is already finished is kept."
        if dialogs.confirm(self, question, "Stop"):
            self.session.stop_work(try_again)
        return False

    def take_files(self, paths: list[Path], target: Target | None = None) -> None:
        if paths[0].suffix.lower() == ".tellmark":
            self.open_campaign(paths[0])
        elif self.workspace:
            self.workspace.take_files(paths, target)
        else:
            self.banner.tell("Make or open a campaign first, then drop the files again.")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_files(event)
        self._target_of(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_files(event)
        if paths := dropped_files(event):
            self.take_files(paths, self._target_of(event))

    def _target_of(self, event: QDropEvent) -> Target | None:
        return self.workspace.tab.aim_at(event.position().toPoint()) if self.workspace else None

    def show_manual(self) -> None:
        from tellmark.gui.manual import FIRST_PAGE, PAGE_OF_TAB, Manual

        manual = self.findChild(Manual) or Manual(self)
        manual.show_page(PAGE_OF_TAB[self.workspace.title] if self.workspace else FIRST_PAGE)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._may_leave(self.close):
            self.session.close()  # first, or a look that is under way could renew the claim
            self.guard.closing()
        else:
            event.ignore()
