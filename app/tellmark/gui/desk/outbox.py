"""The ways in which copies leave the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt, QTemporaryDir, QUrl, Signal
from PySide6.QtGui import QDrag, QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from tellmark.errors import Cancelled, TellmarkError
from tellmark.gui import dialogs, icons
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Row, Table
from tellmark.gui.worker import on_campaign, to_window
from tellmark.long_paths import plain_path
from tellmark.model.deliveries import Way
from tellmark.steps.desk import delivering
from tellmark.steps.desk.delivering import Draft, Wanted
from tellmark.text import counted

_MOST_DRAFTS_UNASKED = 5


def drag_out(drag: QDrag) -> bool:
    """Whether another program took it. Only a copy is offered, so the file stays where it is."""
    taken = drag.exec(Qt.DropAction.CopyAction) != Qt.DropAction.IgnoreAction
    return taken and drag.target() is None


def _about_drafts(opened: list[Draft], unopened: int) -> str:
    said = []
    if opened:
        said.append(f"Your mail program has {counted(len(opened), 'draft')} for you to send.")
    if blank := sum(not draft.handouts[0].address for draft in opened):
        said.append(f"Fill in the address on {blank:,}: Tellmark has none, or more than one.")
    if unopened:
        said.append(
            f"No mail program opened {counted(unopened, 'draft')}. "
            "Drag the copy into your mail instead."
        )
    return " ".join(said)


class DraggingTable(Table[Row]):
    dragged = Signal(object)
    """The row whose files another program has taken."""

    def __init__(
        self, name: str, columns: list[Column[Row]], files_of: Callable[[Row], tuple[Path, ...]]
    ) -> None:
        super().__init__(name, columns)
        self._files_of = files_of
        self._pressed: tuple[Row, QPoint] | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        point = event.position().toPoint()
        row = self.current if self.indexAt(point).isValid() else None
        self._pressed = None if row is None else (row, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """One row at a time, so that nobody is given another reviewer's copy by a slip."""
        if not self._pressed or not event.buttons() & Qt.MouseButton.LeftButton:
            return
        row, start = self._pressed
        moved = (event.position().toPoint() - start).manhattanLength()
        if moved >= QApplication.startDragDistance() and (files := self._files_of(row)):
            self._pressed = None
            data, drag = QMimeData(), QDrag(self)
            data.setUrls([QUrl.fromLocalFile(plain_path(file)) for file in files])
            drag.setMimeData(data)
            drag.setPixmap(icons.named("manuscript").pixmap(32))
            if drag_out(drag):
                self.dragged.emit(row)


class SendButton(QPushButton):
    def __init__(
        self, text: str, whom: str, session: Session, wanted: Callable[[], list[Wanted]]
    ) -> None:
        super().__init__(icons.named("send"), text)
        self._session, self._wanted = session, wanted
        self._drafts: QTemporaryDir | None = None
        menu = QMenu(self)
        menu.addAction(icons.named("mail"), f"A mail draft for {whom}", self.draft)
        menu.addAction(icons.named("folder"), f"A folder for {whom}…", partial(self.pack, False))
        menu.addAction(f"A zip for {whom}…", partial(self.pack, True))
        menu.addSeparator()
        menu.addAction("Record as sent", self.note)
        self.setMenu(menu)

    def draft(self) -> None:
        def failed(why: TellmarkError) -> None:
            stopped = Cancelled("Cancelled; no draft was opened.")
            self._session.failed.emit(stopped if isinstance(why, Cancelled) else why)

        def show(drafts: list[Draft]) -> None:
            if self._session.work_queue.cancel_came_late:
                failed(Cancelled())
                return
            opened = [draft for draft in drafts if dialogs.show_in_system(draft.path)]
            sent = [handout for draft in opened for handout in draft.handouts]
            recording = on_campaign(delivering.record_sent, sent, Way.DRAFTED, self._session.person)
            self._session.work("Recording", recording)
            self._session.told.emit(_about_drafts(opened, len(drafts) - len(opened)))

        if not (wanted := self._wanted()):
            return
        question = f"Open a mail draft for each reviewer of {len(wanted):,} manuscripts?"
        if len(wanted) > _MOST_DRAFTS_UNASKED and not dialogs.confirm(self, question, "Open them"):
            return
        self._drafts = self._drafts or QTemporaryDir()  # they name reviewers, and go when it does
        given = wanted, Path(self._drafts.path()), self._session.person
        drafting = on_campaign(delivering.draft_mails, *given, to_window)
        self._session.work("Drafting", drafting, done=show, failed=failed)

    def pack(self, zipped: bool) -> None:
        wanted, title = self._wanted(), "Where the reviewers' folders go"
        if not wanted or not (folder := dialogs.choose_folder(self, title)):
            return

        def show(packed: list[Path]) -> None:
            self._session.told.emit(f"Packed {counted(len(packed), 'folder')} in {folder}.")
            dialogs.show_in_system(packed[0] if len(packed) == 1 else folder)

        given = wanted, folder, self._session.person
        packing = on_campaign(delivering.pack, *given, zipped=zipped, progress=to_window)
        self._session.work("Packing copies", packing, done=show)

    def note(self) -> None:
        if not (wanted := self._wanted()):
            return
        self._session.work(
            "Recording",
            on_campaign(delivering.note_sent, wanted, self._session.person),
            done=lambda n: self._session.told.emit(
                f"Recorded {counted(n, 'copy', 'copies')} as sent."
            ),
        )
