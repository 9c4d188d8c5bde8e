"""Where files come in, whichever tab is in front: by a drop, a file dialog or the inbox."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from tellmark.gui import dialogs
from tellmark.gui.desk.inbox import Inbox
from tellmark.gui.dropping import Target
from tellmark.gui.session import Session
from tellmark.gui.worker import on_campaign

if TYPE_CHECKING:
    from tellmark.gui.desk.arrival_dialog import ArrivalDialog

_DOCUMENTS = "*.pdf *.docx *.zip"
_ANYTHING = f"Manuscripts, reviews and sheets ({_DOCUMENTS} *.txt *.xml *.xlsx *.xls *.ods *.csv *.tsv *.json)"


class Reception(QObject):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._parent, self._session = parent, session
        self.inbox = Inbox(self, session)

    def _dialog(self, target: Target | None = None) -> "ArrivalDialog":
        from tellmark.gui.desk.arrival_dialog import ArrivalDialog

        dialog = ArrivalDialog(self._parent, self._session, target)
        dialog.dealt_with.connect(self.inbox.finish)
        dialog.finished.connect(dialog.deleteLater)
        return dialog

    def receive(self, paths: list[Path], target: Target | None = None) -> None:
        if paths:
            self._dialog(target).add(paths)

    def choose_files(self) -> None:
        self.receive(dialogs.open_files(self._parent, "Add files", _ANYTHING))

    def choose_reviews(self, target: Target) -> None:
        self.receive(
            dialogs.open_files(self._parent, f"A review of {target.manuscript}", _ANYTHING), target
        )

    def choose_revision(self, submission: int) -> None:
        from tellmark.steps.desk.taking import plan_revision

        if paths := dialogs.open_files(
            self._parent, "The revision's files", f"Manuscripts ({_DOCUMENTS})"
        ):
            self._session.work(
                "Looking at the files",
                on_campaign(plan_revision, submission, paths),
                done=lambda intake: self._dialog().take_revision(intake),
                changes=False,
            )

    def choose_inbox(self) -> None:
        if folder := dialogs.choose_folder(self._parent, "The folder that your downloads go to"):
            self.inbox.watch(folder)

    def open_inbox(self) -> None:
        if self.inbox.waiting:
            self.receive(self.inbox.waiting)
        elif self.inbox.folder:
            self._session.told.emit(f"Nothing new has arrived in {self.inbox.folder}.")
        else:
            self.choose_inbox()

    def paste(self, target: Target) -> None:
        from tellmark.gui.detect.steps import Steps
        from tellmark.steps.detect.ledger import Request

        steps = Steps(self._parent, self._session, lambda _: Request())
        steps.tested.connect(lambda review: self._session.go_to.emit("Detect", review))
        steps.paste().fill(*target)
