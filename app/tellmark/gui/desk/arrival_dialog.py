"""Shows what will be done with the dropped files, and does it on one confirmation."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QComboBox, QDialog, QWidget

from tellmark.errors import Cancelled, TellmarkError
from tellmark.gui import dialogs, theme
from tellmark.gui.desk import places
from tellmark.gui.detect.import_dialog import ImportDialog
from tellmark.gui.dropping import Target, accept_files, dropped_files
from tellmark.gui.feedback import ProgressStrip, show_sentences
from tellmark.gui.mark.pending import REVIEWERS_COLUMN, PendingTable
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, button, column, heading, panel, row
from tellmark.gui.worker import job, on_campaign, to_window
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.values import AssignmentRow
from tellmark.model.settings import Per
from tellmark.steps.desk import taking
from tellmark.steps.desk.sorting import Arrival, Purpose, sort_arrivals
from tellmark.steps.desk.taking import Marked, Marking, Taken, paths_for
from tellmark.steps.detect.intake import Ids, Sheets, left_in_doubt, preview_sheets
from tellmark.steps.mark.manuscripts import Intake, Manuscript, sheet_key
from tellmark.text import clean_id, counted

_REVIEWS = (Purpose.REVIEW, Purpose.REVIEWS)
_TO_MARK = (Purpose.MANUSCRIPT, Purpose.ASSIGNMENTS)
_OUTLOOKS = {
    Purpose.MANUSCRIPT: "See below",
    Purpose.REVIEW: "Joined to its copy",
    Purpose.REVIEWS: "Each review is joined to its copy",
    Purpose.ASSIGNMENTS: "Gives the manuscripts below their reviewers",
    Purpose.COPY: "Opened in Audit",
    Purpose.NONE: "Nothing",
}
_ROWS_IN_SIGHT = 4
_REVIEW_COLUMNS = (2, 3, 4)
_DOUBT_LOOK = "arrivals in doubt"


def _ids(each: Arrival) -> Ids:
    return each.manuscript, each.reviewer, each.round


def _set_round(each: Arrival, text: str) -> Arrival:
    return replace(each, round=int(text) if text.strip().isdecimal() else None, corrected=True)


class ArrivalDialog(QDialog):
    dealt_with = Signal(list)
    """The paths."""

    def __init__(self, parent: QWidget, session: Session, target: Target | None = None) -> None:
        super().__init__(parent)
        self._session, self._target = session, target
        self._mappings: dict[Path, Mapping] = {}
        self._round: int | None = None
        self._said: list[str] = []
        self._doubtful: set[Ids] = set()
        self._busy = False
        self._next: tuple[str, object] | None = None
        self._folder = places.copies_folder(session)
        self.setWindowTitle("What Tellmark will do")
        self.setAcceptDrops(True)
        self._files_part, self._marking_part = self._build_files(), self._build_marking()
        self.test = QCheckBox("Test the reviews at once")
        self.test.setChecked(True)
        self.trouble = Label(tone="bad")
        self.trouble.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.go = button("Go ahead", self._go, primary=True)
        self.go.setMinimumWidth(190)
        progress = ProgressStrip(session.work_queue)
        self.stop = progress.cancel
        self.stop.setText("Stop")
        self.cancel = button("Cancel", self.reject)
        layout = column(self._files_part, self._marking_part, self.trouble)
        layout.setStretch(1, 1)
        layout.addLayout(row(self.test, None, progress, self.cancel, self.go))
        self.setLayout(layout)
        self.go.setDefault(True)
        self.test.toggled.connect(self._arrange)
        for table in (self.files, self.pending):
            table.source.modelReset.connect(self._arrange)
            table.source.dataChanged.connect(self._arrange)
            table.chosen.connect(self._arrange)
        self.files.source.modelReset.connect(self._look_for_doubt)
        self.files.source.dataChanged.connect(self._look_for_doubt)
        self.finished.connect(lambda: session.forget(_DOUBT_LOOK))

    def _build_files(self) -> QWidget:
        def of_review(value: str, each: Arrival) -> str:
            return value if each.purpose is Purpose.REVIEW else "–"

        columns: list[Column[Arrival]] = [
            Column("File", lambda each: each.path.name, 210),
            Column("Taken as", lambda each: each.purpose.label, 150),
            Column(
                "Review of",
                lambda each: of_review(each.manuscript, each),
                140,
                edit=lambda each, text: replace(each, manuscript=clean_id(text), corrected=True),
                hint="Type the id",
            ),
            Column(
                "By",
                lambda each: of_review(each.reviewer, each),
                140,
                edit=lambda each, text: replace(each, reviewer=clean_id(text), corrected=True),
                hint="Name, if known",
            ),
            Column(
                "Round", lambda each: of_review(str(each.round or ""), each), 56, edit=_set_round
            ),
            Column("What will happen", self._outlook, tone=self._tone),
        ]
        self.files = Table("Dropped files", columns)
        triggers = QAbstractItemView.EditTrigger
        self.files.setEditTriggers(triggers.AllEditTriggers & ~triggers.CurrentChanged)
        self.purpose = QComboBox(placeholderText="Choose…")
        self.purpose.setAccessibleName("Take the selected files as")
        for purpose in Purpose:
            if purpose is not Purpose.UNSURE:
                self.purpose.addItem(purpose.label, purpose.value)
        self.purpose.activated.connect(self._take_as)
        self.columns = button("Columns and round…", self._choose_columns)
        choices = row(Label("Take the selected as", wrap=False), self.purpose, self.columns)
        return panel(column(row(heading("Files"), None, choices), self.files))

    def _build_marking(self) -> QWidget:
        self.pending = PendingTable(self._session)
        delete = QShortcut(
            QKeySequence.StandardKey.Delete, self.pending, self.pending.remove_selected
        )
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.screen_box = QCheckBox("Look for text that authors have hidden")
        self.screen_box.setChecked(True)
        self.names_box = QCheckBox("Keep the original file names")
        self.pdf_box = QCheckBox("Join each submission into one PDF")
        self.same = button("Same reviewers as last round", self._same_reviewers, icon="person")
        self.notices, self._folder_label = Label(tone="warn"), Label(wrap=False, tone="quiet")
        about = (
            "Double-click an id, a round or the reviewers to change it. Put a semicolon between "
            "reviewers, or drop a sheet of them here. You can add reviewers later."
        )
        return panel(
            column(
                row(
                    heading("Manuscripts"),
                    None,
                    self.same,
                    button("Files and roles…", self.pending.edit_files),
                    button("Remove", self.pending.remove_selected),
                ),
                Label(about, tone="quiet"),
                self.pending,
                self.notices,
                row(self.screen_box, self.names_box, self.pdf_box, None),
                row(self._folder_label, button("Change folder…", self._choose_folder), None),
            )
        )

    def add(self, paths: list[Path]) -> None:
        self._set_busy(True)
        sorting = on_campaign(sort_arrivals, paths, progress=to_window)
        self._session.work(
            "Looking at the files", sorting, done=self.take, failed=self._failed, changes=False
        )

    def take(self, arrivals: list[Arrival]) -> None:
        again = {each.path for each in arrivals}
        kept = [each for each in self.files.rows if each.path not in again]
        self.files.set_rows(kept + [self._aimed(each) for each in arrivals])
        self._plan()

    def take_revision(self, intake: Intake) -> None:
        self._planned((intake, None))

    def _aimed(self, each: Arrival) -> Arrival:
        """A review's own name comes first. Where it was dropped fills in what that leaves open."""
        target = self._target
        if not target or each.purpose not in (Purpose.REVIEW, Purpose.UNSURE):
            return each
        if each.manuscript and (each.reviewer or each.manuscript != target.manuscript):
            return each
        reviewer, round_ = each.reviewer or target.reviewer, each.round or target.round
        return replace(
            each, manuscript=target.manuscript, reviewer=reviewer, round=round_, corrected=True
        )

    def _plan(self) -> None:
        self._set_busy(True)
        planning = on_campaign(taking.plan_marking, self.files.rows)
        self._session.work(
            "Looking at the files", planning, done=self._planned, failed=self._failed, changes=False
        )

    def _planned(self, plan: tuple[Intake, list[AssignmentRow] | None]) -> None:
        intake, assignments = plan
        edited = {each.source: each for each in self.pending.rows}
        self.pending.set_rows([])
        self.pending.take(intake)
        self.pending.set_rows([edited.get(each.source, each) for each in self.pending.rows])
        if assignments is not None:
            self.pending.assign(assignments)
        self.notices.setText(" ".join(intake.notices))
        self._set_busy(False)
        self._appear()
        # Otherwise a revision would get one copy for all, where each reviewer had their own.
        revisions = [
            each
            for each in self.pending.rows
            if (each.round or 1) > 1
            and not each.reviewers
            and each.source not in edited
            and (sheet_key(each.id), each.round) not in intake.marked
        ]
        if revisions and self._session.overview.settings.per == Per.REVIEWER:
            self._add_earlier_reviewers(revisions)

    def _appear(self) -> None:
        rows, marking = self.files.rows, self._marking_part.isVisibleTo(self)
        in_sight = min(len(rows), _ROWS_IN_SIGHT * (1 if marking else 3))
        line = self.files.verticalHeader().defaultSectionSize()
        self.files.setFixedHeight(line * (in_sight + 1) + 8)
        self._files_part.setVisible(bool(rows))
        self.resize(1040, 560 if marking else 0)
        if self.isVisible():
            return
        self.open()
        troubled = [at for at, each in enumerate(rows) if self._question(each)]
        at = troubled[0] if troubled else 0
        self.files.selectRow(at, _REVIEW_COLUMNS[0] if paths_for(rows, Purpose.REVIEW) else 0)
        self.pending.selectRow(0, REVIEWERS_COLUMN)
        (self.files if troubled else self.pending if self.pending.rows else self.go).setFocus()

    def _question(self, each: Arrival) -> str:
        """What must be answered before anything is done."""
        if each.purpose is Purpose.UNSURE:
            return "Choose what to take it as"
        if each.purpose is Purpose.REVIEW and each.corrected and not each.manuscript:
            return "Say which manuscript it reviews"
        unmapped = each.preview and not each.mapping and each.path not in self._mappings
        # A sheet that nobody could map may still serve another, as OpenReview's list of papers does.
        alone = len(paths_for(self.files.rows, *_REVIEWS)) == 1
        return (
            "Choose its columns" if each.purpose is Purpose.REVIEWS and unmapped and alone else ""
        )

    def _look_for_doubt(self) -> None:
        def show(doubtful: set[Ids]) -> None:
            self._doubtful = doubtful
            self.files.viewport().update()

        if reviews := [_ids(each) for each in self.files.rows if each.purpose is Purpose.REVIEW]:
            self._session.read(_DOUBT_LOOK, on_campaign(left_in_doubt, reviews), done=show)

    def _outlook(self, each: Arrival) -> str:
        if each.purpose is Purpose.NONE and each.problem:
            return each.problem
        if question := self._question(each):
            return question
        if each.purpose is Purpose.REVIEW and not each.manuscript:
            return "Its name gives no manuscript, so it may stay unmatched"
        if each.purpose is Purpose.REVIEW and _ids(each) in self._doubtful:
            return "No one copy fits, so it may stay in doubt"
        chosen = self._mappings.get(each.path)
        if each.purpose is Purpose.REVIEWS and each.system and not chosen:
            return f"Read as an export of {each.system}"
        if each.purpose is Purpose.REVIEWS and (mapping := chosen or each.mapping):
            texts = ", ".join(f"“{text}”" for text in mapping.texts)
            return f"Read with ids from “{mapping.manuscript}”, text from {texts}"
        return _OUTLOOKS[each.purpose]

    def _tone(self, each: Arrival) -> theme.Tone:
        if each.purpose is Purpose.NONE and each.problem:
            return "bad"
        unplaced = each.purpose is Purpose.REVIEW and (
            not each.manuscript or _ids(each) in self._doubtful
        )
        return "warn" if unplaced or self._question(each) else "quiet"

    def _arrange(self) -> None:
        rows, chosen = self.files.rows, self.files.current
        reviews, copies = paths_for(rows, *_REVIEWS), paths_for(rows, Purpose.COPY)
        self._marking_part.setVisible(bool(self.pending.rows or paths_for(rows, *_TO_MARK)))
        self.test.setVisible(bool(reviews))
        self.same.setEnabled(any((each.round or 1) > 1 for each in self.pending.rows))
        for number in _REVIEW_COLUMNS:
            self.files.setColumnHidden(number, not paths_for(rows, Purpose.REVIEW))
        self.columns.setEnabled(bool(reviews))
        self.purpose.setCurrentIndex(self.purpose.findData(chosen.purpose.value) if chosen else -1)
        asked = next((f"{e.path.name}: {q.lower()}." for e in rows if (q := self._question(e))), "")
        refused = chosen.problem if chosen and chosen.purpose is Purpose.NONE else ""
        problem = asked or self.pending.trouble or refused
        doubts = (
            e.preview.doubt
            for e in rows
            if e.preview
            and e.mapping is e.preview.mapping
            and e.path in set(reviews) - self._mappings.keys()
        )
        self.trouble.setText(problem or next(filter(None, doubts), ""))
        self.trouble.set_tone("bad" if problem else "warn")
        verb = "test" if self.test.isChecked() else "import"
        several = len(reviews) > 1 or bool(paths_for(rows, Purpose.REVIEWS))
        actions = [
            *(
                [f"mark {counted(len(self.pending.rows), 'manuscript')}"]
                if self.pending.rows
                else []
            ),
            *([f"{verb} the review{'s' * several}"] if reviews else []),
            *(["open Audit"] if copies else []),
        ]
        self.go.setText(
            " and ".join(actions).capitalize().replace("audit", "Audit") or "Do nothing"
        )
        self.go.setEnabled(not asked and not self._busy)
        shown = self.fontMetrics().elidedText(str(self._folder), Qt.TextElideMode.ElideMiddle, 600)
        self._folder_label.setText(f"Copies go to {shown}")

    def _set_busy(self, busy: bool) -> None:
        self._busy = busy
        self.cancel.setEnabled(not busy)
        self._arrange()

    def reject(self) -> None:
        """While it works, closing stops the work. The dialog stays, with all that was typed."""
        if self._busy:
            self.stop.click()
        else:
            super().reject()

    def _take_as(self) -> None:
        purpose, chosen = Purpose(self.purpose.currentData()), {e.path for e in self.files.selected}
        at = self.files.current_number or 0
        rows = self.files.rows
        self.files.set_rows(
            [replace(each, purpose=purpose) if each.path in chosen else each for each in rows]
        )
        self.files.selectRow(at)
        self._plan()

    def _same_reviewers(self) -> None:
        self._add_earlier_reviewers(self.pending.rows)

    def _add_earlier_reviewers(self, revisions: list[Manuscript]) -> None:
        def show(manuscripts: list[Manuscript]) -> None:
            named, at = {each.source: each for each in manuscripts}, self.pending.current_number
            self.pending.set_rows([named.get(each.source, each) for each in self.pending.rows])
            self.pending.selectRow(at or 0, REVIEWERS_COLUMN)
            self._set_busy(False)

        self._set_busy(True)
        adding = on_campaign(taking.with_earlier_reviewers, revisions)
        self._session.work(
            "Finding the reviewers", adding, done=show, failed=self._failed, changes=False
        )

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Where the copies go"):
            self._folder = folder
            places.remember(self._session, "copies", str(folder))
            self._arrange()

    def _choose_columns(self) -> None:
        paths = paths_for(self.files.rows, *_REVIEWS)

        def ask(sheets: list[Sheets]) -> None:
            dialog = ImportDialog(self, self._session, paths, sheets)
            dialog.go.setText("Use these")
            dialog.accepted.connect(lambda: keep(dialog))
            dialog.open()

        def keep(dialog: ImportDialog) -> None:
            self._mappings, self._round = dialog.mappings, dialog.round.chosen
            self.files.rows_changed()
            self._arrange()

        self._session.work(
            "Looking at the files", job(preview_sheets, paths), done=ask, changes=False
        )

    def _go(self) -> None:
        self.go.setFocus()  # commits a name that is still being typed
        self._set_busy(True)
        self._said.clear()
        if sent := list(self.pending.rows):
            boxes = self.screen_box, self.names_box, self.pdf_box
            how = Marking(self._folder, *(box.isChecked() for box in boxes))
            marking = on_campaign(taking.mark_arrivals, sent, how, progress=to_window)
            self._session.work(
                "Marking", marking, done=partial(self._marked, sent), failed=self._failed
            )
        else:
            self._take_reviews()

    def _marked(self, sent: list[Manuscript], marked: Marked) -> None:
        self.pending.keep_failed(sent, marked.problems)
        self._said.append(marked.summary)
        self._next = "Manuscripts", marked.submission_id
        self._take_reviews()

    def _take_reviews(self) -> None:
        if not paths_for(self.files.rows, *_REVIEWS):
            self._finish()
            return
        if self._session.work_queue.cancel_came_late:
            self._failed(Cancelled())
            return
        given = self.files.rows, self._mappings, self._round
        wanted = on_campaign(
            taking.take_reviews, *given, test=self.test.isChecked(), progress=to_window
        )
        self._session.work("Reading the reviews", wanted, done=self._taken, failed=self._failed)

    def _taken(self, taken: Taken) -> None:
        self._said.append(taken.summary)
        if taken.statuses:
            self._next = "Detect", taken.review
        if taken.failures:
            show_sentences(self.parentWidget() or self, "Some files were not read.", taken.failures)
        self._finish()

    def _finish(self) -> None:
        """What could not be marked stays, with its reason, to be put right."""
        rows = self.files.rows
        if copies := paths_for(rows, Purpose.COPY):
            self._session.go_to.emit("Audit", copies)
        elif self._next:
            self._session.go_to.emit(*self._next)
        self._session.told.emit(" ".join(self._said))
        self.dealt_with.emit([each.path for each in rows])
        self.files.set_rows([])
        self._set_busy(False)
        if self.pending.rows:
            self.cancel.setText("Close")
            self._appear()
        else:
            self.accept()

    def _failed(self, failure: TellmarkError) -> None:
        self._set_busy(False)
        if self._said:  # of the marking that came first, with its alarms
            self._session.told.emit(" ".join(self._said))
        if self.isVisible() and type(failure) in (TellmarkError, Cancelled):
            rest = f" Choose “{self.go.text()}” to do the rest."
            self.trouble.setText(str(failure) + rest * isinstance(failure, Cancelled))
            self.trouble.set_tone("bad")
            return
        self._session.failed.emit(failure)
        if not self.isVisible():
            self.reject()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self._busy:
            accept_files(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_files(event)
        self.add(dropped_files(event))
