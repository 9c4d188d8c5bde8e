"""A mouse and a keyboard for the real window, which count the clicks."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

LEFT = Qt.MouseButton.LeftButton


def drop(window, *paths, at=None, on=None):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    (on or window).dropEvent(
        QDropEvent(
            QPointF(at or QPoint()),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    window.settle()


def open_dialog(window):
    window.settle()
    return [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()][-1]


def cell(table, row, column=0):
    return table.visualRect(table.model().index(row, column)).center()


class Hands:
    def __init__(self, window):
        self.window, self.clicks, self.held = window, 0, []

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        self.clicks += 1
        QTest.mouseClick(widget, LEFT, pos=at or widget.rect().center())
        self.window.settle()

    def click_row(self, table, row):
        self.click(table.viewport(), cell(table, row))

    def type(self, widget, text):
        """It ends with Enter."""
        assert widget.window().focusWidget() is widget
        QTest.keyClicks(widget, text)
        QTest.keyClick(widget, Qt.Key.Key_Return)
        self.window.settle()

    def drag_current(self, table):
        """Counts as a click. Returns the files that the other program is handed."""
        assert table.isVisible()
        self.clicks += 1
        self.held.clear()
        start = cell(table, table.currentIndex().row())
        QTest.mousePress(table.viewport(), LEFT, pos=start)
        QTest.mouseMove(table.viewport(), start + QPoint(40, 0))
        QTest.mouseRelease(table.viewport(), LEFT, pos=start + QPoint(40, 0))
        self.window.settle()
        return list(self.held)
