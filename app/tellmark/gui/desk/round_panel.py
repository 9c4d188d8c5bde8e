"""The chosen manuscript: its reviewers, their copies and reviews, and what can be done next."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QMenu, QPushButton, QWidget

from tellmark.errors import TellmarkError
from tellmark.gui import dialogs, icons, theme
from tellmark.gui.desk import places
from tellmark.gui.desk.outbox import DraggingTable, SendButton
from tellmark.gui.dropping import Target
from tellmark.gui.office import menu as office
from tellmark.gui.session import Session
from tellmark.gui.tables import Column
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import on_campaign, to_window
from tellmark.model.deliveries import Way
from tellmark.model.statuses import CASE_STATUSES
from tellmark.model.systems import way_back
from tellmark.steps.desk.delivering import Wanted, record_sent
from tellmark.steps.desk.handouts import Handout, Readiness, RoundView, told_apart, view_round
from tellmark.steps.desk.taking import Marked, Marking, add_reviewers
from tellmark.text import clean_id, clipped

_READINESS: dict[Readiness, tuple[str, theme.Tone | None]] = {
    Readiness.READY: ("Ready: drag it out", "info"),
    Readiness.UNMARKED: ("Unmarked: drag it out", None),
    Readiness.MISSING: ("File moved or changed", "warn"),
    Readiness.VOIDED: ("Voided", "warn"),
    Readiness.NO_COPY: ("No copy", "quiet"),
}
_LONGEST_TITLE = 120


def _copy_state(each: Handout) -> tuple[str, theme.Tone | None]:
    if each.sent and each.person_id and not each.sent.person_id and each.files:
        return "Has the copy for all", "quiet"
    if each.sent and each.readiness is not Readiness.VOIDED:
        return f"{each.sent.way.label} {each.sent.made_at[:10]}", "good"
    if each.declined and each.files:
        return "Not needed: declined", "quiet"
    if each.review and each.readiness is Readiness.READY:
        return "Made", None
    if each.review and not each.review.round_id:
        return "Round not known", "quiet"
    return _READINESS[each.readiness]


_COLUMNS: list[Column[Handout]] = [
    Column("Copy", lambda each: _copy_state(each)[0], 195, lambda each: _copy_state(each)[1]),
    Column(
        "Review",
        lambda each: each.review and each.review.status.label,
        100,
        lambda each: each.review and theme.STATUS_TONES.get(each.review.status),
    ),
]


class RoundPanel(QWidget):
    paste_wanted = Signal(object)
    review_wanted = Signal(object)
    """Both with a `Target`."""
    revision_wanted = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view: RoundView | None = None
        self._added: set[int | None] | None = None
        """Who was listed before a reviewer was added."""
        self.name, self.title = Label(bold=True, scale=1.25, wrap=False), Label()
        self.name.setMinimumWidth(1)
        self.round = QComboBox()
        self.round.setAccessibleName("Round")
        self.round.setMinimumWidth(100)
        self.round.activated.connect(self._choose_round)
        self._names: dict[int | None, str] = {}
        columns = [Column("Reviewer", self._reviewer_of, 130), *_COLUMNS]
        self.handouts = DraggingTable("Reviewers and their copies", columns, lambda h: h.files)
        self.handouts.dragged.connect(self._dragged)
        self.handouts.activated.connect(self._open)
        self.handouts.chosen.connect(self._enable)
        self.reviewer = QLineEdit(placeholderText="A further reviewer's name or address")
        self.reviewer.setAccessibleName("A further reviewer")
        self.reviewer.returnPressed.connect(self._add_reviewer)
        self.add_reviewer = button("Add reviewer", self._add_reviewer, icon="person")
        self.way_back = Label(tone="quiet")
        for label, lines in ((self.title, 2), (self.way_back, 4)):
            label.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 2)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        top = row(self.name, self.round)
        top.setStretch(0, 1)
        adding = row(self.reviewer, self.add_reviewer)
        layout = column(
            top, self.title, self.handouts, adding, self._build_buttons(), self.way_back
        )
        layout.setContentsMargins(10, 0, 0, 0)
        self.setLayout(layout)
        self._show(None)

    def _build_buttons(self) -> QGridLayout:
        self.send = SendButton("Send", "each selected reviewer", self._session, self._wanted)
        self.audit = button("Audit", self._audit, icon="audit", tip="See what a model reads in it.")
        self.alarm = button("See the alarm", self._see_alarm, icon="screen")
        self.paste = button(
            "Paste a review…", lambda: self.paste_wanted.emit(self.target), icon="review"
        )
        self.revision = button(
            "Add a revision…",
            lambda: self.revision_wanted.emit(self._shown.submission.id),
            icon="add",
        )
        self.more = QPushButton("More")
        menu = QMenu(self.more)
        menu.addAction("Add a review from a file…", lambda: self.review_wanted.emit(self.target))
        self._in_folder = menu.addAction("Show the copy in its folder", self._show_file)
        menu.addAction("Make the copies again", self.make_again)
        menu.addSeparator()
        menu.addAction("Mend a mistake…", self._mend)
        self._void = menu.addAction("Void or reassign this copy…", self._mend_copy)
        self.more.setMenu(menu)
        grid = QGridLayout()
        buttons = self.send, self.audit, self.alarm, self.paste, self.revision, self.more
        for at, each in enumerate(buttons):
            grid.addWidget(each, *divmod(at, 3))
        return grid

    @property
    def _shown(self) -> RoundView:
        assert self.view is not None
        return self.view

    @property
    def manuscript(self) -> str:
        return self.view.submission.name if self.view else ""

    @property
    def target(self) -> Target:
        chosen = self.handouts.current
        reviewer = chosen.reviewer if chosen and chosen.person_id else ""
        return Target(self.manuscript, reviewer, self._shown.number)

    def load(
        self,
        submission: int | None,
        number: int | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        def show(view: RoundView | None) -> None:
            self._show(view)
            if view and then:
                then()

        if not self.view or self.view.submission.id != submission:
            self._show(None)  # the last one's copies must not be dragged out under the new row
        if submission:
            self._session.read("round", on_campaign(view_round, submission, number), done=show)

    def _reviewer_of(self, each: Handout) -> str:
        return self._names.get(each.person_id, each.reviewer) or "All its reviewers"

    def _choose_round(self) -> None:
        self.load(self._shown.submission.id, self.round.currentData())

    def _show(self, view: RoundView | None) -> None:
        same = view and self.view and view.round_id == self.view.round_id
        at = (self.handouts.current_number if same else None) or 0
        self.view = view
        self.name.setText(self.manuscript)
        self.title.setText(clipped(view.submission.title, _LONGEST_TITLE) if view else "")
        self.round.clear()
        rows = view.handouts if view else []
        self._names = {
            h.person_id: name for h, name in zip(rows, told_apart(rows), strict=True) if h.person_id
        }
        self.handouts.set_rows(rows)
        if view:
            for each in view.submission.rounds:
                self.round.addItem(f"Round {each.number}", each.number)
            self.round.setCurrentIndex(self.round.findData(view.number))
            if (before := self._added) is not None:
                new = (n for n, each in enumerate(view.handouts) if each.person_id not in before)
                at = next(new, at)
            self.handouts.selectRow(at)
        self._added = None
        self._enable()

    def explain_way_back(self, connected: bool) -> None:
        settings = self._session.overview.settings
        by_sync = "Sync puts the copies into your submission system, and fetches the reviews."
        self.way_back.setText(by_sync if connected else way_back(settings.system, settings.per))

    def _enable(self) -> None:
        view, chosen = self.view, self.handouts.current
        for each in (self.add_reviewer, self.paste, self.revision, self.more):
            each.setEnabled(view is not None)
        self.send.setEnabled(bool(chosen and chosen.files))
        self._in_folder.setEnabled(bool(chosen and chosen.files))
        self.audit.setEnabled(bool(chosen and chosen.mark_id))
        self._void.setEnabled(self.audit.isEnabled())
        self.alarm.setEnabled(bool(view and view.alarming))
        self.alarm.setIcon(
            icons.named("warn", "bad") if self.alarm.isEnabled() else icons.named("screen")
        )

    def _wanted(self) -> list[Wanted]:
        people = frozenset(each.person_id for each in self.handouts.selected if each.files)
        return [Wanted(self._shown.submission.id, self._shown.number, people or None)]

    def _dragged(self, handout: Handout) -> None:
        recording = on_campaign(record_sent, [handout], Way.DRAGGED, self._session.person)
        said = "The copy has left, but is not recorded as sent. "
        self._session.work(
            "Recording",
            recording,
            failed=lambda why: self._session.failed.emit(TellmarkError(said + str(why))),
        )

    def _add_reviewer(self) -> None:
        names = tuple(filter(None, map(clean_id, self.reviewer.text().split(";"))))
        if names and self.view:
            self._make(names)
        else:
            self.reviewer.setFocus()

    def make_again(self) -> None:
        self._make(())

    def offer_sending(self) -> None:
        """Chooses the first copy that has yet to go out, and opens the Send menu for it."""
        rows = self.handouts.rows
        unsent = (at for at, h in enumerate(rows) if h.files and not h.sent and not h.review)
        self.handouts.selectRow(next(unsent, 0))
        if self.send.isEnabled():
            self.send.menu().popup(self.send.mapToGlobal(self.send.rect().bottomLeft()))

    def _make(self, names: tuple[str, ...]) -> None:
        before = {each.person_id for each in self._shown.handouts}

        def made(marked: Marked) -> None:
            self.reviewer.clear()
            self._added = before
            self._session.told.emit(marked.summary)

        how = Marking(places.copies_folder(self._session))
        adding = on_campaign(add_reviewers, self._shown.round_id, names, how, progress=to_window)
        self._session.work("Marking", adding, done=made)

    def _open(self) -> None:
        if (chosen := self.handouts.current) and (review := chosen.review):
            self._session.go_to.emit(
                "Cases" if review.status in CASE_STATUSES else "Detect", review.id
            )
        else:
            self._audit()

    def _audit(self) -> None:
        if (chosen := self.handouts.current) and chosen.mark_id:
            self._session.go_to.emit("Audit", chosen.mark_id)

    def _see_alarm(self) -> None:
        self._session.go_to.emit("Screen", self._shown.alarming)

    def _mend(self) -> None:
        office.mend_manuscript(self, self._session, self._shown.submission.id)

    def _mend_copy(self) -> None:
        if chosen := self.handouts.current:
            office.mend_manuscript(self, self._session, self._shown.submission.id, chosen.mark_id)

    def _show_file(self) -> None:
        if chosen := self.handouts.current:
            dialogs.show_in_system(chosen.files[0].parent)
