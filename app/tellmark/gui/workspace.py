"""The tabs of an open campaign. Each is imported and made when it is first shown."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTabBar, QTabWidget, QWidget

from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.widgets import column, panel


def _mark(session: Session) -> Tab:
    from tellmark.gui.mark.tab import MarkTab

    return MarkTab(session)


def _audit(session: Session) -> Tab:
    from tellmark.gui.audit.tab import AuditTab

    return AuditTab(session)


def _detect(session: Session) -> Tab:
    from tellmark.gui.detect.tab import DetectTab

    return DetectTab(session)


def _cases(session: Session) -> Tab:
    from tellmark.gui.cases.tab import CasesTab

    return CasesTab(session)


def _screen(session: Session) -> Tab:
    from tellmark.gui.screen.tab import ScreenTab

    return ScreenTab(session)


def _rehearse(session: Session) -> Tab:
    from tellmark.gui.rehearse.tab import RehearseTab

    return RehearseTab(session)


TABS: dict[str, Callable[[Session], Tab]] = {
    "Mark": _mark,
    "Audit": _audit,
    "Detect": _detect,
    "Cases": _cases,
    "Screen": _screen,
    "Rehearse": _rehearse,
}


class _RoomyBar(QTabBar):
    """Not by a style sheet, which would keep the old colours when the system turns dark."""

    def tabSizeHint(self, index: int) -> QSize:
        return super().tabSizeHint(index).expandedTo(QSize(84, 26))


class Workspace(QTabWidget):
    def __init__(self, session: Session, first: str = "Mark") -> None:
        super().__init__()
        self._session = session
        self._made: dict[str, Tab] = {}
        self._fresh: set[str] = set()
        self.setAccessibleName("Steps")
        self.setTabBar(_RoomyBar(expanding=False))
        self.setDocumentMode(True)
        self._holders: dict[str, QWidget] = {title: panel(column()) for title in TABS}
        for title, holder in self._holders.items():
            self.addTab(holder, title)
        self.show_tab(first)
        self.currentChanged.connect(self._bring_up_to_date)
        session.changed.connect(self.catch_up)
        session.go_to.connect(self._go_to)

    @property
    def tab(self) -> Tab:
        title = list(TABS)[self.currentIndex()]
        if title not in self._made:
            self._made[title] = TABS[title](self._session)
            self._holders[title].layout().addWidget(self._made[title])  # type: ignore[union-attr]
        return self._made[title]

    def show_tab(self, title: str) -> Tab:
        self.setCurrentWidget(self._holders[title])
        self._bring_up_to_date()
        return self.tab

    def _go_to(self, title: str, value: object) -> None:
        tab = self.show_tab(title)
        if value is not None:
            tab.reveal(value)

    def catch_up(self) -> None:
        self._fresh.clear()
        self._bring_up_to_date()

    def _bring_up_to_date(self) -> None:
        title = list(TABS)[self.currentIndex()]
        if title not in self._fresh:
            self._fresh.add(title)
            self.tab.refresh()
