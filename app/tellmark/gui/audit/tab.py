"""See each copy beside what a model reads of it, confirm it, and ask "Is this ours?"."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QTabWidget

from tellmark.errors import TellmarkError
from tellmark.gui.audit.copy_list import CopyList
from tellmark.gui.audit.enquiries import Enquiries
from tellmark.gui.audit.verdicts import VerdictPanel, tone_of
from tellmark.gui.person import PersonEdit
from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.viewer.controls import native, shortcut
from tellmark.gui.viewer.side_by_side import Shown, SideBySide
from tellmark.gui.viewer.split_pane import Desk
from tellmark.gui.widgets import EmptyState, Label, button, column, panel, row
from tellmark.gui.worker import on_campaign
from tellmark.steps.audit.answers import Audit
from tellmark.steps.audit.auditing import ListedCopy, audit_copy, confirm_checked
from tellmark.store.copies import confirm_copy

_CONFIRM_KEYS = "Ctrl+Return"


class AuditTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.copies, self.enquiries = CopyList(session), Enquiries(session)
        self.viewer = SideBySide(session, "marked page", "Highlight the instruction")
        self.verdict = VerdictPanel()
        self.answer: Audit | None = None
        self._wanted_mark: int | None = None
        self._confirming = False
        self.person = PersonEdit(session)
        tip = f"Record that you saw that the instruction is hidden ({native(_CONFIRM_KEYS)})"
        self.confirm = button("Confirm and go to next", self._confirm, primary=True, tip=tip)
        self.take_back = button("Take back the confirmation", self._take_back)
        self._record = Label(tone="quiet")
        self._lay_out()
        for keys in (_CONFIRM_KEYS, "Ctrl+Enter"):  # the main key, and the keypad's
            shortcut(self, keys, self.confirm.click).setAutoRepeat(False)
        paste = QKeySequence(QKeySequence.StandardKey.Paste).toString()
        shortcut(self, paste, self._paste)
        self.person.textChanged.connect(self._update_buttons)
        self.viewer.spot_asked.connect(self.viewer.go_to_next_spot)
        self.viewer.page_shown.connect(self._update_buttons)
        self.copies.loaded.connect(self._loaded)
        self.copies.table.chosen.connect(self._show_current)
        self.enquiries.answered.connect(self._answered)
        self.lists.currentChanged.connect(self._show_current)

    def _lay_out(self) -> None:
        self.lists = QTabWidget()
        self.lists.setAccessibleName("What to audit")
        self.lists.addTab(self.copies, "Copies")
        self.lists.addTab(self.enquiries, "Is this ours?")
        name = row(Label("Your name", wrap=False), self.person)
        self._signing = panel(column(name, self.confirm, self.take_back, self._record, None))
        self._signing.setFixedWidth(self.take_back.sizeHint().width() + 50)
        foot = row(self.verdict, self._signing)
        foot.setSpacing(16)
        self.empty = EmptyState(
            "No copies to audit yet",
            "Here you see each marked copy beside the text that a language model gets from it, "
            "and confirm that the instruction is hidden. You can also drop any PDF or Word file, or paste a "
            "sentence, to learn whether it is this campaign's.",
            button(
                "Mark manuscripts",
                lambda: self.session.go_to.emit("Manuscripts", None),
                primary=True,
            ),
            button("Is this ours?", self._open_enquiries),
        )
        self._desk = Desk(self.empty, self.lists, self.viewer, foot)
        self._desk.set_empty(not self.session.overview.copies)
        self.setLayout(column(self._desk))

    def refresh(self) -> None:
        self.copies.load()

    def add(self) -> None:
        self._open_enquiries()
        self.enquiries.choose()

    def take_files(self, paths: list[Path]) -> None:
        self._open_enquiries()
        self.enquiries.ask(paths)

    def reveal(self, value: object) -> None:
        """Selects the current copy of the mark with this id, or asks about these files."""
        if isinstance(value, list):
            self.take_files(value)
            return
        assert isinstance(value, int)
        self._wanted_mark = value
        self.lists.setCurrentWidget(self.copies)
        self.copies.load()

    def _open_enquiries(self) -> None:
        self._desk.set_empty(False)
        self.lists.setCurrentWidget(self.enquiries)

    def _paste(self) -> None:
        self._open_enquiries()
        self.enquiries.sentence.setPlainText(QApplication.clipboard().text())

    @property
    def _copy(self) -> ListedCopy | None:
        return self.copies.table.current if self.lists.currentWidget() is self.copies else None

    def _loaded(self) -> None:
        wanted, self._wanted_mark = self._wanted_mark, None
        table = self.copies.table
        if wanted is not None and not self.copies.select(wanted):
            self.session.told.emit("No copy has been made with that mark yet.")
        if table.rows:
            self._desk.set_empty(False)
        if table.rows and table.current is None:
            self.copies.select((self.copies.next_unconfirmed() or table.rows[0]).holder.mark_id)
            table.setFocus()
        self._update_buttons()

    def _show_current(self) -> None:
        copy = self._copy
        self._signing.setVisible(self.lists.currentWidget() is self.copies)
        if copy is None:
            self._show(
                self.enquiries.answer if self.lists.currentWidget() is self.enquiries else None
            )
            return
        self.answer = None
        self.viewer.clear("Opening…")
        self.verdict.tell("Checking…", "quiet")
        self._update_buttons()
        checked = partial(self._checked, copy)
        self.session.read(
            "check", on_campaign(audit_copy, copy.id), done=checked, failed=checked, pdf=True
        )

    def _checked(self, copy: ListedCopy, result: Audit | TellmarkError) -> None:
        if isinstance(result, TellmarkError):
            result = Audit(None, "unreadable", str(result))
        if not isinstance(result, Audit):
            self.session.failed.emit(result)
            return
        self.copies.note({copy.id: result.passed})
        if self._copy and self._copy.id == copy.id:
            self._show(result)
            if result.passed:
                self.verdict.tell("This copy passes its checks", "good", result)
            else:
                self.verdict.tell("This copy fails; do not send it", "bad", result)

    def _answered(self, answer: Audit | None) -> None:
        if self.lists.currentWidget() is self.enquiries:
            self._show(answer)

    def _show(self, answer: Audit | None) -> None:
        self.answer = answer
        self.viewer.forget()
        if answer and answer.source and answer.readable:
            self.viewer.open(Shown(answer.source, answer.spots, answer.original, answer.pairs))
        else:
            self.viewer.clear(
                "" if answer else "Drop a PDF or Word file on the window to see it here."
            )
        if answer:
            self.verdict.tell(answer.summary, tone_of(answer), answer)
        else:
            self.verdict.tell("")
        self._update_buttons()

    def _update_buttons(self) -> None:
        copy = self._copy
        confirmed = bool(copy and copy.confirmed_at)
        seen = bool(copy and self.answer and self.answer.passed and self.viewer.ready)
        named = bool(self.person.text().strip())
        self.confirm.setEnabled(seen and named and not confirmed and not self._confirming)
        self.confirm.setVisible(not confirmed)
        self.take_back.setVisible(confirmed)
        if copy and confirmed:
            self._record.setText(f"Confirmed by {copy.confirmed_by}, {copy.confirmed_at}")
        else:
            self._record.setText(f"Or press {native(_CONFIRM_KEYS)}" if named else "Type your name")

    def _confirm(self) -> None:
        copy = self._copy
        assert copy is not None
        self._confirming = True
        self._update_buttons()
        self.session.work(
            "Confirming",
            on_campaign(confirm_checked, copy.id, self.session.person),
            done=lambda _: self._confirmed(copy),
            failed=self._not_confirmed,
        )

    def _confirmed(self, copy: ListedCopy) -> None:
        self._confirming = False
        self.copies.note_confirmed(copy)
        self._update_buttons()
        following = self.copies.next_unconfirmed()
        if following is None:
            self.session.told.emit("Every copy is confirmed.")
        elif self._copy and self._copy.id == copy.id:
            self.copies.select(following.holder.mark_id)

    def _not_confirmed(self, failure: TellmarkError) -> None:
        self._confirming = False
        self.session.failed.emit(failure)
        self._show_current()

    def _take_back(self) -> None:
        if copy := self._copy:
            self.session.work(
                "Taking back", on_campaign(confirm_copy, copy.id, self.session.person, False)
            )
