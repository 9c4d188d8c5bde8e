"""Line icons, drawn when they are shown, so that they are sharp and follow the system into the dark."""

from functools import cache

from PySide6.QtCore import QPoint, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QIconEngine, QPainter, QPen, QPixmap

from tellmark.gui import theme

_GRID = 24
_RING = "12,12,9"
_PAGE = "6,3 14,3 19,8 19,21 6,21 6,3"
# Strokes on a 24 by 24 grid, divided by "|": a line through points, or a circle as x,y,radius.
_SHAPES = {
    "good": f"{_RING}|8,12 11,15 16,9",
    "bad": "8,3 16,3 21,8 21,16 16,21 8,21 3,16 3,8 8,3|9,9 15,15|15,9 9,15",
    "warn": "12,3 22,20 2,20 12,3|12,10 12,13.5|12,16.8 12,17",
    "info": f"{_RING}|12,11 12,16|12,7.8 12,8",
    "manuscript": f"{_PAGE}|9,12 16,12|9,16 16,16",
    "audit": "2,5 22,5 22,19 2,19 2,5|12,5 12,19|7,12,2|15,10 19,10|15,14 19,14",
    "detect": "10,10,7|15,15 21,21",
    "case": "3,8 21,8 21,20 3,20 3,8|9,8 9,4 15,4 15,8|3,13 21,13",
    "screen": "12,2 20,5 20,13 17,18 12,22 7,18 4,13 4,5 12,2|9,12 11,14 15,9",
    "rehearse": f"{_RING}|10,8 16,12 10,16 10,8",
    "add": "12,5 12,19|5,12 19,12",
    "person": "12,8,4|4,21 5,17 9,15 15,15 19,17 20,21",
    "mail": "3,5 21,5 21,19 3,19 3,5|3,6 12,13 21,6",
    "folder": "3,5 10,5 12,8 21,8 21,19 3,19 3,5",
    "inbox": "3,13 6,5 18,5 21,13 21,19 3,19 3,13 8,13 10,16 14,16 16,13 21,13",
    "send": "21,3 14,21 11,13 3,10 21,3|21,3 11,13",
    "review": "3,4 21,4 21,16 11,16 6,21 6,16 3,16 3,4|7,8 17,8|7,12 14,12",
    "down": "7,10 12,15 17,10",
}


class _Engine(QIconEngine):
    def __init__(self, shape: str, tone: theme.Tone | None) -> None:
        super().__init__()
        self._shape, self._tone = shape, tone

    def clone(self) -> QIconEngine:
        return _Engine(self._shape, self._tone)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        palette = QGuiApplication.palette()
        colour = theme.ink(self._tone) if self._tone else palette.windowText().color()
        if mode == QIcon.Mode.Selected:
            colour = palette.highlightedText().color()
        elif mode == QIcon.Mode.Disabled:
            colour.setAlpha(90)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(rect.topLeft())
        painter.scale(rect.width() / _GRID, rect.height() / _GRID)
        ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        painter.setPen(QPen(colour, 2, Qt.PenStyle.SolidLine, *ends))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for stroke in _SHAPES[self._shape].split("|"):
            points = [[*map(float, point.split(","))] for point in stroke.split()]
            if len(points) == 1:
                x, y, radius = points[0]
                painter.drawEllipse(QPointF(x, y), radius, radius)
            else:
                painter.drawPolyline([QPointF(x, y) for x, y in points])
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return picture


@cache
def named(shape: str, tone: theme.Tone | None = None) -> QIcon:
    return QIcon(_Engine(shape, tone))


def of_tone(tone: theme.Tone | None) -> QIcon | None:
    """Each tone has a shape of its own, so that no status rests on its colour alone."""
    return named(tone, tone) if tone and tone in _SHAPES else None
