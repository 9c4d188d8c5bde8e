"""Uses the window as a person does."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog


def press(window, button):
    assert button.isVisible() and button.isEnabled(), button.text()
    button.click()
    window.settle()


def choose_in_menu(window, text):
    (action,) = (a for a in window.findChildren(QAction) if a.text().replace("&", "") == text)
    action.trigger()
    window.settle()


def open_dialog(window):
    """The innermost one."""
    return [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()][-1]


def show_tab(window, title):
    choose_in_menu(window, title)
    return window.workspace.tab


def cells(table):
    model = table.model()
    return [
        tuple(model.index(row, column).data() for column in range(model.columnCount()))
        for row in range(model.rowCount())
    ]
