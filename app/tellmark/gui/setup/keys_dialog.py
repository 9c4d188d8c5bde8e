"""The marks and their instructions: to copy as a system prompt, draw, import or export."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from tellmark.gui import dialogs
from tellmark.gui.session import Session
from tellmark.gui.setup import jobs
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, TextView, button, column, row
from tellmark.gui.worker import on_campaign
from tellmark.inputs.values import AssignmentRow
from tellmark.reports.keys import export_keys
from tellmark.steps.keys import Key, draw_keys, warnings_before_import
from tellmark.text import counted

_COLUMNS: list[Column[Key]] = [
    Column("Manuscript", lambda key: key.manuscript, 180),
    Column("Round", lambda key: key.round, 60),
    Column("Reviewer", lambda key: key.reviewer or "All its reviewers", 180),
    Column("Watermark", lambda key: key.watermark),
]


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle("Marks and instructions")
        self.table = Table("Marks", _COLUMNS)
        self.instruction = TextView("Instruction")
        self.instruction.setMaximumHeight(110)
        self.instruction.setPlaceholderText("Choose a mark to see its instruction.")
        self.manuscript = QLineEdit(placeholderText="Manuscript id")
        self.reviewer = QLineEdit(placeholderText="Reviewer (optional)")
        for field in (self.manuscript, self.reviewer):
            field.setAccessibleName(field.placeholderText())
        self.draw = button("Draw a mark", self._draw_one)
        self.copy = button("Copy the instruction", self._copy, primary=True)
        self.copy.setEnabled(False)
        self._said = Label(tone="good")
        about = Label(
            "Keep these secret. An instruction can also be given to a model directly, as its system "
            "prompt: draw a mark, copy the instruction, and later paste the text on the Detect tab.",
            tone="quiet",
        )
        sheets = row(
            button("Draw for a sheet…", lambda: self._from_sheet(draw=True)),
            button("Import marks…", self._import),
            button("Export…", self._export),
            None,
            self.copy,
            button("Close", self.accept),
        )
        self.setLayout(
            column(
                about,
                row(self.manuscript, self.reviewer, self.draw),
                self.table,
                self.instruction,
                self._said,
                sheets,
            )
        )
        self.resize(860, 560)
        self.table.chosen.connect(self._show)
        self._load()

    def _load(self, said: str = "", *, select_last: bool = False) -> None:
        self._said.setText(said)
        self.table.set_rows([])
        self._session.read(
            "keys",
            on_campaign(jobs.list_keys),
            part=self.table.add_rows,
            done=lambda _: self.table.selectRow(len(self.table.rows) - 1 if select_last else 0),
        )

    def _show(self, key: Key) -> None:
        self.instruction.show_text(key.instruction)
        self.copy.setEnabled(True)

    def _copy(self) -> None:
        if key := self.table.current:
            QGuiApplication.clipboard().setText(key.instruction)
            self._said.setText("Copied.")

    def _draw_one(self) -> None:
        wanted = [AssignmentRow(self.manuscript.text(), self.reviewer.text())]
        self._session.work(
            "Drawing a mark",
            on_campaign(draw_keys, wanted),
            done=lambda _: self._load(select_last=True),
        )

    def _import(self) -> None:
        def ask(warnings: list[str]) -> None:
            question = "\n\n".join((*warnings, "Import marks all the same?"))
            if not warnings or dialogs.confirm(self, question, "Import"):
                self._from_sheet(draw=False)

        self._session.read("import warnings", on_campaign(warnings_before_import), done=ask)

    def _from_sheet(self, *, draw: bool) -> None:
        columns = "manuscript and reviewer" if draw else "manuscript, reviewer and watermark"
        if sheet := dialogs.open_file(self, f"A sheet of {columns}", dialogs.SHEETS):
            self._session.work(
                "Reading the sheet",
                on_campaign(jobs.draw_for_sheet if draw else jobs.import_sheet, sheet),
                done=lambda count: self._load(f"The sheet has {counted(count, 'mark')}."),
            )

    def _export(self) -> None:
        if path := dialogs.save_file(self, "Export the marks", "marks.csv", "CSV (*.csv)"):
            self._session.work(
                "Exporting the marks",
                on_campaign(export_keys, path),
                done=lambda _: self._said.setText(f"Saved {path.name}."),
            )
