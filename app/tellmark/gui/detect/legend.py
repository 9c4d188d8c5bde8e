"""The colours and words for the entries of X."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tellmark.gui import theme
from tellmark.gui.evidence_view import legible
from tellmark.steps.views.matrix_view import Entry, MatrixView

_AMBER = "#f0a800"  # the brown of its text is too like a flag's red


class Look(NamedTuple):
    tone: theme.Tone
    word: str
    title: str
    meaning: str


LOOKS = {
    Entry.FLAGGED: Look("bad", "flagged", "Own mark: flagged", "It is the review's own mark."),
    Entry.HELD: Look("warn", "held", "Own mark: held", "It is the review's own mark."),
    Entry.INNOCENT: Look(
        "quiet", "not its mark", "Tested: not its mark", "It was tested, and is not its own mark."
    ),
    Entry.PLANNED: Look(
        "good", "to be tested", "To be tested", "The next test would compare it with its own mark."
    ),
    Entry.UNTESTED: Look(
        "info",
        "not tested",
        "Not tested",
        "It was not tested, so nothing is said of whether it is the review's own mark.",
    ),
}


def dot(entry: Entry) -> QColor:
    """Untested entries are often the most, so they are paler."""
    if entry == Entry.HELD:
        return QColor(_AMBER)
    colour = theme.ink(LOOKS[entry].tone)
    colour.setAlpha(150 if entry == Entry.UNTESTED else 255)
    return colour


def band() -> QColor:
    """Behind the discarded reviews and watermarks."""
    colour = theme.ink("info")
    colour.setAlpha(26)
    return colour


def describe(view: MatrixView, entry: int) -> str:
    row, column = int(view.rows[entry]), int(view.columns[entry])
    said = [
        f"The review holds “{legible(view.watermarks[column])}”.",
        LOOKS[Entry(view.entries[entry])].meaning,
    ]
    if row >= view.kept_rows:
        said.append("The review is among the discarded (I).")
    if column >= view.kept_columns:
        said.append("The watermark is among the discarded (J).")
    return " ".join(said)


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._titles: dict[Entry, str] = {}

    def explain(self, titles: dict[Entry, str]) -> None:
        self._titles = titles
        self.setAccessibleName("Colours: " + "; ".join(titles.values()))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, x = QPainter(self), 0
        for entry, title in self._titles.items():
            painter.fillRect(x, self.height() // 2 - 5, 10, 10, dot(entry))
            width = self.fontMetrics().horizontalAdvance(title) + 18
            room = QRect(x + 15, 0, width, self.height())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, title)
            x += 15 + width
