"""A table over a list of values. It sorts and searches, and stays smooth however long it is."""

import html
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from tellmark.gui import icons, theme
from tellmark.gui.row_order import arrange
from tellmark.gui.table_search import TableSearch

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _EDIT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.EditRole.value
_TIP, _INK = Qt.ItemDataRole.ToolTipRole.value, Qt.ItemDataRole.ForegroundRole.value
_ICON = Qt.ItemDataRole.DecorationRole.value
_LONG_CELL = 12
_WIDEST_ID = 260
_MEASURED_ROWS = 40
_MOST_KEPT_SELECTED = 500
_ONLY_THESE_ROWS = (
    QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
)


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
    order: Callable[[Row], object] | None = None
    """What to sort by, where that is not what is shown."""
    about: str = ""
    """What the title means, in plain words, for its tooltip."""

    def text(self, row: Row) -> str:
        value = self.value(row)
        return "" if value is None else str(value)


class RowsModel(QAbstractTableModel, Generic[Row]):
    def __init__(self, columns: Sequence[Column[Row]]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: list[Row] = []
        self.shown: Sequence[int] = range(0)
        """For each line of the table, its place in `rows`."""

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        if role == _TIP and column.about:
            return f"<p>{html.escape(column.about)}</p>"
        return column.title if role == _DISPLAY else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _TIP, _INK, _ICON):
            return None
        column, row = self.columns[index.column()], self.rows[self.shown[index.row()]]
        text = column.text(row)
        if role == _ICON:  # a status must not rest on its colour alone
            return (
                icons.of_tone(column.tone(row))
                if column.tone and text and not text.isdecimal()
                else None
            )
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
        at = self.shown[index.row()]
        self.rows[at] = edit(self.rows[at], str(value))
        self.dataChanged.emit(
            self.index(index.row(), 0), self.index(index.row(), len(self.columns) - 1)
        )
        return True


class _IdsKeepTheirEnds(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if " " not in option.text:
            option.textElideMode = Qt.TextElideMode.ElideMiddle


class Table(QTableView, Generic[Row]):
    """`rows` keeps the order in which they were given, whatever is sorted or searched for."""

    chosen = Signal(object)
    """The current row, whenever it changes."""
    arranged = Signal()
    """A sort or a search has finished."""

    def __init__(self, name: str, columns: Sequence[Column[Row]], *, ids: bool = False) -> None:
        """A long cell of one word keeps its end, where ids differ. With `ids`, every cell does."""
        super().__init__()
        if ids:
            self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.source: RowsModel[Row] = RowsModel(columns)
        self.setModel(self.source)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setItemDelegate(_IdsKeepTheirEnds(self))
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
        # With the table's own, the header asks about every row each time that it is painted.
        header.setSelectionModel(QItemSelectionModel(self.source, self))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._arrange)
        self.search = TableSearch(self)
        self.search.textChanged.connect(self._arrange)
        header.geometriesChanged.connect(self.search.place)
        self._arranging: Generator[None, None, list[int]] | None = None
        self._searched: list[str] = []
        self.source.dataChanged.connect(lambda: self.rows_changed())
        self._wanted: int | None = None
        self._restoring = False
        self._widths = [column.width for column in columns]
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._advance)
        self.selectionModel().currentRowChanged.connect(self._announce)

    @property
    def rows(self) -> list[Row]:
        return self.source.rows

    @property
    def current_number(self) -> int | None:
        """The current row's place in `rows`."""
        index = self.currentIndex()
        return self.source.shown[index.row()] if index.isValid() else None

    @property
    def current(self) -> Row | None:
        return None if (at := self.current_number) is None else self.rows[at]

    @property
    def selected(self) -> list[Row]:
        """From top to bottom."""
        return [self.rows[at] for at in self._selected_numbers()]

    @property
    def busy(self) -> bool:
        return self._arranging is not None

    def set_rows(self, rows: list[Row]) -> None:
        self._wanted, self._searched = None, []
        self.source.beginResetModel()
        self.source.rows = rows
        self.source.shown = range(0 if self._is_arranged else len(rows))
        self.source.endResetModel()
        self._fit_ids(rows)
        if self._is_arranged or self.busy:
            self._arrange()

    def add_rows(self, rows: list[Row]) -> None:
        first = len(self.rows)
        self.rows.extend(rows)
        if not first:
            self._fit_ids(rows)
        if self._is_arranged or self.busy:
            self._arrange()
        elif rows:
            self.source.beginInsertRows(_ROOT, first, len(self.rows) - 1)
            self.source.shown = range(len(self.rows))
            self.source.endInsertRows()

    def rows_changed(self) -> None:
        """The same rows now show something else."""
        self._searched.clear()
        self.viewport().update()

    def selectRow(self, row: int, column: int | None = None) -> None:
        """By its place in `rows`. A search that hides it is cleared."""
        if not 0 <= row < len(self.rows):
            return
        if self.busy or row not in self.source.shown:
            self._wanted = row
            if not self.busy:
                self.search.clear()
            return
        column = max(0, self.currentIndex().column()) if column is None else column
        index = self.source.index(self.source.shown.index(row), column)
        self.selectionModel().setCurrentIndex(index, _ONLY_THESE_ROWS)

    def select_rows(self, rows: Iterable[int]) -> None:
        """Those of these places in `rows` that are shown. The current row stays."""
        wanted, selection = set(rows), QItemSelection()
        for line, at in enumerate(self.source.shown if wanted else ()):
            if at in wanted:
                selection.select(self.source.index(line, 0), self.source.index(line, 0))
        self.selectionModel().select(selection, _ONLY_THESE_ROWS)

    def keyboardSearch(self, search: str) -> None:
        if search.strip() and search.isprintable():
            self.search.unfold(search)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Find):
            self.search.unfold()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.rows and not self.source.shown and not self.busy:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.ink("quiet"))
                painter.drawText(
                    self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, "No row fits the search."
                )

    @property
    def _is_arranged(self) -> bool:
        return self.horizontalHeader().sortIndicatorSection() >= 0 or bool(self.search.text())

    def _selected_numbers(self) -> list[int]:
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        ranges = sorted((part.top(), part.bottom()) for part in parts)
        shown = self.source.shown
        return list(dict.fromkeys(at for top, end in ranges for at in shown[top : end + 1]))

    def _arrange(self) -> None:
        rows, columns, header = self.rows, self.source.columns, self.horizontalHeader()
        by = header.sortIndicatorSection()
        value = None if by < 0 else columns[by].order or columns[by].value
        if not self.search.text():
            self._searched = []
        self._arranging = arrange(
            len(rows),
            self.search.text(),
            lambda at: "\n".join([column.text(rows[at]) for column in columns]),
            self._searched,
            (lambda at: value(rows[at])) if value else None,
            by >= 0 and header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        self._advance()

    def _advance(self) -> None:
        if self._arranging:
            try:
                next(self._arranging)
                self._timer.start()
            except StopIteration as finished:
                self._arranging = None
                self._show(finished.value)

    def _show(self, shown: Sequence[int]) -> None:
        current, selected, wanted = self.current_number, self._selected_numbers(), self._wanted
        self._wanted = None
        self.source.beginResetModel()
        self.source.shown = shown
        self.source.endResetModel()
        if wanted is not None:
            self.selectRow(wanted)
        elif current is not None and current in shown:
            self._restoring = True
            self.selectRow(current)
            if 1 < len(selected) <= _MOST_KEPT_SELECTED:
                self.select_rows(selected)
            self._restoring = False
        elif shown and (current is not None or self.search.text()):
            self.selectRow(shown[0])
        self.arranged.emit()

    def _fit_ids(self, rows: list[Row]) -> None:
        """Widens a column until its ids fit, unless the user has given it a width."""
        sample = rows[:: len(rows) // _MEASURED_ROWS + 1] + rows[-1:]
        for number, column in enumerate(self.source.columns[:-1]):
            ids = [text for text in map(column.text, sample) if " " not in text]
            if ids and self.columnWidth(number) == self._widths[number]:
                needed = max(self.fontMetrics().horizontalAdvance(text[:80]) for text in ids)
                needed += 40 if column.tone else 16
                self._widths[number] = max(self._widths[number], min(needed, _WIDEST_ID))
                self.setColumnWidth(number, self._widths[number])

    def _announce(self) -> None:
        if self.current is not None and not self._restoring:
            self.chosen.emit(self.current)
