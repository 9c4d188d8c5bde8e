"""Small parts that every tab uses. All show users' text as text, never as markup."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPalette, QTextCursor
from PySide6.QtWidgets import (
    QBoxLayout,
    QCommonStyle,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QStyle,
    QStyleOptionButton,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from tellmark.gui import icons, theme
from tellmark.text import utf16_length

Part = QWidget | QLayout | None
"""In a row or a column, None is a stretch."""


class Label(QLabel):
    def __init__(
        self,
        text: str = "",
        *,
        tone: theme.Tone | None = None,
        scale: float = 1,
        bold: bool = False,
        wrap: bool = True,
    ) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        self.setFont(font)
        self.set_tone(tone)

    def set_tone(self, tone: theme.Tone | None) -> None:
        self._tone = tone
        palette = QPalette()
        if tone:
            palette.setColor(QPalette.ColorRole.WindowText, theme.ink(tone))
        self.setPalette(palette)

    def changeEvent(self, event: QEvent) -> None:
        tone = getattr(self, "_tone", None)
        if (
            tone
            and event.type() == QEvent.Type.PaletteChange
            and self.palette().windowText().color() != theme.ink(tone)
        ):
            self.set_tone(tone)
        super().changeEvent(event)


class _PrimaryButton(QPushButton):
    """Painted here, since no system's style can be asked for a filled button."""

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.isEnabled():
            super().paintEvent(event)
            return
        fill = theme.ACCENT.darker(125 if self.isDown() else 110 if self.underMouse() else 100)
        option = QStyleOptionButton()
        self.initStyleOption(option)
        option.palette.setColor(QPalette.ColorRole.ButtonText, Qt.GlobalColor.white)
        option.icon = QIcon(self.icon().pixmap(32, QIcon.Mode.Selected))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().windowText().color() if self.hasFocus() else fill)
            painter.setBrush(fill)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            # The common style's label takes the palette's colour on every system.
            QCommonStyle().drawControl(
                QStyle.ControlElement.CE_PushButtonLabel, option, painter, self
            )


def heading(text: str) -> Label:
    return Label(text, bold=True, scale=1.15, wrap=False)


def keep_place(widget: QWidget) -> None:
    """Nothing else moves when it is shown or hidden."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


def button(
    text: str,
    clicked: Callable[[], object],
    *,
    primary: bool = False,
    tip: str = "",
    icon: str = "",
) -> QPushButton:
    made = _PrimaryButton(text) if primary else QPushButton(text)
    if icon:
        made.setIcon(icons.named(icon))
    made.clicked.connect(lambda: clicked())
    made.setToolTip(tip)
    made.setAutoDefault(False)
    if primary:
        font = made.font()
        font.setBold(True)
        made.setFont(font)
    return made


def _fill(layout: QBoxLayout, parts: Iterable[Part]) -> None:
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: Part) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts)
    return layout


def column(*parts: Part) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts)
    return layout


def panel(layout: QLayout) -> QWidget:
    """A layout as a widget with no margin, for a splitter or a stack."""
    widget = QWidget()
    layout.setContentsMargins(0, 0, 0, 0)
    widget.setLayout(layout)
    return widget


class EmptyState(QWidget):
    """What a tab is for and how to begin, shown while it has nothing else."""

    def __init__(self, title: str, text: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.title, self.text = Label(title, scale=1.5, bold=True), Label(text, tone="quiet")
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = panel(column(self.title, self.text, row(None, *buttons, None)))
        middle.layout().setSpacing(14)  # type: ignore[union-attr]
        middle.setFixedWidth(600)
        self.setLayout(column(None, row(None, middle, None), None))


class TextView(QPlainTextEdit):
    """Read-only text with highlighted spans."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)

    def show_text(
        self, text: str, spans: Iterable[tuple[int, int]] = (), colour: QColor | None = None
    ) -> None:
        # One character for one, so that the spans stay in place.
        self.setPlainText(text.replace("\r", " ").replace("\f", " "))
        selections = []
        position = offset = 0
        for start, end in sorted(spans):
            position += utf16_length(text[offset:start])
            offset = start
            selection = QTextEdit.ExtraSelection()
            cursor = QTextCursor(self.document())
            cursor.setPosition(position)
            cursor.setPosition(
                position + utf16_length(text[start:end]), QTextCursor.MoveMode.KeepAnchor
            )
            selection.cursor = cursor
            selection.format.setBackground(colour or theme.highlight())
            selections.append(selection)
        self.setExtraSelections(selections)
        if selections:
            first = QTextCursor(self.document())
            first.setPosition(selections[0].cursor.selectionStart())
            self.setTextCursor(first)
            self.centerCursor()
