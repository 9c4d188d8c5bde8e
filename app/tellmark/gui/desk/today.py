"""What needs attention today. Every tile is always in its place, whether or not it has a count."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from tellmark.gui import icons, theme

_ICON = 22


class Tile(QAbstractButton):
    def __init__(self, caption: str, icon: str, tone: theme.Tone, tip: str) -> None:
        super().__init__()
        self._caption, self._icon, self._tone = caption, icon, tone
        self.setToolTip(f"<p>{tip}</p>")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.show_count(0)

    def show_count(self, count: int) -> None:
        self.count = count
        self.setText(f"{count:,} {self._caption}")

    def sizeHint(self) -> QSize:
        return QSize(140, 3 * self.fontMetrics().height() + 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        tone: theme.Tone = self._tone if self.count else "quiet"
        stands_out = self.isChecked() or self.hasFocus() or self.underMouse()
        box = self.rect().adjusted(_ICON + 20, 4, -4, -5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edge = theme.ink(tone) if stands_out else theme.wash("quiet")
            painter.setPen(QPen(edge, 2.5 if self.isChecked() else 1))
            painter.setBrush(theme.wash(tone) if self.count else self.palette().base())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 7, 7)
            top = (self.height() - _ICON) // 2
            icons.named(self._icon, tone).paint(painter, 11, top, _ICON, _ICON)
            painter.setPen(self.palette().text().color() if self.count else theme.ink("quiet"))
            painter.drawText(box, Qt.AlignmentFlag.AlignBottom, self._caption)
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * 1.4)
            font.setBold(True)
            painter.setFont(font)
            painter.drawText(box, Qt.AlignmentFlag.AlignTop, f"{self.count:,}")
