"""Paints X with its bands, the names of its groups and, where they fit, of its rows and columns."""

from dataclasses import dataclass
from math import cos, radians, sin

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPalette, QPen

from tellmark.gui import theme
from tellmark.gui.detect.layout import LARGEST_CELL, Axis, fitted_cells, lit_pixels
from tellmark.gui.detect.legend import band, coloured
from tellmark.gui.detect.shapes import shaped
from tellmark.gui.evidence_view import legible
from tellmark.steps.views.matrix_view import MatrixView

_ROW_NAMES, _COLUMN_NAMES = 160, 90
"""The room for names, to the right and below."""
_BAR, _MARGIN, _SLANT = 3, 8, 35
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _row_titles(view: MatrixView) -> list[str]:
    return [
        f"Flagged or held: {view.found_rows:,}",
        f"Reviews kept: {view.kept_rows - view.found_rows:,}",
        f"Discarded reviews (I): {view.shape[0] - view.kept_rows:,}",
    ]


def _bold(font: QFont) -> QFont:
    font = QFont(font)
    font.setBold(True)
    return font


@dataclass
class Drawing:
    view: MatrixView
    down: Axis
    across: Axis
    corner: QPoint
    """Of the plot, inside the titles."""
    font: QFont
    size: QSize

    def paint(self, painter: QPainter, palette: QPalette, chosen: int | None) -> None:
        painter.translate(self.corner)
        plot = QRectF(0, 0, self.across.length, self.down.length)
        self._titles(painter, palette)
        self._names(painter, palette)
        painter.setClipRect(plot.adjusted(0, 0, 1, 1))
        (top, bottom), (left, right) = _seen_part(self.down, 2), _seen_part(self.across, 1)
        painter.fillRect(QRectF(0, top, plot.width(), max(0, bottom - top)), band())
        painter.fillRect(QRectF(left, 0, max(0, right - left), plot.height()), band())
        self._lines(painter, plot)
        self._entries(painter)
        if chosen is not None:
            self._choice(painter, palette, chosen)

    def _entries(self, painter: QPainter) -> None:
        pixels = lit_pixels(self.view, self.down, self.across)
        pixels = shaped(pixels, self.down.dots()[2], self.across.dots()[2])
        painter.drawImage(0, 0, coloured(pixels))

    def _lines(self, painter: QPainter, plot: QRectF) -> None:
        down, across, size = self.down, self.across, _line_height(self.font)
        for alpha, rows, columns in (
            (40, down.roomy(size), across.roomy(size)),
            (130, down.bounds, across.bounds),
        ):
            colour = theme.ink("quiet")
            colour.setAlpha(alpha)
            painter.setPen(colour)
            for y in {round(down.pixel(row)) for row in rows}:
                painter.drawLine(QLineF(0, y, plot.width(), y))
            for x in {round(across.pixel(column)) for column in columns}:
                painter.drawLine(QLineF(x, 0, x, plot.height()))

    def _choice(self, painter: QPainter, palette: QPalette, entry: int) -> None:
        row, column = int(self.view.rows[entry]), int(self.view.columns[entry])
        x, y = self.across.pixel(column), self.down.pixel(row)
        cell = QRectF(x, y, self.across.pixel(column + 1) - x, self.down.pixel(row + 1) - y)
        wide, high = max(1, 6 - cell.width() / 2), max(1, 6 - cell.height() / 2)
        painter.setPen(QPen(palette.text().color(), 2))
        painter.drawRect(cell.adjusted(-wide + 1, -high + 1, wide, high))

    def _titles(self, painter: QPainter, palette: QPalette) -> None:
        view, kept = self.view, palette.text().color()
        painter.setFont(_bold(self.font))
        inks = (theme.ink("bad"), kept, theme.ink("info"))
        for group, (title, ink) in enumerate(zip(_row_titles(view), inks, strict=True)):
            top, bottom = _seen_part(self.down, group)
            if bottom > top:
                painter.fillRect(QRectF(-2 * _BAR, top + 1, _BAR, bottom - top - 1), ink)
                room = QRectF(-self.corner.x(), top, self.corner.x() - 4 * _BAR, bottom - top)
                _write(painter, room, _RIGHT, title, ink)
        titles = (
            f"Watermarks kept: {view.kept_columns:,}",
            f"Discarded watermarks (J): {view.shape[1] - view.kept_columns:,}",
        )
        free = 0.0
        for group, (title, ink) in enumerate(zip(titles, inks[1:], strict=True)):
            left, right = _seen_part(self.across, group)
            if right > left:
                painter.fillRect(QRectF(left + 1, -2 * _BAR, right - left - 1, _BAR), ink)
                width = painter.fontMetrics().horizontalAdvance(title)
                x = max(free, min(left + 1, right - width))
                _write(
                    painter,
                    QRectF(x, -self.corner.y(), width, self.corner.y() - 2 * _BAR),
                    _LEFT,
                    title,
                    ink,
                )
                free = x + width + 16

    def _names(self, painter: QPainter, palette: QPalette) -> None:
        view, down, across, size = self.view, self.down, self.across, _line_height(self.font)
        painter.setFont(self.font)
        beside = self.size.width() - self.corner.x() - across.length - 3 * _MARGIN
        below = self.size.height() - self.corner.y() - down.length - 3 * _MARGIN
        slanted = int(min(below / sin(radians(_SLANT)), beside / cos(radians(_SLANT))))

        def write(x: float, y: float, angle: int, name: str, room: int, discarded: bool) -> None:
            painter.save()
            painter.translate(x, y)
            painter.rotate(angle)
            short = painter.fontMetrics().elidedText(
                legible(name), Qt.TextElideMode.ElideRight, room
            )
            ink = theme.ink("info") if discarded else palette.text().color()
            _write(painter, QRectF(6, -size, room, 2 * size), _LEFT, short, ink)
            painter.restore()

        for row in down.roomy(size):
            if 0 <= (y := down.pixel(row + 0.5)) <= down.length:
                name = view.review_name(row)
                write(across.length, y, 0, name, beside, row >= view.kept_rows)
        for column in across.roomy(size):
            if 0 <= (x := across.pixel(column + 0.5)) <= across.length:
                name = view.watermarks[column]
                write(x - 4, down.length + 3, _SLANT, name, slanted, column >= view.kept_columns)


def lay_out(view: MatrixView, font: QFont, size: QSize, zoom: float) -> Drawing:
    """At zoom 1 it all fits in `size`."""
    titles, line = QFontMetrics(_bold(font)), _line_height(font)
    corner = QPoint(
        max(map(titles.horizontalAdvance, _row_titles(view))) + 20, titles.height() + 12
    )
    rows = (0, view.found_rows, view.kept_rows, view.shape[0])
    columns = (0, view.kept_columns, view.shape[1])
    height, width = size.height() - corner.y() - _MARGIN, size.width() - corner.x() - _MARGIN

    def rooms(zoom: float) -> tuple[int, int]:
        """What is left for the plot. Names of rows take width; those of columns slant, and take both."""
        named_rows, named_columns = (
            (fitted_cells(bounds, room) * zoom >= line)[np.diff(bounds) > 0].any()
            for bounds, room in ((rows, height), (columns, width))
        )
        return int(height - _COLUMN_NAMES * named_columns), int(
            width - _ROW_NAMES * (named_rows or named_columns)
        )

    scroll_bar = 2 * _MARGIN if zoom > 1 else 0
    down, across = (
        Axis(bounds, np.minimum(fitted_cells(bounds, fit) * zoom, LARGEST_CELL), room - scroll_bar)
        for bounds, fit, room in zip((rows, columns), rooms(1), rooms(zoom), strict=True)
    )
    return Drawing(view, down, across, corner, font, size)


def _line_height(font: QFont) -> int:
    return min(LARGEST_CELL, QFontMetrics(font).height())


def _seen_part(axis: Axis, group: int) -> tuple[float, float]:
    first, end = axis.bounds[group : group + 2]
    return max(0, axis.pixel(first)), min(axis.length, axis.pixel(end))


def _write(
    painter: QPainter, room: QRectF, align: Qt.AlignmentFlag, text: str, ink: QColor
) -> None:
    painter.setPen(ink)
    painter.drawText(room, int(align) | int(Qt.TextFlag.TextDontClip), text)
