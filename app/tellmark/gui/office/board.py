"""Asks for the dates of the board's report, and saves it."""

from datetime import UTC, date, datetime, timedelta

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from tellmark.gui import dialogs
from tellmark.gui.cases.jobs import write_board
from tellmark.gui.date_field import DateField
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import on_campaign, to_window


class BoardDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Report for the board")
        self._session = session
        self.first = DateField("From", date.today() - timedelta(days=364))
        self.last = DateField("To", datetime.now(UTC).date())  # imports are dated in UTC
        form = QFormLayout()
        form.addRow("Reviews imported &from:", self.first)
        form.addRow("&To:", self.last)
        self.save = button("&Save…", self._save, primary=True)
        about = Label("Rates and a chart over time. It names no reviewer, author or manuscript.")
        self.setLayout(column(about, form, row(None, self.save, button("Cancel", self.reject))))
        self.setMinimumWidth(420)

    def _save(self) -> None:
        kinds = "PDF (*.pdf);;Excel (*.xlsx)"
        if path := dialogs.save_file(self, "Save the report", "Report for the board.pdf", kinds):
            job = on_campaign(write_board, path, self.first.day, self.last.day, to_window)
            self._session.work(
                "Writing the report", job, done=self._session.told.emit, changes=False
            )
            self.accept()
