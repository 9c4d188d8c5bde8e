"""Files that are dragged onto the window."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent


class Target(NamedTuple):
    """Whose review a file is, as far as the place where it was dropped tells."""

    manuscript: str
    reviewer: str = ""
    round: int | None = None


def dropped_files(event: QDropEvent) -> list[Path]:
    """None for a copy that is on its way out of this window: letting it go here is no delivery."""
    urls = [] if event.source() else event.mimeData().urls()
    return [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]


def accept_files(event: QDropEvent) -> None:
    """Never as a move, after which the other program would delete them."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(bool(dropped_files(event)))
