"""The first screen, and the list of recent campaigns."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCommandLinkButton, QLabel, QListWidget, QListWidgetItem, QWidget

from tellmark.gui import icons
from tellmark.gui.widgets import Label, column, panel, row

_MOST_RECENT = 8


def recent_campaigns() -> list[Path]:
    return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]


def remember_campaign(path: Path, *, keep: bool = True) -> None:
    others = [other for other in recent_campaigns() if other != path]
    recent = [path, *others] if keep else others
    QSettings().setValue("recent", "\n".join(map(str, recent[:_MOST_RECENT])))


class Welcome(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.new = QCommandLinkButton(
            "New campaign…",
            "One file for one journal or conference: its marks, copies and results.",
        )
        self.open = QCommandLinkButton("Open a campaign…", "Go on with one that you made earlier.")
        self.sample = QCommandLinkButton(
            "Try the sample",
            "See the whole job on made-up manuscripts and reviews. It takes a few seconds.",
        )
        for choice, icon in ((self.new, "add"), (self.open, "folder"), (self.sample, "rehearse")):
            choice.setIcon(icons.named(icon, "info"))
        logo = QLabel()
        logo.setPixmap(QIcon(str(files("tellmark_resources") / "icon.png")).pixmap(56))
        self._recent_title = Label("Recent campaigns", bold=True)
        self._recent = QListWidget()
        self._recent.setAccessibleName("Recent campaigns")
        self._recent.setFixedHeight(130)
        self._recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._recent.itemActivated.connect(
            lambda item: self.chosen.emit(item.data(Qt.ItemDataRole.UserRole))
        )
        layout = column(
            row(logo, Label("Tellmark", scale=2.4, bold=True, wrap=False), None),
            Label(
                "Finds peer reviews written by a language model. Mark each review copy with a hidden "
                "request for a harmless watermark, see for yourself that it is hidden, and later look "
                "for it in the reviews. Manuscripts and reviews stay on this computer.",
                tone="quiet",
                scale=1.1,
            ),
            *(self.new, self.open, self.sample, self._recent_title, self._recent),
        )
        layout.setSpacing(10)
        middle = panel(layout)
        middle.setFixedWidth(600)
        self.setLayout(column(None, row(None, middle, None), None))
        self.list_recent()

    def list_recent(self) -> None:
        self._recent.clear()
        for path in recent_campaigns():
            item = QListWidgetItem(f"{path.stem}  —  {path.parent}", self._recent)
            item.setData(Qt.ItemDataRole.UserRole, path)
        for widget in (self._recent_title, self._recent):
            widget.setVisible(self._recent.count() > 0)
