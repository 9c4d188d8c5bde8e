"""The colours and words for the entries of X."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tellmark.campaign.matrix_view import Entry, MatrixView
from tellmark.gui import theme
from tellmark.gui.evidence_view import legible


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
        self._looks: list[Look] = []

    def explain(self, entries: Iterable[Entry]) -> None:
        self._looks = [LOOKS[entry] for entry in entries]
        self.setAccessibleName("Colours: " + "; ".join(look.title for look in self._looks))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, x = QPainter(self), 0
        for look in self._looks:
            painter.fillRect(x, self.height() // 2 - 5, 10, 10, theme.ink(look.tone))
            width = self.fontMetrics().horizontalAdvance(look.title) + 18
            room = QRect(x + 15, 0, width, self.height())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, look.title)
            x += 15 + width
