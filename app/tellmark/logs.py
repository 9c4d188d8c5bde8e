"""Tellmark's log. Nothing that is written to it may hold review text or a mark."""

import logging
import os
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_data_path

from tellmark import __version__

_LOG = logging.getLogger("tellmark")


def app_folder() -> Path:
    """Where Tellmark keeps this user's own files."""
    return Path(os.environ.get("TELLMARK_HOME") or user_data_path("Tellmark", appauthor=False))


def log_file() -> Path:
    return app_folder() / "errors.log"


class _LogFile(RotatingFileHandler):
    """Makes its folder only when there is something to log."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # a full disk must not hide the error that is being logged
            Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
            super().emit(record)


def start_log() -> None:
    """Faults go to the log file."""
    handler = _LogFile(log_file(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setLevel(logging.WARNING)
    handler.setFormatter(logging.Formatter(f"%(asctime)s Tellmark {__version__}: %(message)s"))
    _LOG.handlers = [handler]


def be_verbose() -> None:
    """Every step and fault is shown on stderr too."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(relativeCreated)6d ms  %(name)s: %(message)s"))
    _LOG.addHandler(handler)
    _LOG.setLevel(logging.DEBUG)
