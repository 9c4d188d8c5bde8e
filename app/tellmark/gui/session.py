"""The open campaign, and the only way that the window touches it or any other file."""

import getpass
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from PySide6.QtCore import QObject, QSettings, Signal

from tellmark.errors import TellmarkError
from tellmark.gui.task_queue import Task, TaskQueue
from tellmark.gui.worker import Call, Job, on_campaign

if TYPE_CHECKING:
    from tellmark.steps.views.overview import Overview

Answer = TypeVar("Answer")
Item = TypeVar("Item")
Failed = Callable[[TellmarkError], object] | None
_PDF_SECONDS = 30


class Session(QObject):
    """Runs functions in worker processes and hands their results to callbacks in the window.

    A job whose function is a generator hands its items to `part`, one at a time, which keeps a
    large result from stalling the window. Errors are shown unless `failed` takes them.
    """

    changed = Signal()
    """The campaign may have changed, and `overview` is fresh."""
    failed = Signal(object)
    told = Signal(str)
    """A message for the banner."""
    go_to = Signal(str, object)
    """Shows the tab with this title, and hands the value to its `reveal`."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.overview: Overview
        self.work_queue = TaskQueue(self)
        self._read_queue = TaskQueue(self, unhurried=True)
        self._pdf_queue = TaskQueue(self, _PDF_SECONDS)
        self._slow_queue = TaskQueue(self)
        self._queues = (self.work_queue, self._read_queue, self._pdf_queue, self._slow_queue)

    @property
    def idle(self) -> bool:
        return not any(queue.busy for queue in self._queues)

    @property
    def person(self) -> str:
        """The name that confirmations and decisions are recorded under."""
        return str(QSettings().value("person", "") or getpass.getuser())

    @person.setter
    def person(self, name: str) -> None:
        QSettings().setValue("person", name)

    @overload
    def work(
        self,
        label: str,
        job: Job[Iterator[Item]],
        *,
        part: Callable[[Item], object],
        done: Callable[[None], object] | None = None,
        failed: Failed = None,
    ) -> None: ...

    @overload
    def work(
        self,
        label: str,
        job: Job[Answer],
        *,
        done: Callable[[Answer], object] | None = None,
        failed: Failed = None,
        changes: bool = True,
    ) -> None: ...

    def work(
        self,
        label: str,
        job: Job[Any],
        *,
        part: Any = None,
        done: Any = None,
        failed: Failed = None,
        changes: bool = True,
    ) -> None:
        """A change or a long job: queued, and shown with progress and Cancel.

        It is followed by `changed`, unless it says that it `changes` nothing in the campaign.
        """
        then = self.refresh if changes else None
        task = Task(label, Call(job, self.path), done, failed or self.failed.emit, part, then)
        self.work_queue.submit(task)

    @overload
    def read(
        self,
        key: str,
        job: Job[Iterator[Item]],
        *,
        part: Callable[[Item], object],
        done: Callable[[None], object] | None = None,
        failed: Failed = None,
    ) -> None: ...

    @overload
    def read(
        self,
        key: str,
        job: Job[Answer],
        *,
        done: Callable[[Answer], object] | None = None,
        failed: Failed = None,
        pdf: bool = False,
        slow: bool = False,
    ) -> None: ...

    def read(
        self,
        key: str,
        job: Job[Any],
        *,
        part: Any = None,
        done: Any = None,
        failed: Failed = None,
        pdf: bool = False,
        slow: bool = False,
    ) -> None:
        """A look that changes nothing. It replaces an unanswered one with the same key.

        With `pdf`, it runs where a PDF that hangs or crashes can stop nothing else. With `slow`,
        it runs where a newer look can end it, for work that takes long and reports no progress.
        """
        self.forget(key)
        queue = self._slow_queue if slow else self._pdf_queue if pdf else self._read_queue
        call = Call(job, self.path, patient=True)
        queue.submit(Task(key, call, done, failed or self.failed.emit, part))

    def forget(self, key: str) -> None:
        """Nobody waits for this look any more."""
        if self._slow_queue.is_running(key):
            self._slow_queue.stop()
        for queue in (self._read_queue, self._pdf_queue, self._slow_queue):
            queue.forget(key)

    def warm_up(self) -> None:
        for queue in (self.work_queue, self._read_queue):
            queue.warm_up()

    def switch(self, path: Path | None) -> None:
        self._read_queue.forget()
        self._pdf_queue.forget()
        self._slow_queue.stop()
        self.path = path

    def stop_work(self, then: Callable[[], object]) -> None:
        """Calls `then` once the campaign's file is whole by itself. A change that had to be killed
        is undone only when the file is next opened, and until then a copy of it is damaged."""
        from tellmark.steps.views.overview import overview

        self.work_queue.forget()
        self.work_queue.interrupt()
        self.work(
            "Stopping",
            on_campaign(overview),
            done=lambda _: then(),
            failed=lambda _: then(),
            changes=False,
        )

    def close(self) -> None:
        self.path = None
        for queue in self._queues:
            queue.stop()

    def refresh(self) -> None:
        if self.path:
            from tellmark.steps.views.overview import overview

            # It goes first: `changed` will ask anew for much that is waiting.
            call = Call(on_campaign(overview), self.path, patient=True)
            self.forget("overview")
            self._read_queue.submit(
                Task("overview", call, self._refreshed, self.failed.emit), first=True
            )

    def _refreshed(self, fresh: "Overview") -> None:
        self.overview = fresh
        self.changed.emit()
