"""A long list with a filter by state and a search."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from tellmark.gui import theme
from tellmark.gui.detect.naming import named
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import Label, column, row
from tellmark.steps.views.listing import Listing


class ListPage(QWidget):
    chosen = Signal(int)
    """A review's id, or 0 for a row that is no review."""

    def __init__(
        self, name: str, titles: Mapping[Any, str], tones: Mapping[Any, theme.Tone], note: str
    ) -> None:
        super().__init__()
        self._titles = titles
        self.listing: Listing
        self.filter = named(QComboBox(), "Show only")
        self.filter.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._shown = Label(tone="quiet", wrap=False)
        self.table: Table[int] = Table(
            name,
            (
                Column(
                    "Status",
                    lambda at: titles[self.listing.state(at)],
                    self.fontMetrics().horizontalAdvance(max(titles.values(), key=len)) + 42,
                    lambda at: tones.get(self.listing.state(at)),
                    order=lambda at: self.listing.states[at],
                ),
                Column("Manuscript", lambda at: self.listing.manuscripts[at], 120),
                Column("Reviewer", lambda at: self.listing.reviewers[at], 150),
                Column("Round", lambda at: self.listing.rounds[at], 56),
                Column("Found in", lambda at: self.listing.places[at], 150),
                Column(note, lambda at: self.listing.notes[at], 100),
            ),
        )
        self.table.chosen.connect(self._announce)
        self.table.clicked.connect(self._announce)  # another page may have chosen since
        self.filter.currentIndexChanged.connect(self._narrow)
        self.table.arranged.connect(self._count)
        self.search = self.table.search
        self.search.setPlaceholderText("Search for a manuscript, a reviewer or a file")
        self.tools = row(self.filter, self.search, self._shown)
        self.body = column(self.tools, self.table)
        self.setLayout(self.body)

    def show_listing(self, listing: Listing, review: int = 0) -> None:
        """Keeps the filter, the search, and the place of this review."""
        self.listing, state = listing, self.filter.currentData()
        self.filter.blockSignals(True)
        self.filter.clear()
        self.filter.addItem(f"All ({len(listing.ids):,})")
        for name, count in listing.counts.items():
            self.filter.addItem(f"{self._titles[name]} ({count:,})", name)
        self.filter.setCurrentIndex(max(0, self.filter.findData(state)))
        self.filter.blockSignals(False)
        self._narrow()
        self.blockSignals(True)
        self.select(review)
        self.blockSignals(False)

    def select(self, review: int) -> None:
        places = np.flatnonzero(self.listing.ids[self._rows] == review)
        if review and len(places):
            self.table.selectRow(int(places[0]))

    def show_all(self) -> None:
        self.search.clear()
        self.filter.setCurrentIndex(0)

    def _narrow(self) -> None:
        if self.filter.count():
            self._rows = self.listing.matching(self.filter.currentData())
            self.table.set_rows(self._rows.tolist())
            self._count()

    def _count(self) -> None:
        self._shown.setText(f"{len(self.table.source.shown):,} shown")

    def _announce(self) -> None:
        if (at := self.table.current) is not None:
            self.chosen.emit(int(self.listing.ids[at]))
