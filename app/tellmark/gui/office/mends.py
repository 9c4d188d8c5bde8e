"""The record of mends, and the imports that can be withdrawn."""

from PySide6.QtWidgets import QDialog, QWidget

from tellmark.gui import dialogs
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import on_campaign
from tellmark.model.mends import Import, Mend
from tellmark.steps.mend.imports import withdraw_import
from tellmark.steps.mend.recording import Mended
from tellmark.store.mends import read_imports, read_mends
from tellmark.text import counted


class MendsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Imports and mends")
        self._session = session
        self.imports: Table[Import] = Table(
            "Imports",
            [
                Column("When", lambda each: each.made_at, 190),
                Column("Texts", lambda each: each.parts, 70),
                Column("The first is from", lambda each: each.first_found_in),
            ],
        )
        self.mends: Table[Mend] = Table(
            "Mends",
            [
                Column("When", lambda each: each.made_at, 190),
                Column("Who", lambda each: each.staff, 130),
                Column("What", lambda each: each.sentence),
            ],
        )
        self.withdraw = button("&Withdraw this import…", self._withdraw)
        self.status = Label()
        self.status.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        how = "Mend a manuscript or a copy from its row, and a person from Campaign > Reviewers."
        below = row(self.withdraw, self.status)
        below.setStretch(1, 1)
        self.setLayout(
            column(
                *(Label("Imports of reviews", bold=True), self.imports, below),
                *(Label("What was mended", bold=True), self.mends),
                row(Label(how, tone="quiet", wrap=False), None, button("Close", self.reject)),
            )
        )
        self.resize(900, 600)
        self.imports.selectionModel().selectionChanged.connect(self._enable)
        self._refresh()

    def _refresh(self) -> None:
        self.withdraw.setEnabled(False)
        read = self._session.read
        read("imports", on_campaign(read_imports), done=self.imports.set_rows)
        read("mends", on_campaign(read_mends), done=lambda rows: self.mends.set_rows(rows[::-1]))

    def _enable(self) -> None:
        self.withdraw.setEnabled(len(self.imports.selected) == 1)

    def _withdraw(self) -> None:
        (chosen,) = self.imports.selected
        question = (
            f"Remove the {counted(chosen.parts, 'text')} imported on {chosen.made_at}?\n\nFlagged "
            "and held reviews stay. What their tests took from the error budget stays spent, and "
            "importing them again spends it again."
        )
        if dialogs.confirm(self, question, "Withdraw"):
            self._session.work(
                "Withdrawing",
                on_campaign(withdraw_import, chosen.id, self._session.person),
                done=self._withdrawn,
            )

    def _withdrawn(self, mended: Mended) -> None:
        self.status.setText(mended.message)
        self._refresh()
