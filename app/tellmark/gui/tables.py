"""A table over a list of values, which stays smooth however long the list is."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QTableView

from tellmark.gui import theme

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _EDIT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.EditRole.value
_TIP, _INK = Qt.ItemDataRole.ToolTipRole.value, Qt.ItemDataRole.ForegroundRole.value
_LONG_CELL = 12


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    value: Callable[[Row], object]
    width: int = 140
    tone: Callable[[Row], theme.Tone | None] | None = None
    edit: Callable[[Row, str], Row] | None = None
    """Returns the row as changed by the typed text."""
    hint: str = ""
    """Shown, in grey, in an empty cell."""


class RowsModel(QAbstractTableModel, Generic[Row]):
    def __init__(self, columns: Sequence[Column[Row]]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: list[Row] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        wanted = role == _DISPLAY and orientation == Qt.Orientation.Horizontal
        return self.columns[section].title if wanted else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _TIP, _INK):
            return None
        column, row = self.columns[index.column()], self.rows[index.row()]
        value = column.value(row)
        text = "" if value is None else str(value)
        if role == _INK:
            tone = column.tone and column.tone(row) if text else "quiet"
            return theme.ink(tone) if tone else None
        if role == _TIP:  # tooltips are always read as markup
            return f"<p>{html.escape(text[:1000])}</p>" if len(text) > _LONG_CELL else None
        return text if role == _EDIT else text or column.hint

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        editable = index.isValid() and self.columns[index.column()].edit
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        edit = self.columns[index.column()].edit
        if edit is None:
            return False
        self.rows[index.row()] = edit(self.rows[index.row()], str(value))
        self.dataChanged.emit(
            self.index(index.row(), 0), self.index(index.row(), len(self.columns) - 1)
        )
        return True


class Table(QTableView, Generic[Row]):
    chosen = Signal(object)
    """The current row, whenever it changes."""

    def __init__(self, name: str, columns: Sequence[Column[Row]], *, ids: bool = False) -> None:
        """With `ids`, a long cell keeps its end, which is where ids and file names differ."""
        super().__init__()
        if ids:
            self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.source: RowsModel[Row] = RowsModel(columns)
        self.setModel(self.source)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for number, column in enumerate(columns):
            self.setColumnWidth(number, column.width)
        self.selectionModel().currentRowChanged.connect(self._announce)

    @property
    def rows(self) -> list[Row]:
        return self.source.rows

    @property
    def current(self) -> Row | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def set_rows(self, rows: list[Row]) -> None:
        self.source.beginResetModel()
        self.source.rows = rows
        self.source.endResetModel()

    def add_rows(self, rows: list[Row]) -> None:
        if rows:
            self.source.beginInsertRows(_ROOT, len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows.extend(rows)
            self.source.endInsertRows()

    def keyboardSearch(self, search: str) -> None:
        """Off: Qt's reads every row, which stalls a long table."""

    def _announce(self) -> None:
        if self.current is not None:
            self.chosen.emit(self.current)
