"""A worker process and its queue of tasks. Threads would share the GIL and stall the window."""

import multiprocessing
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from tellmark.errors import Cancelled, TellmarkError
from tellmark.gui.worker import Call, serve

_STOPPED = "That took too long or crashed, and was stopped; nothing was lost."
_PATIENCE_MS = 3000


@dataclass
class Task:
    key: str
    call: Call
    done: Callable[[Any], object] | None
    failed: Callable[[TellmarkError], object]
    part: Callable[[Any], object] | None = None
    then: Callable[[], object] | None = None
    """Called after it has ended, in whatever way."""
    wanted: bool = True
    cancelled: bool = False


class TaskQueue(QObject):
    started = Signal(str)
    progressed = Signal(str, int, int)
    finished = Signal()
    _received = Signal(object)

    def __init__(self, parent: QObject, time_limit: float = 0, *, unhurried: bool = False) -> None:
        """If `unhurried`, a task starts only when the window has finished what it is doing. Until
        then, a newer one can replace it at no cost."""
        super().__init__(parent)
        self._context = multiprocessing.get_context("spawn")
        self._process: Any = None
        self._pipe: Any = None
        self._cancel: Any = None
        self._queue: list[Task] = []
        self._running: Task | None = None
        self._watchdog = QTimer(self, singleShot=True, interval=int(time_limit * 1000))
        self._watchdog.timeout.connect(self._give_up)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self.stop(Cancelled()))
        self.cancel_came_late = False
        """True in the `done` of a task that finished in spite of Cancel: no next step may start."""
        pause = QTimer(self, singleShot=True, interval=0)
        pause.timeout.connect(self._next)
        self._go_on: Callable[[], None] = pause.start if unhurried else self._next
        self._received.connect(self._handle, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._running is not None or bool(self._queue)

    def submit(self, task: Task, *, first: bool = False) -> None:
        self._queue.insert(0 if first else len(self._queue), task)
        self._go_on()

    def forget(self, key: str | None = None) -> None:
        """Drops the tasks with this key, or all; the answer to a running one is ignored."""
        self._queue = [task for task in self._queue if key not in (None, task.key)]
        if self._running and key in (None, self._running.key):
            self._running.wanted = False
            self.cancel()

    def is_running(self, key: str) -> bool:
        return self._running is not None and self._running.key == key

    def cancel(self) -> None:
        """Asks the running task to stop at its next report of progress."""
        if self._running:
            self._running.cancelled = True
            self._cancel.value = 1

    def interrupt(self) -> None:
        """As `cancel`. Some steps, such as a solver, report nothing for long; those are ended."""
        if self._running:
            self.cancel()
            self._patience.start()

    def warm_up(self) -> None:
        if self._process is None:
            self._pipe, theirs = self._context.Pipe()
            self._cancel = self._context.RawValue("b", 0)
            self._process = self._context.Process(
                target=serve, args=(theirs, self._cancel), daemon=True
            )
            self._process.start()
            theirs.close()

    def stop(self, why: TellmarkError | None = None) -> None:
        """Ends the process at once. SQLite undoes a change that was under way."""
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._process = None
        if why is None:
            self._queue.clear()
        if task := self._running:
            task.wanted = task.wanted and why is not None
            self._handle((task, "failed", why))

    def _give_up(self) -> None:
        self.stop(TellmarkError(_STOPPED))

    def _next(self) -> None:
        if self._running or not self._queue:
            return
        self._running = task = self._queue.pop(0)
        self.warm_up()
        self._cancel.value = 0
        if self._watchdog.interval():
            self._watchdog.start()
        threading.Thread(target=self._converse, args=(task, self._pipe), daemon=True).start()
        self.started.emit(task.key)

    def _converse(self, task: Task, pipe: Any) -> None:
        kind = ""
        try:
            pipe.send(task.call)
            while kind not in ("done", "failed"):
                kind, value = pipe.recv()
                self._received.emit((task, kind, value))
        except (EOFError, OSError):
            if task is self._running:
                self._received.emit((task, "lost", None))

    def _handle(self, message: tuple[Task, str, Any]) -> None:
        task, kind, value = message
        if task is not self._running:
            return
        if kind == "lost":
            self._give_up()
        elif kind == "progress":
            self.progressed.emit(*value)
        elif kind == "part":
            if task.wanted and task.part:
                task.part(value)
        else:
            self._running = None
            self._watchdog.stop()
            self._patience.stop()
            self.cancel_came_late = task.cancelled
            try:
                if task.wanted and kind == "failed":
                    task.failed(value)
                elif task.wanted and task.done:
                    task.done(value)
            finally:
                self.cancel_came_late = False
                if task.then:
                    task.then()
                self.finished.emit()
                self._go_on()
