"""What the tab's buttons do to the campaign: import, test, paste, correct and export."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from tellmark.errors import Cancelled, TellmarkError
from tellmark.gui import dialogs
from tellmark.gui.detect.id_dialogs import IdDialog, PasteDialog
from tellmark.gui.detect.import_dialog import ImportDialog
from tellmark.gui.detect.jobs import export_accounts, export_report, run_and_tell
from tellmark.gui.feedback import show_sentences
from tellmark.gui.session import Session
from tellmark.gui.worker import job, on_campaign, to_window
from tellmark.model.reviews import Result
from tellmark.progress import Progress
from tellmark.steps.detect.complaints import complains, complaint_notices
from tellmark.steps.detect.corrections import correct_join
from tellmark.steps.detect.forecast import warnings_before
from tellmark.steps.detect.intake import (
    Imported,
    Sheets,
    detect_pasted,
    import_files,
    preview_sheets,
)
from tellmark.steps.detect.ledger import Request
from tellmark.store.campaign import Campaign
from tellmark.text import counted

_SHEETS = "Excel workbook (*.xlsx);;CSV (*.csv)"
_MOST_SENTENCES = 3


class Steps(QObject):
    tested = Signal(int)
    """With the id of the one review that was asked about, or 0."""

    def __init__(self, tab: QWidget, session: Session, request: Callable[[bool], Request]) -> None:
        super().__init__(tab)
        self._tab, self._session, self._request = tab, session, request
        self._inputs: list[Path] = []

    def import_(self, paths: list[Path]) -> None:
        def ask(sheets: list[Sheets]) -> None:
            dialog = ImportDialog(self._tab, self._session, paths, sheets)
            dialog.accepted.connect(lambda: start(dialog))
            dialog.open()

        def start(dialog: ImportDialog) -> None:
            self._inputs += paths
            arguments = (paths, dialog.mappings, dialog.round.chosen)
            self._session.work(
                "Importing",
                on_campaign(import_files, *arguments, progress=to_window),
                done=self._imported,
            )

        self._session.work(
            "Looking at the files",
            job(preview_sheets, paths, progress=to_window),
            done=ask,
            changes=False,
        )

    def _imported(self, imported: Imported) -> None:
        said = "No reviews were imported."
        if imported.rows:
            known = imported.rows - imported.new
            said = f"Imported {counted(imported.new, 'new row')}"
            said += f"; {known:,} had been imported before." if known else "."
        self._session.told.emit(" ".join((said, *imported.notices[:_MOST_SENTENCES])))
        if sentences := imported.failures + imported.notices[_MOST_SENTENCES:]:
            icons = QMessageBox.Icon
            icon = icons.Warning if imported.failures else icons.Information
            show_sentences(self._tab, said, sentences, icon)

    def _once_agreed(
        self,
        go: Callable[[Request], None],
        refuse: Callable[[TellmarkError | None], object],
        again: bool,
    ) -> None:
        try:
            request = self._request(again)
        except TellmarkError as error:
            refuse(error)
            return

        def ask(warnings: list[str]) -> None:
            question = "\n\n".join((*warnings, "Test all the same?"))
            cancelled = self._session.work_queue.cancel_came_late
            if not cancelled and (not warnings or dialogs.confirm(self._tab, question, "Test")):
                go(request)
            else:
                self._session.refresh()  # planning has joined the waiting reviews to new copies
                refuse(Cancelled("Cancelled; nothing was tested.") if cancelled else None)

        self._session.work(
            "Planning the test",
            on_campaign(warnings_before, request),
            done=ask,
            failed=refuse,
            changes=False,
        )

    def test(self, *, again: bool = False) -> None:
        def go(request: Request) -> None:
            self._session.work(
                "Testing", on_campaign(run_and_tell, request, progress=to_window), done=report
            )

        def report(said: str) -> None:
            self.tested.emit(0)
            self._session.told.emit(said)

        def refuse(failure: TellmarkError | None) -> None:
            if failure:
                self._session.failed.emit(failure)

        self._once_agreed(go, refuse, again)

    def paste(self) -> PasteDialog:
        dialog = PasteDialog(self._tab, self._session)

        def go(request: Request) -> None:
            if not dialog.isVisible():  # it was cancelled while the test was being planned
                return
            arguments = (dialog.pasted, *dialog.ids, request)
            self._session.work(
                "Testing",
                on_campaign(detect_pasted, *arguments, progress=to_window),
                done=answer,
                failed=dialog.refuse,
            )

        def answer(result: Result) -> None:
            said = [f"The pasted review: {result.status.label.lower()}. {result.reason}"]
            if complains(dialog.pasted.encode(errors="replace")):
                said += complaint_notices([result.manuscript])
            dialog.accept()
            self.tested.emit(result.review_id)
            self._session.told.emit(" ".join(said))

        dialog.submitted.connect(lambda: self._once_agreed(go, dialog.refuse, False))
        dialog.open()
        return dialog

    def correct(self, result: Result) -> None:
        text = f"Say which copy {result.found_in} belongs to."
        dialog = IdDialog(self._tab, self._session, "Match a review", text, "Match")
        dialog.fill(result.manuscript, result.reviewer, result.round)
        dialog.submitted.connect(
            lambda: self._session.work(
                "Matching the review",
                on_campaign(correct_join, result.id, *dialog.ids),
                done=lambda _: dialog.accept(),
                failed=dialog.refuse,
            )
        )
        dialog.open()

    def export_report(self) -> None:
        self._export("report", export_report, f"{_SHEETS};;PDF (*.pdf)")

    def export_accounts(self) -> None:
        self._export("reconciliation", export_accounts, _SHEETS)

    def _export(
        self, what: str, write: Callable[[Campaign, Path, list[Path], Progress], None], kinds: str
    ) -> None:
        session = self._session
        assert session.path is not None
        name = f"{session.path.stem} {what}.xlsx"
        if path := dialogs.save_file(self._tab, f"Export the {what}", name, kinds):
            saved = f"Saved the {what} as {path}."
            session.work(
                f"Writing the {what}",
                on_campaign(write, path, self._inputs, to_window),
                done=lambda _: session.told.emit(saved),
                changes=False,
            )
