"""The reviewers: their policy, accessible copies, and their personal data."""

from operator import attrgetter

from PySide6.QtWidgets import QDialog, QGroupBox, QLineEdit, QWidget

from tellmark.files import safe_name
from tellmark.gui import dialogs
from tellmark.gui.cases.totals_view import COUNTS, REVIEWER, read_totals
from tellmark.gui.office.accessible import AccessibleCopyDialog
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, Part, button, column, panel, row
from tellmark.gui.worker import on_campaign, to_window
from tellmark.reports.person import export_person
from tellmark.steps.cases.totals import ReviewerTotal
from tellmark.steps.people.policy import set_permitted
from tellmark.steps.records.erasure import erase_person
from tellmark.text import clean_id, id_key


def _group(title: str, *parts: Part) -> QGroupBox:
    box = QGroupBox(title)
    box.setLayout(column(*parts))
    return box


class ReviewersDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Reviewers")
        self._session = session
        self._all: list[ReviewerTotal] = []
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setAccessibleName("Find a reviewer")
        self.search.setPlaceholderText("Find a reviewer, or type a new one's name")
        unmarked: Column[ReviewerTotal] = Column(
            "Unmarked copies", attrgetter("unmarked_copies"), 120
        )
        self.table: Table[ReviewerTotal] = Table("Reviewers", [*REVIEWER, *COUNTS[:2], unmarked])
        self.table.setColumnWidth(0, 200)
        self.name, self.status = Label(scale=1.15, bold=True), Label()
        self.policy = button("", self._switch_policy)
        self.accessible = button("Issue an &unmarked copy…", self._issue_copy)
        self.other_names = QLineEdit()
        self.other_names.setAccessibleName("Their other names, separated by semicolons")
        self.other_names.setPlaceholderText("Their other names: Ann Lee; ann@example.org")
        self.export = button("E&xport their data…", self._export)
        self.erase = button("&Erase…", self._erase)
        policy = Label("The reviews of someone who may use a model are not tested.", tone="quiet")
        side = panel(
            column(
                self.name,
                _group("Policy", policy, self.policy),
                _group("For a screen reader", self.accessible),
                _group("Personal data", self.other_names, row(self.export, self.erase)),
                self.status,
                None,
                row(None, button("Close", self.reject)),
            )
        )
        side.setFixedWidth(340)
        self.setLayout(row(column(self.search, self.table), side))
        self.resize(1060, 600)
        self.search.textChanged.connect(self._filter)
        self.table.chosen.connect(self._show_chosen)
        session.changed.connect(self._refresh)
        self.finished.connect(self._let_go)
        self._show_chosen()
        self._refresh()

    @property
    def _reviewer(self) -> str:
        """The chosen one or, when the list shows nobody, the name that was typed."""
        chosen = self.table.current
        return (
            chosen.reviewer if chosen else "" if self.table.rows else clean_id(self.search.text())
        )

    @property
    def _names(self) -> list[str]:
        others = map(clean_id, self.other_names.text().split(";"))
        return [self._reviewer, *filter(None, others)]

    def _let_go(self) -> None:
        self._session.changed.disconnect(self._refresh)
        self._listed("", 0, [])

    def _refresh(self) -> None:
        read_totals(self._session, "reviewers", "reviewer", self._listed)

    def _listed(self, _summary: str, _required: int, rows: list[ReviewerTotal]) -> None:
        chosen = self._reviewer
        self._all = [each for each in rows if each.reviewer]
        self._list(id_key(chosen))

    def _filter(self) -> None:
        self._list(id_key(self.search.text()))

    def _list(self, chosen: str) -> None:
        wanted = id_key(self.search.text())
        rows = [each for each in self._all if wanted in each.reviewer.casefold()]
        self.table.set_rows(rows)
        place = next((n for n, each in enumerate(rows) if each.reviewer.casefold() == chosen), None)
        if place is not None or len(rows) == 1:
            self.table.selectRow(place or 0)
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen, reviewer = self.table.current, self._reviewer
        title = (reviewer if chosen else f"{reviewer} (new)") if reviewer else "Choose a reviewer"
        if title != self.name.text():
            self.other_names.clear()  # or the next person's erasure would take this one's too
        self.name.setText(title)
        permitted = chosen is not None and chosen.permitted
        self.policy.setText("Withdraw the &permission" if permitted else "&Permit a language model")
        self.policy.setEnabled(bool(reviewer))
        self.export.setEnabled(chosen is not None)
        for widget in (self.other_names, self.erase):
            widget.setEnabled(bool(reviewer))

    def _switch_policy(self) -> None:
        chosen, reviewer = self.table.current, self._reviewer
        permit = not (chosen and chosen.permitted)
        self._session.work(
            "Saving",
            on_campaign(set_permitted, [reviewer], permit),
            done=lambda change: self.status.setText(" ".join([change.sentence, *change.notices])),
        )

    def _issue_copy(self) -> None:
        dialog = AccessibleCopyDialog(self, self._session, self._reviewer)
        dialog.issued.connect(self.status.setText)
        dialog.open()

    def _export(self) -> None:
        names, kinds = self._names, "Excel (*.xlsx);;JSON (*.json)"
        if path := dialogs.save_file(self, "Export", f"{safe_name(names[0])} data.xlsx", kinds):
            said = f"Saved {path.name}. Read its notes before you pass it on."
            self._session.work(
                "Exporting",
                on_campaign(export_person, names, path, progress=to_window),
                done=lambda _: self.status.setText(said),
            )

    def _erase(self) -> None:
        names = self._names
        question = (
            f"Erase {' and '.join(names)} from this campaign?\n\nTheir reviews, marks, policy, cases "
            "and case history are removed, and so is their name from other people's records. "
            "This cannot be undone."
        )
        if dialogs.confirm(self, question, "Erase"):
            self.search.clear()
            self._session.told.emit("")  # the banner may still show the name
            self._session.work(
                "Erasing",
                on_campaign(erase_person, names, progress=to_window),
                done=lambda erased: self.status.setText(" ".join(erased.sentences)),
            )
