"""The campaign's copies, each with its state."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tellmark.gui import theme
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import on_campaign, to_window
from tellmark.steps.audit.auditing import ListedCopy, audit_copies, list_copies
from tellmark.text import now


class CopyList(QWidget):
    loaded = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.passes: dict[int, bool] = {}
        """By the id of each copy that has been checked."""
        self.table: Table[ListedCopy] = Table(
            "Copies",
            [
                Column("Manuscript", _manuscript, 112),
                Column("Reviewer", lambda copy: copy.holder.reviewer or "All", 114),
                Column("State", lambda copy: self._state(copy)[0], 76, lambda c: self._state(c)[1]),
            ],
            ids=True,
        )
        self.tally = Label(tone="quiet")
        self.check_all = button("Check all", self._check_all, tip="Run the checks on every copy")
        foot = row(self.tally, self.check_all)
        foot.setStretch(0, 1)
        self.setLayout(column(self.table, foot))

    def _state(self, copy: ListedCopy) -> tuple[str, theme.Tone | None]:
        if self.passes.get(copy.id) is False:
            return "Fails", "bad"
        return ("Confirmed", "good") if copy.confirmed_at else ("To confirm", None)

    def load(self) -> None:
        rows: list[ListedCopy] = []
        self._session.read(
            "copies", on_campaign(list_copies), part=rows.extend, done=lambda _: self._show(rows)
        )

    def _show(self, rows: list[ListedCopy]) -> None:
        table, chosen = self.table, self.table.current
        if [copy.id for copy in rows] == [copy.id for copy in table.rows]:
            table.rows[:] = rows
        else:
            table.set_rows(rows)
            if chosen:
                self.select(chosen.holder.mark_id)
        self.note({})
        self.loaded.emit()

    def select(self, mark_id: int) -> bool:
        for number, copy in enumerate(self.table.rows):
            if copy.holder.mark_id == mark_id:
                self.table.selectRow(number)
                return True
        return False

    def note(self, passes: dict[int, bool]) -> None:
        self.passes |= passes
        rows = self.table.rows
        failing = sum(self.passes.get(copy.id) is False for copy in rows)
        confirmed = sum(copy.confirmed_at is not None for copy in rows)
        self.tally.setText(
            f"{confirmed:,} of {len(rows):,} confirmed"
            + (f", {failing:,} failing" if failing else "")
        )
        self.table.rows_changed()

    def note_confirmed(self, copy: ListedCopy) -> None:
        """Until the list is read again."""
        stamped = replace(copy, confirmed_by=self._session.person, confirmed_at=now())
        self.table.rows[:] = [stamped if each.id == copy.id else each for each in self.table.rows]
        self.note({})

    def next_unconfirmed(self) -> ListedCopy | None:
        """After the current copy, and then from the top."""
        rows, at = self.table.rows, self.table.current_number
        others = rows if at is None else rows[at + 1 :] + rows[:at]
        return next((copy for copy in others if copy.confirmed_at is None), None)

    def _check_all(self) -> None:
        def checked(passes: dict[int, bool]) -> None:
            self.note(passes)
            good = sum(passes.values())
            self._session.told.emit(f"{good:,} of {len(passes):,} copies pass their checks.")

        self._session.work(
            "Checking copies", on_campaign(audit_copies, progress=to_window), done=checked
        )


def _manuscript(copy: ListedCopy) -> str:
    holder = copy.holder
    return holder.manuscript + (f" (round {holder.round})" if holder.round > 1 else "")
