"""How the window tells of progress, notices and errors."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMessageBox, QProgressBar, QWidget

from tellmark.errors import Cancelled, TellmarkError
from tellmark.faults import Fault
from tellmark.gui import dialogs, theme
from tellmark.gui.task_queue import TaskQueue
from tellmark.gui.widgets import Label, button, row
from tellmark.logs import log_file
from tellmark.text import clipped

_PATIENCE_MS = 3000
_LONGEST_NOTICE = 700


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.label = Label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self.label, button("Hide", self.hide))
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 4, 10, 4)
        self.setLayout(layout)
        self.hide()

    def tell(self, text: str) -> None:
        self.label.setText(clipped(text, _LONGEST_NOTICE))
        self.setVisible(bool(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        QPainter(self).fillRect(self.rect(), theme.wash("info"))


class ProgressStrip(QWidget):
    def __init__(self, queue: TaskQueue) -> None:
        super().__init__()
        self._queue = queue
        self._label, self._bar = Label(wrap=False), QProgressBar()
        self._bar.setFixedWidth(240)
        self._bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", self._cancel)
        # Some steps, such as a solver, report nothing for long; those are ended instead.
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: queue.stop(Cancelled()))
        layout = row(self._label, self._bar, self.cancel)
        layout.setContentsMargins(0, 0, 4, 0)
        self.setLayout(layout)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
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
        self._queue.cancel()
        self.cancel.setEnabled(False)
        self._patience.start()

    def _finished(self) -> None:
        self._patience.stop()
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
