"""The colours, signs and words for the entries of X."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from tellmark.gui import theme
from tellmark.gui.detect.shapes import shaped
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


def _colour(entry: Entry) -> QColor:
    return QColor(_AMBER) if entry == Entry.HELD else theme.ink(LOOKS[entry].tone)


def coloured(pixels: NDArray[np.uint8]) -> QImage:
    """`pixels` has an `Entry` or 0 for each, and must outlive the image."""
    height, width = pixels.shape
    image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable([0, *(_colour(entry).rgba() for entry in Entry)])
    return image


def sign(entry: Entry, size: int) -> QPixmap:
    """One dot of this size."""
    one_dot = np.ones(size, np.int64)
    pixels = shaped(np.full((size, size), entry, np.uint8), one_dot, one_dot)
    return QPixmap.fromImage(coloured(pixels))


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
    was_tested = view.entries[entry] >= Entry.INNOCENT
    place = "was left out of another test" if was_tested else "is among the discarded"
    if row >= view.kept_rows:
        said.append(f"The review {place} (I).")
    if column >= view.kept_columns:
        said.append(f"The watermark {place} (J).")
    return " ".join(said)


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._titles: dict[Entry, str] = {}

    def explain(self, titles: dict[Entry, str]) -> None:
        self._titles = titles
        self.setAccessibleName("Signs: " + "; ".join(titles.values()))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, x = QPainter(self), 0
        for entry, title in self._titles.items():
            painter.drawPixmap(x, self.height() // 2 - 5, sign(entry, 11))
            width = self.fontMetrics().horizontalAdvance(title) + 18
            room = QRect(x + 15, 0, width, self.height())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, title)
            x += 15 + width
