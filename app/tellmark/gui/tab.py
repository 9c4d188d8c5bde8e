"""What the window asks of each tab."""

from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from tellmark.gui.dropping import Target
from tellmark.gui.session import Session


class Tab(QWidget):
    """Made when it is first shown, and anew for each campaign."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def refresh(self) -> None:
        """Called when the tab is in front and the campaign may have changed, and when first shown."""

    def aim_at(self, point: QPoint) -> Target | None:
        """Files are held over this point of the window: selects the row there, and says whose it is."""
        return None

    def take_files(self, paths: list[Path]) -> None:
        """For a tab that looks into documents: these were dropped on it."""

    def add(self) -> None:
        """Asks for the files that this tab takes."""

    def export(self) -> None:
        """File > Export."""
        self.session.told.emit("This tab has nothing to export. Reports are on the Detect tab.")

    def reveal(self, value: object) -> None:
        """Another tab sent the user here through `Session.go_to`."""
