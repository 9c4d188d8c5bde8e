"""Drives the real window, for `tellmark self-test` and for the pictures in the docs."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer

from tellmark.errors import TellmarkError
from tellmark.gui.application import Application
from tellmark.gui.manual import manual_folder
from tellmark.gui.workspace import TABS, Workspace

_PATIENCE_SECONDS = 180
_QUIET_SECONDS = 0.5  # a tab may wait a moment before it asks for more


@contextmanager
def driven(
    campaign_file: Path, settings: Path
) -> Iterator[tuple[Application, Workspace, Callable[[], None]]]:
    """The open campaign, and a wait for quiet that fails if a user would have seen any error."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)  # leaves the user's recent list alone
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(settings))
    application = Application(campaign_file)
    window = application.window
    failures: list[TellmarkError] = []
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
        yield application, window.workspace, settle
    finally:
        window.session.close()
        window.close()


def visit_every_tab(campaign_file: Path, settings: Path, pictures: Path | None) -> None:
    with driven(campaign_file, settings) as (application, workspace, settle):
        assert not application.windowIcon().pixmap(32).isNull(), "the icon did not load"
        assert (manual_folder() / "pictures" / "audit.png").is_file(), "the manual is not whole"
        for title in TABS:
            workspace.show_tab(title)
            settle()
            if pictures:
                pictures.mkdir(parents=True, exist_ok=True)
                application.window.grab().save(str(pictures / f"{title.lower()}.png"))
