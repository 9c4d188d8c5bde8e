"""The names and pickers that both ways of rehearsing share."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QGroupBox

from tellmark.documents.carriers import CARRIERS
from tellmark.gui.widgets import column
from tellmark.lab.rehearsal.plan import TOGETHER, own_carrier, own_scheme
from tellmark.model.settings import Settings
from tellmark.schemes.table import SCHEMES

Options = dict[str, str]
"""Titles by name, with the default first."""


def scheme_title(name: str) -> str:
    return " + ".join(SCHEMES[part].title for part in name.split(TOGETHER) if part)


def carrier_title(name: str) -> str:
    return " + ".join(CARRIERS[part].title for part in name.split(TOGETHER) if part)


def scheme_options(settings: Settings) -> Options:
    return {name: scheme_title(name) for name in (own_scheme(settings), *SCHEMES)}


def carrier_options(settings: Settings) -> Options:
    names = (own_carrier(settings), *CARRIERS)
    return {name: carrier_title(name) for name in names if name not in ("", "cryptic")}


def picker(name: str, options: Options) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    for value, title in options.items():
        box.addItem(title, value)
    return box


class Ticks(QGroupBox):
    def __init__(self, title: str, options: Options, *, tick_first: bool = True) -> None:
        super().__init__(title)
        self.boxes = {name: QCheckBox(text) for name, text in options.items()}
        next(iter(self.boxes.values())).setChecked(tick_first)
        self.setLayout(column(*self.boxes.values(), None))

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(name for name, box in self.boxes.items() if box.isChecked())
