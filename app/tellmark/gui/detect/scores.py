"""A scored layer's picture: each tested review's p-value against the threshold."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame

from tellmark.detection.matrix import Bools, Floats
from tellmark.gui import theme
from tellmark.gui.detect.legend import sign
from tellmark.steps.views.matrix_view import Entry
from tellmark.steps.views.review_views import Scores
from tellmark.text import odds

_MANY, _REACH = 2_000, 8
_NAMED = {6: "1 in a million", 9: "1 in a billion", 12: "1 in a trillion"}
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


class ScorePicture(QFrame):
    chosen = Signal(int)
    """A review's id."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Picture of the reviews' p-values against the threshold")
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scores: Scores | None = None
        self._current: int | None = None
        self._decades = 6

    def show_scores(self, scores: Scores) -> None:
        self.scores, self._current = scores, None
        strictest = scores.thresholds[scores.thresholds > 0].min(initial=1e-3)
        self._decades = 3 * int(np.ceil(-np.log10(strictest) / 3 + 0.7))
        self.update()

    def _plot(self) -> QRectF:
        left = self.fontMetrics().horizontalAdvance(f"≤ {_NAMED[12]}") + 20
        return QRectF(self.rect()).adjusted(left, 16, -16, -2 * self.fontMetrics().height())

    def _heights(self, p_values: Floats) -> Floats:
        plot, floor = self._plot(), 10.0**-self._decades
        return plot.bottom() + np.log10(np.clip(p_values, floor, 1)) / self._decades * plot.height()

    def places(self) -> tuple[Floats, Floats]:
        assert self.scores is not None
        plot, count = self._plot(), len(self.scores.p_values)
        xs = plot.left() + (np.arange(count) + 0.5) * plot.width() / max(1, count)
        return xs, self._heights(self.scores.p_values)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if self.scores and len(self.scores.p_values):
                self._scale(painter)
                self._points(painter, self.scores)
                self._threshold(painter, self.scores)
        super().paintEvent(event)

    def _scale(self, painter: QPainter) -> None:
        plot = self._plot()
        for decade in range(0, self._decades + 1, 3):
            y = float(self._heights(np.array([10.0**-decade]))[0])
            painter.setPen(theme.wash("quiet"))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            name = _NAMED.get(decade, f"1e-{decade}" if decade > 3 else f"1 in {10**decade:,}")
            painter.setPen(theme.ink("quiet"))
            shown = "≤ " * (decade == self._decades) + name if decade else "p = 1"
            painter.drawText(QRectF(0, y - 20, plot.left() - 8, 40), _RIGHT, shown)
        below = QRectF(plot.bottomLeft(), QPointF(plot.right(), self.height()))
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, "Reviews, in the order of testing")

    def _points(self, painter: QPainter, scores: Scores) -> None:
        xs, ys = self.places()
        size = 4 if len(xs) > _MANY else 9

        def draw(which: Bools, entry: Entry) -> None:
            lit = np.zeros((self.width() // 3 + 2, self.height() // 3 + 2), np.bool_)
            spots = np.round(np.stack([xs[which], ys[which]]) / 3).astype(np.int64)
            lit[tuple(np.clip(spots.T, 0, np.array(lit.shape) - 1).T)] = True
            dot = sign(entry, size)
            for x, y in (np.argwhere(lit) * 3 - size // 2).tolist():
                painter.drawPixmap(x, y, dot)

        draw(~scores.flagged & ~scores.held, Entry.INNOCENT)
        draw(scores.flagged, Entry.FLAGGED)
        draw(scores.held, Entry.HELD)
        if self._current is not None:
            painter.setPen(QPen(self.palette().text().color(), 2))
            painter.drawRect(QRectF(xs[self._current] - 7, ys[self._current] - 7, 14, 14))

    def _threshold(self, painter: QPainter, scores: Scores) -> None:
        """Each run has its own, so the line is a staircase."""
        plot, levels = self._plot(), scores.thresholds
        starts = np.flatnonzero(np.diff(levels, prepend=-1))
        xs = (plot.left() + np.append(starts, len(levels)) * plot.width() / len(levels)).tolist()
        ys = self._heights(levels[starts]).tolist()
        painter.setPen(QPen(theme.ink("info"), 2))
        for left, right, y in zip(xs, xs[1:], ys, strict=False):
            painter.drawLine(QLineF(left, y, right, y))
        room = QRectF(plot.left(), ys[-1], plot.width(), self.fontMetrics().height() + 6)
        painter.drawText(room, _RIGHT, f"Threshold for a flag: {odds(float(levels[-1]))}")

    def _choose(self, at: int) -> None:
        assert self.scores is not None
        self._current = at
        self.update()
        self.chosen.emit(int(self.scores.review_ids[at]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.scores and len(self.scores.p_values):
            xs, ys = self.places()
            distances = np.hypot(xs - event.position().x(), ys - event.position().y())
            if distances.min() <= _REACH:
                self._choose(int(distances.argmin()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Down and Up go through the reviews from the smallest p-value on."""
        step = {Qt.Key.Key_Down.value: 1, Qt.Key.Key_Up.value: -1}.get(event.key())
        if step and self.scores and len(self.scores.p_values):
            order = np.argsort(self.scores.p_values, kind="stable")
            rank = 0 if self._current is None else int(np.argmax(order == self._current)) + step
            self._choose(int(order[min(max(0, rank), len(order) - 1)]))
        else:
            super().keyPressEvent(event)
