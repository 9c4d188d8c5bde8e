"""The window's part of `tellmark self-test`."""

import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer

from tellmark.gui.application import Application
from tellmark.gui.lanes import Failure
from tellmark.gui.workspace import TABS

_PATIENCE_SECONDS = 180
_QUIET_SECONDS = 0.5  # a tab may wait a moment before it asks for more


def visit_every_tab(campaign_file: Path, settings: Path, pictures: Path | None) -> None:
    """Shows each tab of the real window, and fails if a user would have seen any error."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)  # leaves the user's recent list alone
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(settings))
    application = Application(campaign_file)
    window = application.window
    failures: list[Failure] = []
    window.session.failed.connect(failures.append)

    def settle() -> None:
        started = busy = time.monotonic()
        while time.monotonic() - busy < _QUIET_SECONDS:
            loop = QEventLoop()
            QTimer.singleShot(20, loop.quit)
            loop.exec()
            if not window.session.idle:
                busy = time.monotonic()
            assert busy - started < _PATIENCE_SECONDS, "a worker process did not answer"
        assert not failures, failures

    try:
        settle()
        assert window.workspace is not None, "the campaign did not open"
        assert not application.windowIcon().pixmap(32).isNull(), "the icon did not load"
        for title in TABS:
            window.workspace.show_tab(title)
            settle()
            if pictures:
                pictures.mkdir(parents=True, exist_ok=True)
                window.grab().save(str(pictures / f"{title.lower()}.png"))
    finally:
        window.session.close()
        window.close()
