"""A table's search field, which folds into a magnifier at the end of its header."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLineEdit, QTableView, QToolButton

_WIDTH = 220


class _Magnifier(QToolButton):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.palette().buttonText(), 1.5))
            lens = QPointF(self.rect().center()) - QPointF(0.5, 0.5)
            painter.drawEllipse(lens, 4, 4)
            painter.drawLine(lens + QPointF(3, 3), lens + QPointF(7, 7))


class TableSearch(QLineEdit):
    """Put it into a layout, and it stays there unfolded."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table, placeholderText="Search", clearButtonEnabled=True)
        self._table = table
        self.setAccessibleName(f"Search {table.accessibleName()}")
        self._magnifier = _Magnifier(table, autoRaise=True)
        self._magnifier.setToolTip("Search this list")
        self._magnifier.setAccessibleName(self.accessibleName())
        self._magnifier.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._magnifier.clicked.connect(lambda: self.unfold())
        self.textChanged.connect(self.place)
        self.hide()

    def unfold(self, typed: str = "") -> None:
        self.show()
        self.setFocus()
        self.selectAll()
        if typed:
            self.insert(typed)

    def place(self) -> None:
        folds = self.parent() is self._table
        self._magnifier.setVisible(folds)
        self.setVisible(not folds or self.hasFocus() or bool(self.text()))
        if folds:
            header = self._table.horizontalHeader().geometry()
            for widget, width in ((self._magnifier, header.height()), (self, _WIDTH)):
                widget.setGeometry(header.adjusted(max(0, header.width() - width), 0, 0, 0))
                widget.raise_()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ParentChange and self.parent():
            self.place()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.place()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and (self.text() or self.parent() is self._table):
            self.clear()
            self._table.setFocus()
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._table.setFocus()
        else:
            super().keyPressEvent(event)
