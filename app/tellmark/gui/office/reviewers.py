"""The reviewers: their policy, accessible copies, and their personal data."""

from collections import Counter
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QDialog, QGroupBox, QLineEdit, QWidget

from tellmark.files import safe_name
from tellmark.gui import dialogs
from tellmark.gui.cases.totals_view import COUNTS, REVIEWER, read_totals
from tellmark.gui.office.accessible import AccessibleCopyDialog
from tellmark.gui.office.mend_person import MendPersonDialog
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, Part, TextView, button, column, panel, row
from tellmark.gui.worker import on_campaign, to_window
from tellmark.reports.person import export_person
from tellmark.steps.cases.totals import ReviewerTotal
from tellmark.steps.mend.people import manuscripts_of
from tellmark.steps.people.policy import set_permitted
from tellmark.steps.records.erasure import erase_person
from tellmark.text import clean_id, counted


def _group(title: str, *parts: Part) -> QGroupBox:
    box = QGroupBox(title)
    box.setLayout(column(*parts))
    return box


class ReviewersDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Reviewers")
        self._session = session
        self.table: Table[ReviewerTotal] = Table(
            "Reviewers",
            [
                replace(REVIEWER[0], width=170),
                Column("Also goes by", lambda each: each.other_names, 170),
                *(REVIEWER[1], *(replace(each, width=70) for each in COUNTS[:2])),
                Column("Unmarked copies", lambda each: each.unmarked_copies, 120),
            ],
        )
        self.search = self.table.search
        self.search.setPlaceholderText("Find a reviewer, or type a new one's name")
        self.name, self.status = Label(scale=1.15, bold=True), Label()
        self.names = TextView("All their names")
        self.names.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self.mend = button("&Rename, merge or split…", self._mend)
        self.scope = QComboBox()
        self.scope.setAccessibleName("Which reviews the permission is for")
        self.policy = button("", self._switch_policy)
        self.accessible = button("Issue an &unmarked copy…", self._issue_copy)
        self.other_names = QLineEdit()
        self.other_names.setAccessibleName("Names not listed above, separated by semicolons")
        self.other_names.setPlaceholderText("Names not listed above: Ann Lee; ann@example.org")
        self.export = button("E&xport their data…", self._export)
        self.erase = button("&Erase…", self._erase)
        policy = Label("A review for which a model is permitted is not tested.", tone="quiet")
        side = panel(
            column(
                self.name,
                _group("Goes by", self.names, self.mend),
                _group("Policy", policy, self.scope, self.policy),
                _group("For a screen reader", self.accessible),
                _group("Personal data", self.other_names, row(self.export, self.erase)),
                None,
            )
        )
        side.setFixedWidth(360)
        self.status.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        below = row(self.status, button("Close", self.reject))
        below.setStretch(0, 1)
        self.setLayout(column(row(column(self.search, self.table), side), below))
        self.resize(1160, 620)
        self._manuscripts: list[str] = []
        self._shown: object = None
        self._bearers = Counter[str]()
        self._listing = False
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        self.table.arranged.connect(self._show_chosen)
        self.scope.currentIndexChanged.connect(self._show_policy)
        session.changed.connect(self._refresh)
        self.finished.connect(self._let_go)
        self._show_chosen()
        self._refresh()

    @property
    def _chosen(self) -> ReviewerTotal | None:
        """None too when several are."""
        return selected[0] if len(selected := self.table.selected) == 1 else None

    @property
    def _reviewer(self) -> str:
        """The chosen one or, when the list shows nobody, the name that was typed."""
        if chosen := self._chosen:
            return self._own_name(chosen)
        return "" if self.table.source.shown else clean_id(self.search.text())

    def _own_name(self, person: ReviewerTotal) -> str:
        """One that no namesake has, if there is one."""
        names = (person.reviewer, *person.names)
        return next((name for name in names if self._bearers[name.casefold()] == 1), names[0])

    @property
    def _names(self) -> list[str]:
        others = map(clean_id, self.other_names.text().split(";"))
        return [self._reviewer, *filter(None, others)]

    @property
    def _permitted(self) -> bool:
        """Whether all who are selected have the permission that `scope` names."""
        selected, manuscript = self.table.selected, self.scope.currentData()
        return bool(selected) and all(
            manuscript in each.permitted_for if manuscript else each.permitted for each in selected
        )

    def _let_go(self) -> None:
        self._session.changed.disconnect(self._refresh)
        self._listed("", 0, [])

    def _refresh(self) -> None:
        read_totals(self._session, "reviewers", "reviewer", self._listed)

    def _listed(self, _summary: str, _required: int, rows: list[ReviewerTotal]) -> None:
        chosen, rows = self.table.current, [each for each in rows if each.reviewer]
        self._bearers = Counter(name.casefold() for each in rows for name in each.names)
        self._listing = True
        self.table.set_rows(rows)
        for place, each in enumerate(rows):
            if chosen and each.number == chosen.number:
                self.table.selectRow(place)
        self._listing = False
        self._show_chosen()

    def _show_chosen(self) -> None:
        if self._listing:
            return
        chosen, reviewer, several = self._chosen, self._reviewer, len(self.table.selected)
        if chosen or reviewer:
            self.name.setText(chosen.reviewer if chosen else f"{reviewer} (new)")
        else:
            self.name.setText(counted(several, "reviewer") if several else "Choose a reviewer")
        self.names.show_text("\n".join(chosen.names) if chosen else "")
        if (shown := chosen.number if chosen else reviewer) != self._shown:
            self._shown = shown
            self.other_names.clear()  # or the next person's erasure would take this one's too
            self._offer_scopes([])
        if chosen:
            self._session.read(
                "their manuscripts",
                on_campaign(manuscripts_of, chosen.number),
                done=lambda found: self._offer_scopes(found) if self._shown == shown else None,
                failed=lambda _: None,  # merged or erased meanwhile; the list is about to follow
            )
        self.policy.setEnabled(bool(reviewer or several))
        for widget in (self.export, self.mend):
            widget.setEnabled(chosen is not None)
        for other in (self.other_names, self.erase, self.accessible):
            other.setEnabled(bool(reviewer))
        self._show_policy()

    def _offer_scopes(self, manuscripts: list[str]) -> None:
        self._manuscripts, before = manuscripts, self.scope.currentData()
        self.scope.clear()
        self.scope.addItem("For all their reviews", "")
        for manuscript in manuscripts:
            self.scope.addItem(f"Only for manuscript {manuscript}", manuscript)
        self.scope.setCurrentIndex(max(0, self.scope.findData(before)))

    def _show_policy(self) -> None:
        permitted = self._permitted
        self.policy.setText("Withdraw the &permission" if permitted else "&Permit a language model")

    def _switch_policy(self) -> None:
        names = list(map(self._own_name, self.table.selected)) or [self._reviewer]
        self._session.work(
            "Saving",
            on_campaign(set_permitted, names, not self._permitted, self.scope.currentData()),
            done=lambda change: self.status.setText(" ".join([change.sentence, *change.notices])),
        )

    def _mend(self) -> None:
        assert self._chosen
        dialog = MendPersonDialog(
            self, self._session, self._chosen, self.table.rows, self._manuscripts
        )
        dialog.mended.connect(self.status.setText)
        dialog.mended.connect(self.search.clear)
        dialog.open()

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
