"""The Qt application, and what the system asks of it."""

import sys
import threading
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from tellmark.errors import TellmarkError
from tellmark.gui.faults import fault_of
from tellmark.gui.window import Window


def _import_core() -> None:
    """While the welcome screen is up, so that opening a campaign does not stall on imports."""
    from tellmark.campaign.audit import auditing  # noqa: F401
    from tellmark.campaign.detect import (
        intake,  # noqa: F401
        reconciliation,  # noqa: F401
    )
    from tellmark.campaign.mark import marking  # noqa: F401
    from tellmark.campaign.views import (
        forecast,  # noqa: F401
        matrix_view,  # noqa: F401
        overview,  # noqa: F401
        review_views,  # noqa: F401
    )


class Application(QApplication):
    def __init__(self, campaign_file: Path | None) -> None:
        super().__init__(sys.argv[:1])
        self.setOrganizationName("Tellmark")
        self.setApplicationName("Tellmark")
        self.setWindowIcon(QIcon(str(files("tellmark_resources") / "icon.png")))
        self.window = Window()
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
