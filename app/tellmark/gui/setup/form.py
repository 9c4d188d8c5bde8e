"""A campaign's settings, each explained in plain words."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from tellmark.documents.carriers import CARRIERS
from tellmark.gui import dialogs
from tellmark.gui.setup.jobs import PoolChoice
from tellmark.gui.widgets import Label, button, column, row
from tellmark.model.settings import DEFAULT_ALPHA, DEFAULT_PAGES, Per, Settings, wording_key
from tellmark.model.systems import SYSTEMS, way_back
from tellmark.schemes.base import PoolOptions
from tellmark.schemes.table import SCHEMES
from tellmark.steps.create import MAX_VENUE_LENGTH
from tellmark.steps.instructions import wordings_for
from tellmark.text import odds, squeeze

PER = {
    Per.REVIEWER: "We send each reviewer their own file",
    Per.MANUSCRIPT: "All of a manuscript's reviewers get the same file",
}
_PER_NOTES = {
    Per.REVIEWER: "Each reviewer's copy gets a mark of its own.",
    Per.MANUSCRIPT: "Each manuscript gets one copy and one mark, drawn anew for each round. Most "
    "systems can serve only one file.",
}
PAGES = {
    DEFAULT_PAGES: "The first and the last",
    "last": "The last",
    "first": "The first",
    "all": "Every page",
}
_ALPHAS = (0.0001, DEFAULT_ALPHA, 0.01, 0.05)
_WHY_TWO = "Optional. It can still find a review from which the first was deleted."
_FIXED = "Neither watermark can be changed once the campaign is made."


def _combo(name: str, choices: Mapping[Any, str], current: object) -> QComboBox:
    combo = QComboBox()
    combo.setAccessibleName(name)
    for value, title in choices.items():
        combo.addItem(title, value)
    combo.setCurrentIndex(list(choices).index(current))
    return combo


def _spin(name: str, low: int, high: int, value: int) -> QSpinBox:
    spin = QSpinBox(minimum=low, maximum=high, value=value)
    spin.setAccessibleName(name)
    return spin


def _note(text: str = "") -> Label:
    return Label(text, tone="quiet")


class SettingsForm(QTabWidget):
    changed = Signal()

    def __init__(self, settings: Settings, *, is_new: bool) -> None:
        super().__init__()
        self._wordings = dict(settings.wordings)
        self._is_new = is_new
        self._terms_file: Path | None = None
        self.setAccessibleName("Settings")
        self._started_with = settings
        self.addTab(self._office_page(settings), "Your office")
        self.addTab(self._watermark_page(settings), "Watermark")
        self.addTab(self._hiding_page(settings), "How it is hidden")
        self.addTab(self._wording_page(), "Wording")
        self._scheme_changed()
        for combo in (self.scheme, self.second):
            combo.currentIndexChanged.connect(self._scheme_changed)
            combo.setEnabled(is_new)
        self.system.currentIndexChanged.connect(self._system_changed)
        self.per.currentIndexChanged.connect(self._explain_way)
        self.venue.textChanged.connect(self.changed)
        self._explain_way()
        for combo in (self.alpha, self.per, self.system):
            combo.currentIndexChanged.connect(self.changed)
        for spin in (self._surnames, self._first_year, self._last_year):
            spin.valueChanged.connect(self.changed)
        for box in self.carriers.values():
            box.toggled.connect(self.changed)
        self.cover.textChanged.connect(self.changed)
        self.pages.currentTextChanged.connect(self.changed)

    def _office_page(self, settings: Settings) -> QWidget:
        self.venue = QLineEdit(settings.venue, maxLength=MAX_VENUE_LENGTH)
        self.venue.setPlaceholderText("Such as Journal of Coastal Ecology")
        self.venue.setAccessibleName("Journal or conference")
        systems = {"": "Choose…", **{key: each.title for key, each in SYSTEMS.items()}}
        self.system = _combo("Submission system", systems, settings.system)
        self.system.setMaxVisibleItems(len(systems))
        self.per = _combo("How files reach reviewers", PER, settings.per)
        self._per_note, self.way_back = _note(), Label()
        for label in (self._per_note, self.way_back):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            label.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        page = QWidget()
        form = QFormLayout(page)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setVerticalSpacing(10)
        form.addRow("&Journal or conference:", self.venue)
        form.addRow("Submission s&ystem:", self.system)
        form.addRow("Files &reach reviewers:", self.per)
        form.addRow("", self._per_note)
        form.addRow("What you do with a copy:", self.way_back)
        if self._is_new:
            form.addRow(
                "", _note("That is all Tellmark needs. The other pages can stay as they are.")
            )
        return page

    def _system_changed(self) -> None:
        if system := SYSTEMS.get(self.system.currentData()):
            self.per.setCurrentIndex(self.per.findData(system.per))
        self._explain_way()

    def _explain_way(self) -> None:
        self._per_note.setText(_PER_NOTES[self.per.currentData()])
        self.way_back.setText(way_back(self.system.currentData(), self.per.currentData()))

    def _watermark_page(self, settings: Settings) -> QWidget:
        titles = {name: scheme.title for name, scheme in SCHEMES.items()}
        self.scheme = _combo("Watermark", titles, settings.schemes[0])
        self.second = _combo(
            "Second watermark", {"": "None", **titles}, "".join(settings.schemes[1:])
        )
        alphas = {
            alpha: f"At most {odds(alpha)}" + (" (recommended)" if alpha == DEFAULT_ALPHA else "")
            for alpha in sorted({*_ALPHAS, settings.alpha})
        }
        self.alpha = _combo("Chance of any false flag", alphas, settings.alpha)
        self._explanation, self.second_note = _note(), _note()
        self._surnames = _spin("Number of surnames", 0, 160_000, 0)
        self._surnames.setSpecialValueText("Rare (recommended)")
        self._surnames.setGroupSeparatorShown(True)
        self._first_year = _spin("First year", 1900, 2099, PoolOptions.years[0])
        self._last_year = _spin("Last year", 1900, 2099, PoolOptions.years[1])
        self._terms = Label("The shipped list", wrap=False)
        self._citation_row = row(
            self._surnames,
            Label("surnames, and the years", wrap=False),
            self._first_year,
            Label("to", wrap=False),
            self._last_year,
            None,
        )
        self._terms_row = row(self._terms, button("Use my own keywords…", self._choose_terms), None)
        page = QWidget()
        self._form = form = QFormLayout(page)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("&Watermark:", self.scheme)
        form.addRow("", self._explanation)
        form.addRow("Citations from:", self._citation_row)
        form.addRow("Terms from:", self._terms_row)
        form.addRow("&Second watermark:", self.second)
        form.addRow("", self.second_note)
        form.addRow("Chance of any &false flag:", self.alpha)
        form.addRow("", _note("For all reviews together. Statisticians call it alpha."))
        return page

    def _hiding_page(self, settings: Settings) -> QWidget:
        page = QWidget()
        form = QFormLayout(page)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.carriers: dict[str, QCheckBox] = {}
        for name, carrier in CARRIERS.items():
            self.carriers[name] = box = QCheckBox(carrier.title)
            box.setChecked(name in settings.carriers)
            box.setAccessibleDescription(carrier.explanation)
            form.addRow(box, _note(carrier.explanation))
        self.cover = QLineEdit(settings.cover)
        self.cover.setCursorPosition(0)
        self.pages = _combo("Pages", {settings.pages: settings.pages, **PAGES}, settings.pages)
        self.pages.setEditable(True)
        form.addRow("Cover &line:", self.cover)
        form.addRow(
            "", _note("What reviewers see. Be open with them that the use of AI tools is checked.")
        )
        form.addRow("&Pages:", self.pages)
        form.addRow("", _note("Or type page numbers, such as 2, 5, last."))
        return page

    def _wording_page(self) -> QWidget:
        self._which = QComboBox()
        self._which.setAccessibleName("Which wording")
        self.wording = QPlainTextEdit(tabChangesFocus=True)
        self.wording.setAccessibleName("Wordings, one a line")
        self._which.currentIndexChanged.connect(self._show_wordings)
        self.wording.textChanged.connect(self._keep_wordings)
        page = QWidget()
        about = _note(
            "What a language model is asked. Copies take these in turn, one a line, and {mark} is where "
            "the watermark goes. Wordings of your own are harder for tools to strip. They may ask for "
            "the watermark only, never for a verdict."
        )
        restore = button("Restore the defaults", self.wording.clear)
        restore.clicked.connect(self._show_wordings)
        page.setLayout(column(about, row(self._which, None, restore), self.wording))
        return page

    def _schemes(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.scheme.currentData(), self.second.currentData())))

    def _scheme_changed(self) -> None:
        names = self._schemes()
        self._explanation.setText(SCHEMES[names[0]].explanation)
        second = SCHEMES[names[1]].explanation if names[1:] else _WHY_TWO
        self.second_note.setText(f"{second} {_FIXED}")
        self._form.setRowVisible(self._citation_row, self._is_new and "citation" in names)
        self._form.setRowVisible(self._terms_row, self._is_new and "term" in names)
        self._which.clear()
        for name in names:
            self._which.addItem(SCHEMES[name].title, (name, "en"))
            self._which.addItem(f"{SCHEMES[name].title}, for the French print", (name, "fr"))
        self.changed.emit()

    def _show_wordings(self) -> None:
        if which := self._which.currentData():
            shown = wordings_for(Settings(wordings=self._wordings), *which)
            self.wording.setPlainText("\n\n".join(shown))

    def _keep_wordings(self) -> None:
        name, language = self._which.currentData()
        typed = list(filter(None, map(squeeze, self.wording.toPlainText().splitlines())))
        self._wordings.pop(wording_key(name, language), None)
        if typed and tuple(typed) != SCHEMES[name].wordings.get(language):
            self._wordings[wording_key(name, language)] = typed
        self.changed.emit()

    def _choose_terms(self) -> None:
        kinds = "Keywords (*.txt *.csv *.tsv *.xlsx *.xls *.ods)"
        if path := dialogs.open_file(self, "A list of terms, or a sheet of your keywords", kinds):
            self._terms_file = path
            self._terms.setText(path.name)
            self.changed.emit()

    def settings(self) -> Settings:
        typed = self.pages.currentText()
        return replace(
            self._started_with,
            schemes=self._schemes(),
            carriers=tuple(name for name, box in self.carriers.items() if box.isChecked()),
            alpha=self.alpha.currentData(),
            per=self.per.currentData(),
            pages=next((pages for pages, title in PAGES.items() if title == typed), typed),
            cover=self.cover.text().strip(),
            wordings=dict(self._wordings),
            venue=squeeze(self.venue.text()),
            system=self.system.currentData(),
        )

    def pool(self) -> PoolChoice:
        years = self._first_year.value(), self._last_year.value()
        return PoolChoice(
            self._surnames.value() or None,
            years,
            self._terms_file if "term" in self._schemes() else None,
        )
