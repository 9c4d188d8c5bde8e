"""Starts the window."""

import os
import sys
from pathlib import Path

from tellmark.errors import TellmarkError

_NO_WINDOW = "Run “tellmark demo DIR” to see the whole job without one."


def launch(campaign_file: Path | None = None) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform.startswith("linux") and not any(map(os.environ.get, screens)):
        raise TellmarkError(f"There is no display to open the window on. {_NO_WINDOW}")
    try:
        from tellmark.gui.application import Application
    except ImportError as error:
        raise TellmarkError(f"The window needs a system library ({error}). {_NO_WINDOW}") from error
    return Application(campaign_file).exec()
