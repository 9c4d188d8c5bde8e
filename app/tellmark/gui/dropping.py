"""Files that are dragged onto the window."""

from pathlib import Path

from PySide6.QtGui import QDropEvent


def dropped_files(event: QDropEvent) -> list[Path]:
    """None for a copy that is on its way out of this window: letting it go here is no delivery."""
    urls = [] if event.source() else event.mimeData().urls()
    return [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
