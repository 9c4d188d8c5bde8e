"""The last look before an import: the files, their columns, and the round."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QStackedWidget, QWidget

from tellmark.gui import dialogs
from tellmark.gui.detect.id_dialogs import RoundBox
from tellmark.gui.detect.mapping_form import MappingForm
from tellmark.gui.detect.naming import named
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import job, on_campaign
from tellmark.inputs.mapping import Mapping
from tellmark.steps.detect.intake import (
    Sheets,
    count_matches,
    load_mapping_for,
    remembered_for,
    store_mapping,
)

_MAPPINGS = "Column mappings (*.json)"
_MOST_NAMES = 4
_COUNTING = "matching rows"


def _names(paths: list[Path]) -> str:
    more = len(paths) - _MOST_NAMES
    names = ", ".join(path.name for path in paths[:_MOST_NAMES])
    return f"{names} and {more:,} more" if more > 0 else names


class ImportDialog(QDialog):
    def __init__(
        self, parent: QWidget, session: Session, paths: list[Path], sheets: list[Sheets]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import reviews")
        self.setMinimumWidth(520)
        self._session, self._sheets, self._file_count = session, sheets, len(paths)
        self.forms = [MappingForm(alike.preview) for alike in sheets]
        self._stack, self.advice, self.matches = QStackedWidget(), Label(), Label(bold=True)
        self._counted: tuple[int, Mapping | None] | None = None
        self.finished.connect(lambda: session.forget(_COUNTING))
        self.sheet = named(QComboBox(), "Sheet")
        self.sheet.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        for alike, form in zip(sheets, self.forms, strict=True):
            self.sheet.addItem(_names(alike.paths))
            self._stack.addWidget(form)
            form.changed.connect(self._advise)
        self.round = RoundBox("Not given")
        self.load = button("Load a mapping…", self._load)
        self.save = button("Save this mapping…", self._save)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = column(Label(_names(paths), bold=True), self.sheet, self.advice)
        layout.addWidget(self._stack, 1)
        layout.addWidget(self.matches)
        layout.addLayout(
            row(
                Label("Round, where a file gives none", wrap=False),
                self.round,
                self.load,
                self.save,
                None,
                buttons,
            )
        )
        self.setLayout(layout)
        self.go.setDefault(True)
        self.go.setFocus()
        self.sheet.setVisible(len(sheets) > 1)
        for widget in (self._stack, self.matches, self.load, self.save):
            widget.setVisible(bool(sheets))
        self.sheet.currentIndexChanged.connect(self._advise)
        self._advise()
        for number, (alike, form) in enumerate(zip(sheets, self.forms, strict=True)):
            session.read(
                f"remembered columns {number}",
                on_campaign(remembered_for, alike.paths[0].name, alike.preview),
                done=partial(self._show_remembered, form),
            )
        if sheets:
            self.resize(900, 560)

    @property
    def form(self) -> MappingForm:
        return self.forms[self.sheet.currentIndex()]

    @property
    def mappings(self) -> dict[Path, Mapping]:
        """Only for the files whose columns the user has corrected."""
        return {
            path: form.mapping
            for alike, form in zip(self._sheets, self.forms, strict=True)
            if form.mapping and form.is_corrected
            for path in alike.paths
        }

    def _advise(self) -> None:
        advice = "Documents are matched to their copies by the ids in their names."
        if self.forms:
            form, system = self.form, self.form.preview.system
            self._stack.setCurrentWidget(form)
            self.save.setEnabled(form.mapping is not None)
            if form.mapping:
                known = f"This is an export of {system}, so its columns are known."
                advice = known if system else "Check that the right columns are chosen."
                if form.is_remembered and not form.is_corrected:
                    advice = "These are the columns that were chosen last time."
                elif form.preview.doubt and not form.is_corrected:
                    advice += f" {form.preview.doubt}"
            else:
                advice = "Choose the column of manuscript ids, and tick the review text."
            self.advice.set_tone(None if form.mapping else "warn")
            # A sheet that nobody could map may still serve, as OpenReview's list of papers does.
            unfinished = any(f.preview.mapping and not f.mapping for f in self.forms)
            alone = len(self.forms) == 1 == self._file_count and not form.mapping
            self.go.setEnabled(not unfinished and not alone)
            self._count()
        self.advice.setText(f"{advice} Importing tests nothing and spends nothing.")

    def _show_remembered(self, form: MappingForm, mapping: Mapping | None) -> None:
        if mapping:
            form.show_remembered(mapping)
            self._advise()

    def _count(self) -> None:
        wanted = number, mapping = self.sheet.currentIndex(), self.form.mapping
        if wanted == self._counted:
            return
        self._counted = wanted

        def say(sentence: str, *, is_good: bool) -> None:
            if wanted == self._counted:
                self.matches.setText(sentence)
                self.matches.set_tone(None if is_good else "warn")

        say("Counting the rows that match…" if mapping else "", is_good=True)
        if mapping:
            self._session.read(
                _COUNTING,
                on_campaign(count_matches, self._sheets[number].paths, mapping),
                done=lambda found: say(found.sentence, is_good=found.manuscripts == found.rows),
                failed=lambda error: say(str(error), is_good=False),
                slow=True,
            )

    def _load(self) -> None:
        if path := dialogs.open_file(self, "Load a column mapping", _MAPPINGS):
            form, name = self.form, self.sheet.currentText()
            self._session.read(
                "detect mapping",
                job(load_mapping_for, path, name, form.preview),
                done=form.show_mapping,
            )

    def _save(self) -> None:
        mapping = self.form.mapping
        if mapping and (
            path := dialogs.save_file(self, "Save this mapping", "columns.json", _MAPPINGS)
        ):
            self._session.work("Saving the mapping", job(store_mapping, mapping, path))
