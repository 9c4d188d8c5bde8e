"""An entry of the Campaign menu. Each part of the window lists its own."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from tellmark.gui.session import Session


class MenuEntry(NamedTuple):
    text: str
    run: Callable[[QWidget, Session], object]
    keys: str = ""
