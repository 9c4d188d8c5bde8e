"""The page that shows how the test went: X with I and J, or a scored layer's p-values."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar, QWidget

from tellmark.errors import TellmarkError
from tellmark.gui.detect.grid import Discards, Grid
from tellmark.gui.detect.legend import LOOKS, Legend
from tellmark.gui.detect.naming import named
from tellmark.gui.detect.picture import ZOOM_STEP, Picture
from tellmark.gui.detect.scores import ScorePicture
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, column, panel, row
from tellmark.gui.worker import on_campaign
from tellmark.model.statuses import Book
from tellmark.schemes.base import PoolScheme
from tellmark.schemes.table import SCHEMES
from tellmark.steps.detect.forecast import SINGLE_WARNING
from tellmark.steps.detect.ledger import Request
from tellmark.steps.views.matrix_view import Entry, MatrixView, read_matrix
from tellmark.steps.views.review_views import Scores, read_scores
from tellmark.text import counted

_KEY = "detect matrix"
_SCORE_LEGEND = {Entry.FLAGGED: "Flagged", Entry.HELD: "Held", Entry.INNOCENT: "Mark not found"}
_ZOOM_TIP = "Or Ctrl and the wheel, a double click, or the + and - keys. Drag to move."


class MatrixPage(QWidget):
    entry_chosen = Signal(object, int)
    """The view, and an entry's position in it."""
    review_chosen = Signal(int)
    layer_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        names = session.overview.settings.schemes
        self._is_pool = [issubclass(SCHEMES[name], PoolScheme) for name in names]
        self.title = " and ".join(
            dict.fromkeys("Matrix X" if pool else "p-values" for pool in self._is_pool)
        )
        self.view: MatrixView | None = None
        self._entry: int | None = None
        self._filled: set[QWidget] = set()
        self.layer = named(QComboBox(), "Layer")
        self.layer.addItems([f"Layer: {name}" for name in names])
        self.layer.setVisible(len(names) > 1)
        self.layer.currentIndexChanged.connect(self.layer_changed)
        self.picture, self.grid, self.discards = Picture(), Grid(), Discards()
        self._ways = (self.picture, self.grid, self.discards)
        self.way = named(QTabBar(drawBase=False, expanding=False), "How to show X")
        for title in ("Picture", "Table", "Lists of I and J"):
            self.way.addTab(title)
        self.way.setTabToolTip(
            2,
            "<p>I is the reviews, and J the watermarks, that were "
            "left untested to keep the limit on false flags.</p>",
        )
        for signal in (self.picture.chosen, self.grid.chosen, self.discards.chosen):
            signal.connect(self._choose)
        self.way.currentChanged.connect(self._show_way)
        self.scores, self.message = ScorePicture(), Label(tone="quiet")
        self.scores.chosen.connect(self.review_chosen)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(30)
        self.caption, self.legend, self._stack = Label(tone="quiet"), Legend(), QStackedWidget()
        for widget in (self.message, *self._ways, self.scores):
            self._stack.addWidget(widget)
        self._zoom = panel(
            row(
                button("Zoom in", lambda: self.picture.zoom_by(ZOOM_STEP), tip=_ZOOM_TIP),
                button("Zoom out", lambda: self.picture.zoom_by(1 / ZOOM_STEP), tip=_ZOOM_TIP),
                button("Fit", self.picture.fit),
            )
        )
        self.previewing = Label("Preview", tone="good", bold=True, wrap=False)
        layout = column(row(self.layer, self.way, None, self.previewing, None, self._zoom))
        layout.addWidget(self._stack, 1)
        layout.addWidget(self.legend)
        layout.addWidget(self.caption)
        self.setLayout(layout)
        self.tell("Loading…")

    def load(self, preview: Request | None) -> None:
        layer, read = self.layer.currentIndex(), self._session.read
        self.way.setVisible(self._is_pool[layer])
        if not self._is_pool[layer]:
            read(_KEY, on_campaign(read_scores, layer), done=self._show_scores)
            return
        slow = preview is not None and preview.method == "exact"
        if slow:
            self.tell("Looking for the fewest discards. This can take half a minute…")
        elif self.view:
            self.caption.setText("Updating…\n")
        read(
            _KEY,
            on_campaign(read_matrix, layer, preview),
            done=self._show,
            failed=self._failed,
            slow=slow,
        )

    def tell(self, text: str, *, is_error: bool = False) -> None:
        """A sentence in place of the picture."""
        self.view = None
        self.message.setText(text)
        self.message.set_tone("bad" if is_error else "quiet")
        self._put(self.message, {}, "")

    def _put(self, widget: QWidget, legend: dict[Entry, str], caption: str) -> None:
        self._stack.setCurrentWidget(widget)
        self._zoom.setVisible(widget is self.picture)
        self.legend.explain(legend)
        self.legend.setVisible(bool(legend))
        self.previewing.setVisible(bool(self.view and self.view.preview))
        self.caption.setText(caption)

    def _failed(self, failure: TellmarkError) -> None:
        self.tell(str(failure) if isinstance(failure, TellmarkError) else "", is_error=True)
        if not isinstance(failure, TellmarkError):
            self._session.failed.emit(failure)

    def _show(self, view: MatrixView) -> None:
        if not len(view.entries):
            self.tell(
                "No review that can be tested holds any watermark of the pool, so X is empty."
            )
            return
        self.view, self._entry = view, None
        self._filled.clear()
        self._show_way()

    def _show_way(self) -> None:
        if (view := self.view) is None:
            return
        way = self._ways[self.way.currentIndex()]
        if way not in self._filled:  # filling all three at once would stall
            self._filled.add(way)
            way.show_matrix(view)
        if self._entry is not None and not isinstance(way, Discards):
            way.point_at(self._entry)
        counts = np.bincount(view.entries, minlength=len(Entry) + 1)
        present = {
            e: look.title for e, look in LOOKS.items() if counts[e] and way is not self.discards
        }
        self._put(way, present, _caption(view, int(counts[Entry.PLANNED])))

    def _choose(self, entry: int) -> None:
        self._entry = entry
        self.entry_chosen.emit(self.view, entry)

    def _show_scores(self, scores: Scores) -> None:
        if not len(scores.p_values):
            self.tell("No review has been scored yet. A score is a test, so it has no preview.")
            return
        self.view = None
        self.scores.show_scores(scores)
        caption = (
            "Each dot is a tested review. The higher it lies, the less likely it is that a person's "
            "text would fit the review's key so well. A review on or above the line carries its mark."
        )
        if self._session.overview.standing.method == "single":
            caption += f" {SINGLE_WARNING}"
        self._put(self.scores, _SCORE_LEGEND, caption)


def _caption(view: MatrixView, planned: int) -> str:
    shaded = (
        "The shaded rows (I) and columns (J) are left untested, to keep the limit on false flags."
    )
    in_a_band = (view.rows >= view.kept_rows) | (view.columns >= view.kept_columns)
    if (view.entries[in_a_band] >= Entry.INNOCENT).any():
        shaded = (
            "To keep the limit on false flags, a test left out the shaded rows (I) and columns (J). "
            "What another test found there still stands."
        )
    if view.shape == (view.kept_rows, view.kept_columns):
        shaded = (
            "I and J, the reviews and the watermarks that had to be left untested, are both empty."
        )
    said = [
        "X is this table: a row is a review, a column a watermark,"
        " and a dot means that the review holds it. "
        f"{shaded} Not shown: {counted(view.empty_rows, 'empty row')} and "
        f"{counted(view.empty_columns, 'empty column')}."
    ]
    if view.preview:
        more = ", and more for each flag" if planned and view.preview.method == "recycle" else ""
        tests = f"The next test would try {counted(planned, 'dot')}{more}."
        said.insert(0, f"Preview, which consults no mark and spends nothing. {tests}")
    if view.book is Book.SINGLE:
        said.append(SINGLE_WARNING)
    return " ".join(filter(None, (*said, view.note)))
