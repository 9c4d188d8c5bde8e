"""What the window asks of each tab."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from tellmark.gui.session import Session


class Tab(QWidget):
    """Made when it is first shown, and anew for each campaign."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def refresh(self) -> None:
        """Called when the tab is in front and the campaign may have changed, and when first shown."""

    def take_files(self, paths: list[Path]) -> None:
        """Files were dropped on the window."""
        self.session.told.emit(
            "This tab takes no files. Drop manuscripts on Mark, reviews on Detect."
        )

    def add(self) -> None:
        """File > Add files: ask for what this tab takes."""
        self.take_files([])

    def export(self) -> None:
        """File > Export."""
        self.session.told.emit("This tab has nothing to export. Reports are on the Detect tab.")

    def reveal(self, value: object) -> None:
        """Another tab sent the user here through `Session.go_to`."""
