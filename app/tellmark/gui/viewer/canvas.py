"""One page on a scrolling desk. It paints what it is given, and never reads a PDF."""

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from tellmark.documents.views import PageView, Picture
from tellmark.gui import theme
from tellmark.model.findings import Box

_DESK = 10  # pixels around the page
_SMALLEST_OUTLINE = _CALLOUT_GAP = 10
_OUTLINE, _MARKER = QColor(214, 122, 0), QColor(255, 200, 0, 80)  # on paper, in either theme


class PageCanvas(QAbstractScrollArea):
    moved = Signal()
    """Another part of the page is in view, or it has another size."""
    zoom_asked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The page as a person sees it")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.view: PageView | None = None
        self.detail: Picture | None = None
        self.boxes: list[Box] = []
        self.message = ""
        self.zoom = 0.0
        """Screen points to the page's point; 0 fits the page's width."""
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(30)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 120)

    @property
    def fitted_width(self) -> int:
        return max(50, self.viewport().width() - 2 * _DESK)

    @property
    def scale(self) -> float:
        return self.zoom or self.fitted_width / (self.view.size[0] if self.view else 612)

    def show_page(self, view: PageView | None, message: str = "") -> None:
        self.view, self.detail, self.message = view, None, message
        self._fit_bars()

    def set_boxes(self, boxes: list[Box]) -> None:
        self.boxes = boxes
        self.viewport().update()

    def set_detail(self, detail: Picture) -> None:
        self.detail = detail
        self.viewport().update()

    def set_zoom(self, zoom: float) -> None:
        """Keeps an outlined place in view if one is, and otherwise the middle."""
        seen = _rect(self.part_in_view())
        outlined = [box for box in self.boxes if seen.intersects(_rect(box))]
        self.zoom = zoom
        self._fit_bars()
        self.centre_on(outlined[0] if outlined else _box(seen))

    def centre_on(self, box: Box) -> None:
        middle = _rect(box).center() * self.scale + QPointF(_DESK, _DESK)
        self.horizontalScrollBar().setValue(_bounded(middle.x() - self.viewport().width() / 2))
        self.verticalScrollBar().setValue(_bounded(middle.y() - self.viewport().height() / 2))

    def part_in_view(self) -> Box:
        size = self.viewport().size().toSizeF()
        return _box(QRectF(-self._origin() / self.scale, size / self.scale))

    def _fit_bars(self) -> None:
        size = self.view.size if self.view else (0, 0)
        bars = self.horizontalScrollBar(), self.verticalScrollBar()
        room = self.viewport().width(), self.viewport().height()
        for bar, side, seen in zip(bars, size, room, strict=True):
            bar.setRange(0, _bounded(side * self.scale + 2 * _DESK - seen))
            bar.setPageStep(seen)
        self.viewport().update()

    def _origin(self) -> QPointF:
        spare = self.viewport().width() - (self.view.size[0] if self.view else 0) * self.scale
        left = max(_DESK, round(spare / 2)) - self.horizontalScrollBar().value()
        return QPointF(left, _DESK - self.verticalScrollBar().value())

    def _on_screen(self, box: Box) -> QRectF:
        rect = _rect(box)
        return QRectF(self._origin() + rect.topLeft() * self.scale, rect.size() * self.scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, room = QPainter(self.viewport()), self.viewport().rect()
        painter.fillRect(
            room, self.palette().window().color().darker(135 if theme.is_dark() else 115)
        )
        if self.view is None:
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(room.adjusted(30, 0, -30, 0), flags, self.message)
            return
        painter.setRenderHints(
            QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
        )
        for picture in filter(None, (self.view.picture, self.detail)):
            self._draw(painter, picture, self._on_screen(picture.box))
        painter.setPen(QPen(_OUTLINE, 1.5))
        painter.setBrush(_MARKER)
        for box in self.boxes:
            outline = self._on_screen(_clamped(box, self.view.size))
            grow = max(2, (_SMALLEST_OUTLINE - min(outline.width(), outline.height())) / 2)
            painter.drawRoundedRect(outline + QMarginsF(grow, grow, grow, grow), 3, 3)
        if self.boxes and self.view.close_up:
            self._draw_close_up(painter, self.view.close_up, self.view.size)

    def _draw_close_up(
        self, painter: QPainter, picture: Picture, page: tuple[float, float]
    ) -> None:
        """A callout beside the first outline, on the side of the page's middle."""
        outline = self._on_screen(self.boxes[0])
        place = QRectF(0, 0, picture.width, picture.height)
        place.setSize(place.size() / self.devicePixelRatioF())
        side = -1 if self.boxes[0][1] > page[1] / 2 else 1
        away = side * ((outline.height() + place.height()) / 2 + _CALLOUT_GAP)
        middle = self._on_screen((0, 0, *page)).center().x()
        place.moveCenter(QPointF(middle, outline.center().y() + away))
        tip = outline.center() + QPointF(0, side * (outline.height() / 2 + 2))
        painter.drawLine(tip, QPointF(tip.x(), place.center().y()))
        self._draw(painter, picture, place)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(place, 3, 3)

    def _draw(self, painter: QPainter, picture: Picture, place: QRectF) -> None:
        image = QImage(
            picture.pixels,
            picture.width,
            picture.height,
            picture.width * 3,
            QImage.Format.Format_RGB888,
        )
        ratio = self.devicePixelRatioF()
        if abs(place.width() * ratio - picture.width) < 2:  # pixel for pixel, to stay sharp
            corner = QPointF((place.topLeft() * ratio).toPoint()) / ratio
            place = QRectF(corner, image.size().toSizeF() / ratio)
        painter.drawImage(place, image)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        bar = self.verticalScrollBar()
        at_foot = 0 < bar.maximum() == bar.value()
        self._fit_bars()
        if at_foot:
            bar.setValue(bar.maximum())
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.angleDelta().y():
            self.zoom_asked.emit(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)


def _rect(box: Box) -> QRectF:
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:]))


def _box(rect: QRectF) -> Box:
    return rect.left(), rect.top(), rect.right(), rect.bottom()


def _clamped(box: Box, size: tuple[float, float]) -> Box:
    """Text outside the page is pointed out at the nearest edge."""
    left, top, right, bottom = (min(max(edge, 0), size[n % 2]) for n, edge in enumerate(box))
    return left, top, right, bottom


def _bounded(pixels: float) -> int:
    return round(min(1e9, max(0, pixels)))
