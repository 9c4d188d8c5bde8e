"""X as a table, and its discarded rows and columns as lists."""

import html
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from tellmark.gui import theme
from tellmark.gui.detect.legend import LOOKS, band
from tellmark.gui.evidence_view import legible
from tellmark.gui.tables import Column, Index, Table
from tellmark.gui.widgets import Label, column, row
from tellmark.steps.views.matrix_view import Entry, MatrixView

_ROOT = QModelIndex()
_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
_INK, _WASH = Qt.ItemDataRole.ForegroundRole.value, Qt.ItemDataRole.BackgroundRole.value


class _Cells(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.view: MatrixView
        self.shape = (0, 0)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.shape[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.shape[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP):
            return None
        view = self.view
        if orientation == Qt.Orientation.Horizontal:
            name = "(J) " * (section >= view.kept_columns) + view.watermarks[section]
        else:
            name = "(I) " * (section >= view.kept_rows) + view.review_name(section)
        return legible(name) if role == _DISPLAY else f"<p>{html.escape(legible(name))}</p>"

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _WASH:
            kept = index.row() < self.view.kept_rows and index.column() < self.view.kept_columns
            return None if kept else band()
        if role not in (_DISPLAY, _INK):
            return None
        entry = self.view.entry_at(index.row(), index.column())
        if entry is None:
            return None
        look = LOOKS[Entry(self.view.entries[entry])]
        return f"1  ({look.word})" if role == _DISPLAY else theme.ink(look.tone)


class Grid(QTableView):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._cells = _Cells()
        self.setModel(self._cells)
        self.setAccessibleName("The matrix X as a table")
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        across, down = self.horizontalHeader(), self.verticalHeader()
        across.setDefaultSectionSize(140)
        down.setDefaultSectionSize(self.fontMetrics().height() + 10)
        down.setFixedWidth(230)
        for header in (across, down):
            header.setHighlightSections(False)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        # Most cells are empty, so a name leads to its first entry.
        across.sectionClicked.connect(lambda at: self._go(first_in_column(self._cells.view, at)))
        down.sectionClicked.connect(lambda at: self._go(first_in_row(self._cells.view, at)))
        self.selectionModel().currentChanged.connect(self._announce)

    def show_matrix(self, view: MatrixView) -> None:
        self._cells.beginResetModel()
        self._cells.view, self._cells.shape = view, view.shape
        self._cells.endResetModel()

    def point_at(self, entry: int) -> None:
        self.blockSignals(True)
        self._go(entry)
        self.blockSignals(False)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would read every row."""

    def _go(self, entry: int) -> None:
        view = self._cells.view
        cell = self._cells.index(int(view.rows[entry]), int(view.columns[entry]))
        self.setCurrentIndex(cell)
        self.scrollTo(cell, QAbstractItemView.ScrollHint.PositionAtCenter)

    def _announce(self, index: QModelIndex) -> None:
        entry = self._cells.view.entry_at(index.row(), index.column())
        if entry is not None:
            self.chosen.emit(entry)


def first_in_row(view: MatrixView, at: int) -> int:
    return int(view.entries_in(at, at + 1).start)


def first_in_column(view: MatrixView, at: int) -> int:
    return int(np.argmax(view.columns == at))


class Discards(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._view: MatrixView
        self._titles = Label(bold=True), Label(bold=True)
        self.reviews: Table[int] = Table(
            "Discarded reviews, I",
            (
                Column("Manuscript", lambda at: self._view.manuscripts[at], 110),
                Column("Reviewer", lambda at: self._view.reviewers[at], 140),
                Column("Watermarks", self._row_sum, 90),
            ),
        )
        self.watermarks: Table[int] = Table(
            "Discarded watermarks, J",
            (
                Column("Watermark", lambda at: legible(self._view.watermarks[at]), 250),
                Column("Reviews", lambda at: self._view.holders[at], 70),
            ),
        )
        self.reviews.chosen.connect(lambda at: self.chosen.emit(first_in_row(self._view, at)))
        self.watermarks.chosen.connect(lambda at: self.chosen.emit(first_in_column(self._view, at)))
        layout = row(
            column(self._titles[0], self.reviews), column(self._titles[1], self.watermarks)
        )
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def _row_sum(self, at: int) -> int:
        within = self._view.entries_in(at, at + 1)
        return int(within.stop - within.start)

    def show_matrix(self, view: MatrixView) -> None:
        self._view = view
        self.reviews.set_rows(list(range(view.kept_rows, view.shape[0])))
        self.watermarks.set_rows(list(range(view.kept_columns, view.shape[1])))
        self._titles[0].setText(f"Discarded reviews (I): {len(self.reviews.rows):,}")
        self._titles[1].setText(f"Discarded watermarks (J): {len(self.watermarks.rows):,}")
