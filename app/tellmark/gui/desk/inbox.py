"""Watches a folder of downloads. What arrives waits, and opens no dialog, until it is asked for."""

import json
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from tellmark.errors import TellmarkError
from tellmark.gui.desk import places
from tellmark.gui.session import Session
from tellmark.gui.worker import job
from tellmark.long_paths import plain_path
from tellmark.steps.desk.inbox import Stamp, arrived, look
from tellmark.text import counted

_EVERY_MS = 2_000


class Inbox(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        stored = places.recall(session, "inbox")
        self.folder = Path(stored) if stored else None
        self._done: set[Stamp] = set(map(tuple, json.loads(places.recall(session, "seen") or "[]")))
        self._before: set[Stamp] = set()
        self._waiting: set[Stamp] = set()
        self._unreadable = False
        self.timer = QTimer(self, interval=_EVERY_MS)
        self.timer.timeout.connect(self._look)
        self.timer.start()

    @property
    def waiting(self) -> list[Path]:
        return [self.folder / name for name, *_ in sorted(self._waiting)] if self.folder else []

    def watch(self, folder: Path | None) -> None:
        """What the folder holds now is left alone: it may be years of downloads."""

        def start(there: set[Stamp]) -> None:
            self.folder, self._before, self._waiting = folder, there, set()
            places.remember(self._session, "inbox", str(folder or ""))
            self._keep(there)
            self._session.told.emit(
                f"What is saved in {folder} from now on will wait under “In the inbox”."
                if folder
                else "No folder is watched now."
            )

        if folder:
            self._session.read("new inbox", job(look, folder), done=start)
        else:
            start(set())

    def finish(self, paths: list[Path]) -> None:
        """These have been dealt with, and are offered again only if they change."""
        names = {path.name for path in paths if plain_path(path).parent == self.folder}
        dealt = {stamp for stamp in self._before if stamp[0] in names}
        self._waiting -= dealt
        self._keep(self._done | dealt)

    def _keep(self, done: set[Stamp]) -> None:
        self._done = done
        places.remember(self._session, "seen", json.dumps(sorted(done)))
        self.changed.emit()

    def _look(self) -> None:
        folder = self.folder
        if not folder or not self._session.idle:
            return

        def looked(answer: tuple[set[Stamp], set[Stamp]]) -> None:
            if folder != self.folder:
                return
            self._before, self._unreadable = answer[0], False
            waiting = answer[1] - self._done
            if waiting - self._waiting:
                said = counted(len(waiting), "file waits", "files wait")
                self._session.told.emit(f"{said} in the inbox, on the Manuscripts tab.")
            if waiting != self._waiting:
                self._waiting = waiting
                self.changed.emit()

        def failed(failure: TellmarkError) -> None:
            if not self._unreadable:
                self._session.told.emit(str(failure))
            self._unreadable = True

        wanted = job(arrived, folder, self._before, self._done)
        self._session.read("inbox", wanted, done=looked, failed=failed)
