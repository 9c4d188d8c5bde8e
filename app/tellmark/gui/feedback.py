"""How the window tells of progress, notices and errors."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMessageBox, QProgressBar, QSizePolicy, QWidget

from tellmark.errors import TellmarkError
from tellmark.faults import Fault
from tellmark.gui import dialogs, theme
from tellmark.gui.task_queue import TaskQueue
from tellmark.gui.widgets import Label, button, keep_place, row
from tellmark.logs import log_file
from tellmark.text import clipped

_LONGEST_NOTICE = 700
_MOST_IN_A_BOX, _LONGEST_IN_A_BOX = 3, 1_200


class Banner(QWidget):
    """It keeps its place and its size while hidden, so that nothing moves when a notice comes."""

    told = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.label = Label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._text = ""
        self.setAutoFillBackground(True)
        self.more = button("Read all", self._show_all)
        layout = row(self.label, self.more, button("Hide", self.hide))
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 4, 6, 4)
        self.setLayout(layout)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 10)
        for each in (self, self.more):
            keep_place(each)
        self.hide()

    def tell(self, text: str) -> None:
        self._text = text
        self.label.setText(clipped(text, _LONGEST_NOTICE))
        self.setVisible(bool(text))
        self.told.emit()
        self._fit()

    def _fit(self) -> None:
        cut = self.label.heightForWidth(self.label.width()) > self.label.height()
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop if cut else Qt.AlignmentFlag.AlignVCenter)
        self.more.setVisible(cut or len(self._text) > _LONGEST_NOTICE)

    def _show_all(self) -> None:
        show_sentences(self, "", [self._text], QMessageBox.Icon.Information)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.wash("info"))
            painter.drawRoundedRect(self.rect(), 6, 6)


class ProgressStrip(QWidget):
    def __init__(self, queue: TaskQueue) -> None:
        super().__init__()
        self._queue = queue
        self._label, self._bar = Label(wrap=False), QProgressBar()
        self._bar.setFixedWidth(90)
        self._bar.setTextVisible(False)
        self._label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._label.setFixedWidth(210)
        self._label.setWordWrap(True)
        self._bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", self._cancel)
        layout = row(self._label, self._bar, self.cancel)
        layout.setContentsMargins(0, 0, 4, 0)
        self.setLayout(layout)
        keep_place(self)
        self.hide()
        queue.started.connect(self._show)
        queue.progressed.connect(self._show)
        queue.finished.connect(self._finished)

    def _show(self, label: str, done: int = 0, total: int = 0) -> None:
        self._label.setText(f"{label}: {done:,} of {total:,}" if total else f"{label}…")
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        self.show()

    def _cancel(self) -> None:
        self._queue.interrupt()
        self.cancel.setEnabled(False)

    def _finished(self) -> None:
        self.cancel.setEnabled(True)
        self.hide()


def show_failure(parent: QWidget, failure: TellmarkError) -> None:
    if isinstance(failure, Fault):
        failure.log()
        text = f"{failure}\n\nThe log, which holds no review text and no marks, is {log_file()}"
        box = dialogs.message_box(parent, QMessageBox.Icon.Critical, text)
        box.setDetailedText(failure.trace)
    else:
        box = dialogs.message_box(parent, QMessageBox.Icon.Warning, str(failure))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def show_sentences(
    parent: QWidget,
    first: str,
    sentences: list[str],
    icon: QMessageBox.Icon = QMessageBox.Icon.Warning,
) -> None:
    """However many there are, and however long, the box fits the screen."""
    shown = [first, *(clipped(each, _LONGEST_IN_A_BOX) for each in sentences[:_MOST_IN_A_BOX])]
    if (more := len(sentences) - _MOST_IN_A_BOX) > 0:
        shown.append(f"… and {more:,} more.")
    box = dialogs.message_box(parent, icon, "\n\n".join(shown).strip())
    if shown[1:] != sentences:
        box.setDetailedText("\n".join(sentences))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
