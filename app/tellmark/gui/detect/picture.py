"""X as a picture to zoom, drag and choose from."""

import html

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QToolTip

from tellmark.gui.detect.drawing import Drawing, lay_out
from tellmark.gui.detect.layout import LARGEST_CELL, Axis, entry_near
from tellmark.gui.detect.legend import describe
from tellmark.steps.views.matrix_view import MatrixView

ZOOM_STEP = 2.0


class Picture(QAbstractScrollArea):
    chosen = Signal(int)
    """An entry's position in the view."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Picture of the matrix X")
        self.view: MatrixView | None = None
        self.drawing: Drawing | None = None
        self.current: int | None = None
        self.zoom = 1.0
        self._pressed = self._dragged = QPoint()

    def show_matrix(self, view: MatrixView) -> None:
        if self.view is None or self.view.shape != view.shape:
            self.zoom = 1
        self.view, self.current = view, None
        self._lay_out()

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        """What lies under `at`, or else the chosen cell or the middle, stays in place."""
        if (before := self.drawing) is None:
            return
        if at is not None:
            x, y = at.x() - before.corner.x(), at.y() - before.corner.y()
        else:
            x, y = before.across.length / 2, before.down.length / 2
        row, column = before.down.index(y), before.across.index(x)
        if at is None and self.current is not None:
            row, column = self._middle_of(before, self.current)
        smallest = min(before.down.cells.min(), before.across.cells.min())
        self.zoom = max(1, self.zoom * min(factor, LARGEST_CELL / smallest))
        self._lay_out()
        assert self.drawing is not None
        self._scroll_by(self.drawing.across.pixel(column) - x, self.drawing.down.pixel(row) - y)

    def fit(self) -> None:
        self.zoom_by(0)

    def point_at(self, entry: int) -> None:
        """Outlines this entry, and scrolls until it shows."""
        self.current = entry
        if drawing := self.drawing:
            row, column = self._middle_of(drawing, entry)
            self._scroll_by(_overhang(drawing.across, column), _overhang(drawing.down, row))
        self.viewport().update()

    @staticmethod
    def _middle_of(drawing: Drawing, entry: int) -> tuple[float, float]:
        return drawing.view.rows[entry] + 0.5, drawing.view.columns[entry] + 0.5

    def _lay_out(self) -> None:
        view, self.drawing = self.view, None
        if view is not None and len(view.entries):
            self.drawing = drawing = lay_out(
                view, self.font(), self.maximumViewportSize(), self.zoom
            )
            for bar, axis in (
                (self.horizontalScrollBar(), drawing.across),
                (self.verticalScrollBar(), drawing.down),
            ):
                bar.setRange(0, axis.extent - axis.length)
                bar.setPageStep(axis.length)
                bar.setSingleStep(LARGEST_CELL)
        self.scrollContentsBy(0, 0)

    def _scroll_by(self, x: float, y: float) -> None:
        for bar, distance in ((self.horizontalScrollBar(), x), (self.verticalScrollBar(), y)):
            bar.setValue(bar.value() + round(distance))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if drawing := self.drawing:
            drawing.across.scroll = self.horizontalScrollBar().value()
            drawing.down.scroll = self.verticalScrollBar().value()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.drawing:
            with QPainter(self.viewport()) as painter:
                self.drawing.paint(painter, self.palette(), self.current)

    def _entry_under(self, point: QPoint) -> int | None:
        if (drawing := self.drawing) is None:
            return None
        point = point - drawing.corner
        return entry_near(drawing.view, drawing.down, drawing.across, point.x(), point.y())

    def _choose(self, entry: int | None) -> None:
        if entry is not None:
            self.point_at(entry)
            self.chosen.emit(entry)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._dragged = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = self._dragged - event.position().toPoint()
        self._dragged = event.position().toPoint()
        self._scroll_by(moved.x(), moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if (point - self._pressed).manhattanLength() < QApplication.startDragDistance():
            self._choose(self._entry_under(point))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(ZOOM_STEP, event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 240), event.position())
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom_by(1 + event.value(), event.position())
                return True
        elif isinstance(event, QHelpEvent) and self.view:
            entry = self._entry_under(event.pos())
            tip = "" if entry is None else f"<p>{html.escape(describe(self.view, entry))}</p>"
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys, view = Qt.Key, self.view
        zooms = {
            keys.Key_Plus: ZOOM_STEP,
            keys.Key_Equal: ZOOM_STEP,
            keys.Key_Minus: 1 / ZOOM_STEP,
            keys.Key_0: 0,
        }
        moves = {
            keys.Key_Left: (0, -1),
            keys.Key_Right: (0, 1),
            keys.Key_Up: (-1, 0),
            keys.Key_Down: (1, 0),
        }
        key = next((known for known in (*zooms, *moves) if known == event.key()), None)
        if key in zooms:
            self.zoom_by(zooms[key])
        elif key in moves and view and self.drawing:
            self._choose(0 if self.current is None else _neighbour(view, self.current, *moves[key]))
        else:
            super().keyPressEvent(event)


def _overhang(axis: Axis, index: float) -> float:
    pixel = axis.pixel(index)
    return min(0, pixel - LARGEST_CELL) + max(0, pixel + LARGEST_CELL - axis.length)


def _neighbour(view: MatrixView, entry: int, rows: int, entries: int) -> int:
    """The arrow keys go from entry to entry, past the empty cells."""
    if entries:
        return min(max(0, entry + entries), len(view.entries) - 1)
    row = min(max(0, int(view.rows[entry]) + rows), view.shape[0] - 1)
    within = view.entries_in(row, row + 1)
    return int(within.start + np.abs(view.columns[within] - view.columns[entry]).argmin())
