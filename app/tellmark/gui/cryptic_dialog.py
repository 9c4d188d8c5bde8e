"""Campaign > Cryptic strings: search for them here, or import them from another machine."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QGroupBox, QLineEdit, QSpinBox, QWidget
from shiboken6 import isValid

from tellmark.gui import dialogs
from tellmark.gui.feedback import Banner, ProgressStrip
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import on_campaign, to_window
from tellmark.lab.cryptic.settings import RANGES, Settings
from tellmark.lab.cryptic.step import NO_EXTRA, extra_installed
from tellmark.lab.cryptic.tasks import Stored, search_files, stored_strings
from tellmark.lab.cryptic.transfer import export_strings, import_strings
from tellmark.text import counted

_ABOUT = (
    "A cryptic string is a line of meaningless text that makes one open model start its review "
    "with a copy's watermark. It is searched for each copy, which can take hours without a "
    "graphics card. It is not known to work on closed models such as ChatGPT, Claude or Gemini."
)
_FILES = "Cryptic strings (*.json)"
_NUMBERS = {"candidates": "&Candidates in a step", "steps": "Most s&teps", "seed": "S&eed"}

_ELSEWHERE = (
    "This installation cannot search for strings, but it can import those found on another "
    "computer. For whoever sets that computer up:"
)


class CrypticDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Cryptic strings")
        self.resize(820, 600)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self._assignments: Path | None = None
        self.banner = Banner()
        self.table: Table[Stored] = Table(
            "Stored strings",
            [
                Column("Manuscript", lambda one: one.manuscript),
                Column("Round", lambda one: one.round, 60),
                Column("Reviewer", lambda one: one.reviewer or "All its reviewers"),
                Column("String", lambda one: one.string),
            ],
        )
        self.import_button = button("&Import…", self._import, tip="Strings from another machine")
        self.export_button = button("E&xport…", self._export)
        self.setLayout(
            column(
                Label(_ABOUT),
                self._search_box(),
                self.banner,
                self.table,
                row(None, ProgressStrip(session.work_queue)),
                row(self.import_button, self.export_button, None, button("Close", self.accept)),
            )
        )
        # Through the session, so that a search that outlives this dialog reports to the window.
        session.told.connect(self.banner.tell)
        session.changed.connect(self._refresh)
        self._refresh()

    def _search_box(self) -> QGroupBox:
        box = QGroupBox("Search on this machine")
        self.model = QLineEdit(str(QSettings().value("cryptic model", "")))
        self.model.setPlaceholderText("A Hugging Face chat model's name, or its folder")
        self.search_button = button("Choose manuscripts and &search…", self._search, primary=True)
        if not extra_installed():
            self.search_button.setEnabled(False)
            box.setLayout(column(Label(_ELSEWHERE), Label(NO_EXTRA, tone="quiet")))
            return box
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.ExpandingFieldsGrow)
        form.addRow("&Model", self.model)
        self.numbers = {name: QSpinBox() for name in _NUMBERS}
        for name, number in self.numbers.items():
            number.setRange(*map(int, RANGES[name]))
            number.setValue(getattr(Settings, name))
            form.addRow(_NUMBERS[name], number)
        self._sheet = Label("Not needed if the marks are drawn, or reviewers share a copy.")
        self._sheet.setWordWrap(False)
        choose = button("&Assignments…", self._choose_assignments)
        box.setLayout(column(form, row(choose, self._sheet, None), row(None, self.search_button)))
        self.model.textChanged.connect(self._allow_search)
        self._allow_search()
        return box

    def _allow_search(self) -> None:
        self.search_button.setEnabled(bool(self.model.text().strip()))

    def _refresh(self) -> None:
        if self._session.path:
            self._session.read("cryptic strings", on_campaign(stored_strings), done=self._show)

    def _show(self, strings: list[Stored]) -> None:
        if not isValid(self):  # closed before the answer came
            return
        self.table.set_rows(strings)
        self.export_button.setEnabled(bool(strings))

    def _choose_assignments(self) -> None:
        if path := dialogs.open_file(self, "Who reviews what", "Sheets (*.xlsx *.xls *.csv)"):
            self._assignments = path
            self._sheet.setText(path.name)

    def _search(self) -> None:
        if pdfs := dialogs.open_files(self, "The original manuscripts", "PDFs (*.pdf *.zip)"):
            model = self.model.text().strip()
            QSettings().setValue("cryptic model", model)
            settings = Settings(**{name: box.value() for name, box in self.numbers.items()})
            self._session.work(
                "Searching",
                on_campaign(
                    search_files, *(pdfs, self._assignments, model, settings), progress=to_window
                ),
                done=self._session.told.emit,
            )

    def _import(self) -> None:
        if path := dialogs.open_file(self, "Import cryptic strings", _FILES):
            then = "imported. Mark the manuscripts to make the copies."
            self._transfer("Importing", import_strings, path, then)

    def _export(self) -> None:
        if path := dialogs.save_file(self, "Export cryptic strings", "strings.json", _FILES):
            then = "exported. Keep the file private: it names the marks."
            self._transfer("Exporting", export_strings, path, then)

    def _transfer(self, label: str, move: Callable[..., int], path: Path, outcome: str) -> None:
        tell = self._session.told.emit
        self._session.work(
            label,
            on_campaign(move, path),
            done=lambda count: tell(f"{counted(count, 'string')} {outcome}"),
        )
