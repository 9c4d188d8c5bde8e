"""The tabs of an open campaign. Each is imported and made when it is first shown."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTabBar, QTabWidget, QWidget

from tellmark.gui import icons
from tellmark.gui.dropping import Target
from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.widgets import column, panel


def _manuscripts(workspace: "Workspace") -> Tab:
    from tellmark.gui.desk.tab import ManuscriptsTab

    return ManuscriptsTab(workspace.session, workspace.reception)


def _audit(workspace: "Workspace") -> Tab:
    from tellmark.gui.audit.tab import AuditTab

    return AuditTab(workspace.session)


def _detect(workspace: "Workspace") -> Tab:
    from tellmark.gui.detect.tab import DetectTab

    return DetectTab(workspace.session)


def _cases(workspace: "Workspace") -> Tab:
    from tellmark.gui.cases.tab import CasesTab

    return CasesTab(workspace.session)


def _screen(workspace: "Workspace") -> Tab:
    from tellmark.gui.screen.tab import ScreenTab

    return ScreenTab(workspace.session)


def _rehearse(workspace: "Workspace") -> Tab:
    from tellmark.gui.rehearse.tab import RehearseTab

    return RehearseTab(workspace.session)


HOME = "Manuscripts"
TABS: dict[str, Callable[["Workspace"], Tab]] = {
    HOME: _manuscripts,
    "Audit": _audit,
    "Detect": _detect,
    "Cases": _cases,
    "Screen": _screen,
    "Rehearse": _rehearse,
}
_ICONS = ("manuscript", "audit", "detect", "case", "screen", "rehearse")
_INSPECTING = ("Audit", "Screen")
_DOCUMENTS = (".pdf", ".docx", ".zip")


class _RoomyBar(QTabBar):
    """Not by a style sheet, which would keep the old colours when the system turns dark."""

    def tabSizeHint(self, index: int) -> QSize:
        return super().tabSizeHint(index).expandedTo(QSize(118, 34))


class Workspace(QTabWidget):
    def __init__(self, session: Session, first: str = HOME) -> None:
        from tellmark.gui.desk.reception import Reception  # the welcome screen needs none of it

        super().__init__()
        self.session, self.reception = session, Reception(self, session)
        self._made: dict[str, Tab] = {}
        self._fresh: set[str] = set()
        self.setAccessibleName("Parts of the campaign")
        self.setTabBar(_RoomyBar(expanding=False))
        self.setDocumentMode(True)
        self._holders: dict[str, QWidget] = {title: panel(column()) for title in TABS}
        for (title, holder), icon in zip(self._holders.items(), _ICONS, strict=True):
            self.addTab(holder, icons.named(icon), title)
        self.show_tab(first)
        self.currentChanged.connect(self._bring_up_to_date)
        session.changed.connect(self.catch_up)
        session.go_to.connect(self._go_to)

    @property
    def title(self) -> str:
        return list(TABS)[self.currentIndex()]

    @property
    def tab(self) -> Tab:
        title = self.title
        if title not in self._made:
            self._made[title] = TABS[title](self)
            self._holders[title].layout().addWidget(self._made[title])  # type: ignore[union-attr]
            for kind in (QLineEdit, QPlainTextEdit):
                for field in self._made[title].findChildren(kind):
                    field.setAcceptDrops(False)  # it would take a file for its path, as text
        return self._made[title]

    def show_tab(self, title: str) -> Tab:
        self.setCurrentWidget(self._holders[title])
        self._bring_up_to_date()
        return self.tab

    def take_files(self, paths: list[Path], target: Target | None = None) -> None:
        """Audit and Screen are there to look into documents. All else is sorted by what it is."""
        documents = all(path.suffix.lower() in _DOCUMENTS or not path.suffix for path in paths)
        if documents and self.title in _INSPECTING:
            self.tab.take_files(paths)
        else:
            self.reception.receive(paths, target)

    def add_files(self) -> None:
        if self.title in _INSPECTING:
            self.tab.add()
        else:
            self.reception.choose_files()

    def _go_to(self, title: str, value: object) -> None:
        tab = self.show_tab(title)
        if value is not None:
            tab.reveal(value)

    def catch_up(self) -> None:
        self._fresh.clear()
        self._bring_up_to_date()

    def _bring_up_to_date(self) -> None:
        if self.title not in self._fresh:
            self._fresh.add(self.title)
            self.tab.refresh()
