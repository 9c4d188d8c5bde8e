"""The buttons and choices above the two panes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QStandardItemModel
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QComboBox, QSpinBox, QToolButton, QWidget

from tellmark.documents.views import READERS
from tellmark.gui.widgets import Label

VIEWS = {"marked": "Marked copy", "original": "Original", "difference": "Difference"}


def shortcut(parent: QWidget, keys: str, run: Callable[[], object]) -> QShortcut:
    """It works anywhere in the window, while `parent` is shown."""
    made = QShortcut(QKeySequence(keys), parent)
    made.activated.connect(run)
    return made


def native(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def _give_keys(parent: QWidget, button: QAbstractButton, name: str, keys: str) -> None:
    # A button's own shortcut takes the focus, and waits 100 ms to show a click.
    shortcut(parent, keys, button.click)
    button.setToolTip(f"{name} ({native(keys)})")


def _tool(parent: QWidget, text: str, name: str, keys: str) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setAccessibleName(name)
    _give_keys(parent, made, name, keys)
    made.setMinimumWidth(26)
    return made


def _choice(name: str, options: dict[str, str]) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(name)
    made.setToolTip(name)
    for key, title in options.items():
        made.addItem(title, key)
    return made


class Controls:
    def __init__(self, parent: QWidget, noun: str, pointer: str) -> None:
        self.previous = _tool(parent, "‹", "Previous page", "Alt+Left")
        self.next = _tool(parent, "›", "Next page", "Alt+Right")
        self.page = QSpinBox(minimum=1, maximum=1)
        self.page.setKeyboardTracking(False)
        self.page.setPrefix("Page ")
        self.page.setAccessibleName("Page")
        self.page.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.page.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.page.setMinimumWidth(self.page.fontMetrics().horizontalAdvance("Page 00000"))
        self.count = Label(wrap=False)
        self.next_spot = _tool(parent, f"Next {noun}", f"Go to the next {noun}", "Ctrl+J")
        self.zoom_out = _tool(parent, "−", "Zoom out", "Ctrl+-")
        self.zoom_in = _tool(parent, "+", "Zoom in", "Ctrl++")
        self.fit = _tool(parent, "Fit", "Fit the page's width", "Ctrl+0")
        self.view = _choice("Which page to show", VIEWS)
        self.engine = _choice("The program that takes the text out of the file", READERS)
        self.highlight = QCheckBox(pointer)
        self.highlight.setChecked(True)
        _give_keys(parent, self.highlight, pointer, "Ctrl+L")

    def offer_original(self, offered: bool) -> None:
        model = self.view.model()
        assert isinstance(model, QStandardItemModel)
        for number in range(1, len(VIEWS)):
            model.item(number).setEnabled(offered)
        if not offered:
            self.view.setCurrentIndex(0)
