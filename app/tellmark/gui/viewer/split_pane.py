"""The frame of a tab that has lists at the left of the side-by-side view."""

from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from tellmark.gui.widgets import EmptyState, Part, column, panel


class Desk(QStackedWidget):
    def __init__(self, empty: EmptyState, lists: QWidget, viewer: QWidget, *below: Part) -> None:
        super().__init__()
        right = column(viewer, *below)
        right.setStretch(0, 1)
        sides = QSplitter(childrenCollapsible=False, handleWidth=10)
        sides.addWidget(lists)
        sides.addWidget(panel(right))
        sides.setStretchFactor(1, 1)
        sides.setSizes([350, 900])
        self.addWidget(empty)
        self.addWidget(sides)

    def set_empty(self, empty: bool) -> None:
        self.setCurrentIndex(0 if empty else 1)
