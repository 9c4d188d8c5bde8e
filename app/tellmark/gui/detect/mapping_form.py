"""A sheet's first rows, and the choice of what each column holds."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from tellmark.gui.detect.naming import named
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, column, row
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.preview import Preview
from tellmark.steps.detect.intake import column_roles
from tellmark.text import squeeze

_ROLES = {
    "manuscript": "Manuscript",
    "reviewer": "Reviewer",
    "round": "Round",
    "permitted": "May use a model",
}
_LONGEST_CELL = 300


class MappingForm(QWidget):
    changed = Signal()

    def __init__(self, preview: Preview) -> None:
        super().__init__()
        self.preview, self.is_remembered = preview, False
        self._unless_corrected = preview.mapping
        self._roles: dict[str, str] = {}
        self.boxes = {role: named(QComboBox(), title) for role, title in _ROLES.items()}
        form = QFormLayout()
        for role, box in self.boxes.items():
            box.addItems(
                ["(choose a column)" if role == "manuscript" else "(none)", *preview.header]
            )
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setMinimumContentsLength(22)
            form.addRow(_ROLES[role], box)
        self.texts = named(QListWidget(), "Columns of review text")
        self.texts.setMaximumHeight(104)
        for title in preview.header:
            QListWidgetItem(title, self.texts).setCheckState(Qt.CheckState.Unchecked)
        self.table: Table[tuple[str, ...]] = Table(
            "The first rows", [self._column(at, title) for at, title in enumerate(preview.header)]
        )
        self.table.set_rows(list(preview.rows))
        texts = column(Label("Review text (tick every column that the reviewer wrote)"), self.texts)
        choices = row(form, texts)
        choices.setSpacing(16)
        texts.setSpacing(4)
        form.setSpacing(6)
        choices.setStretch(1, 1)
        layout = column(choices, Label("The first rows. Grey columns are not read.", tone="quiet"))
        layout.addWidget(self.table, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        for box in self.boxes.values():
            box.currentIndexChanged.connect(self._changed)
        self.texts.itemChanged.connect(self._changed)
        if preview.mapping:
            self.show_mapping(preview.mapping)
            header = self.table.horizontalHeader()  # the columns that are read come into sight
            for place, title in enumerate(t for t in preview.header if t in self._roles):
                header.moveSection(header.visualIndex(preview.header.index(title)), place)

    def _column(self, at: int, title: str) -> Column[tuple[str, ...]]:
        return Column(
            title,
            lambda cells: squeeze(cells[at][:_LONGEST_CELL]),
            tone=lambda _: None if title in self._roles else "quiet",
        )

    @property
    def mapping(self) -> Mapping | None:
        """None until the manuscript and the text have their columns."""
        manuscript, reviewer, round_, permitted = (
            box.currentText() if box.currentIndex() else None for box in self.boxes.values()
        )
        texts = tuple(
            title
            for at, title in enumerate(self.preview.header)
            if self.texts.item(at).checkState() == Qt.CheckState.Checked
        )
        return (
            Mapping(manuscript, reviewer, texts, round_, permitted)
            if manuscript and texts
            else None
        )

    @property
    def is_corrected(self) -> bool:
        return self._roles != column_roles(self._unless_corrected)

    def show_remembered(self, mapping: Mapping) -> None:
        """It takes the place of the guess, but not of what the user has chosen meanwhile."""
        untouched = not self.is_corrected
        self._unless_corrected, self.is_remembered = mapping, True
        if untouched:
            self.show_mapping(mapping)

    def show_mapping(self, mapping: Mapping) -> None:
        """Its columns must be named as the sheet names them."""
        header = self.preview.header
        for role, box in self.boxes.items():
            title = getattr(mapping, role)
            box.setCurrentIndex(header.index(title) + 1 if title else 0)
        for at, title in enumerate(header):
            ticked = title in mapping.texts
            self.texts.item(at).setCheckState(
                Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
            )
        self.texts.scrollToItem(self.texts.item(header.index(mapping.texts[0])))

    def _changed(self) -> None:
        self._roles = column_roles(self.mapping)
        self.table.viewport().update()
        self.changed.emit()
