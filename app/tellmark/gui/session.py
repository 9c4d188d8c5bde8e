"""The open campaign, and the only way that the window touches it or any other file."""

import getpass
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QSettings, Signal

from tellmark.gui.lanes import Failure, Lane, Task
from tellmark.gui.serving import Call

if TYPE_CHECKING:
    from tellmark.campaign.views.overview import Overview

Done = Callable[[Any], object] | None
Failed = Callable[[Failure], object] | None
_PDF_SECONDS = 30


class Session(QObject):
    """Runs functions in worker processes and hands their results to callbacks in the window.

    A function whose first parameter is `campaign` is given the open campaign, and one that has a
    `progress` parameter is given that. A generator's items go to `part`, one at a time, which
    keeps a large result from stalling the window. Errors are shown unless `failed` takes them.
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
        self.work_lane = Lane(self)
        self._read_lane = Lane(self)
        self._pdf_lane = Lane(self, _PDF_SECONDS)
        self._slow_lane = Lane(self)
        self._lanes = (self.work_lane, self._read_lane, self._pdf_lane, self._slow_lane)
        self.work_lane.finished.connect(self._refresh)

    @property
    def idle(self) -> bool:
        return not any(lane.busy for lane in self._lanes)

    @property
    def person(self) -> str:
        """The name that confirmations and decisions are recorded under."""
        return str(QSettings().value("person", "") or getpass.getuser())

    @person.setter
    def person(self, name: str) -> None:
        QSettings().setValue("person", name)

    def work(
        self,
        label: str,
        function: Callable[..., Any],
        /,
        *args: Any,
        done: Done = None,
        failed: Failed = None,
        part: Done = None,
        **kwargs: Any,
    ) -> None:
        """A change or a long job: queued, shown with progress and Cancel, followed by `changed`."""
        call = Call(function, args, kwargs, self.path)
        self.work_lane.submit(Task(label, call, done, failed or self.failed.emit, part))

    def read(
        self,
        key: str,
        function: Callable[..., Any],
        /,
        *args: Any,
        done: Done = None,
        failed: Failed = None,
        part: Done = None,
        pdf: bool = False,
        slow: bool = False,
        **kwargs: Any,
    ) -> None:
        """A look that changes nothing. It replaces an unanswered one with the same key.

        With `pdf`, it runs where a PDF that hangs or crashes can stop nothing else. With `slow`,
        it runs where a newer look can end it, for work that takes long and reports no progress.
        """
        if self._slow_lane.is_running(key):
            self._slow_lane.stop()
        for each in (self._read_lane, self._pdf_lane, self._slow_lane):
            each.forget(key)
        lane = self._slow_lane if slow else self._pdf_lane if pdf else self._read_lane
        call = Call(function, args, kwargs, self.path, patient=True)
        lane.submit(Task(key, call, done, failed or self.failed.emit, part))

    def warm_up(self) -> None:
        for lane in (self.work_lane, self._read_lane):
            lane.warm_up()

    def switch(self, path: Path | None) -> None:
        self._read_lane.forget()
        self._pdf_lane.forget()
        self._slow_lane.stop()
        self.path = path

    def close(self) -> None:
        self.path = None
        for lane in self._lanes:
            lane.stop()

    def _refresh(self) -> None:
        if self.path:
            from tellmark.campaign.views.overview import overview

            self.read("overview", overview, done=self._refreshed)

    def _refreshed(self, fresh: "Overview") -> None:
        self.overview = fresh
        self.changed.emit()
