"""The Qt application, and what the system asks of it."""

import sys
import threading
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from tellmark.errors import TellmarkError
from tellmark.faults import fault_of
from tellmark.gui.menus import main_window


def _import_core() -> None:
    """While the welcome screen is up, so that opening a campaign does not stall on imports."""
    import tellmark.reports.keys
    import tellmark.steps.audit.auditing
    import tellmark.steps.desk.attention
    import tellmark.steps.desk.delivering
    import tellmark.steps.desk.inbox
    import tellmark.steps.desk.taking
    import tellmark.steps.safety.watching
    import tellmark.steps.views.listing
    import tellmark.steps.views.matrix_view
    import tellmark.steps.views.overview
    import tellmark.steps.views.review_views  # noqa: F401


class Application(QApplication):
    def __init__(self, campaign_file: Path | None) -> None:
        super().__init__(sys.argv[:1])
        self.setOrganizationName("Tellmark")
        self.setApplicationName("Tellmark")
        self.setWindowIcon(QIcon(str(files("tellmark_resources") / "icon.png")))
        self.window = main_window()
        sys.excepthook = lambda _, error, __: self.window.session.failed.emit(
            error if isinstance(error, TellmarkError) else fault_of(error)
        )
        self.window.show()
        QTimer.singleShot(50, self._warm_up)
        if campaign_file:
            self.window.open_campaign(campaign_file)

    def _warm_up(self) -> None:
        self.window.session.warm_up()
        threading.Thread(target=_import_core, daemon=True).start()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # how a Mac passes on a double-click
            self.window.open_campaign(Path(event.file()))
        return super().event(event)
