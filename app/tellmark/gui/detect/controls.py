"""The method and its limits, which stay folded away until someone asks for them."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from tellmark.detection.methods import METHODS
from tellmark.errors import TellmarkError
from tellmark.gui.detect.naming import named
from tellmark.gui.widgets import Label, column, panel, row
from tellmark.steps.detect.ledger import Request

_TYPING_MS = 300


def _limit(name: str) -> QSpinBox:
    box = named(QSpinBox(minimum=-1, maximum=2**31 - 1), name)
    box.setToolTip(name)
    box.setSpecialValueText("No limit")
    box.setValue(-1)
    return box


class Controls(QWidget):
    changed = Signal()

    def __init__(self, method: str, alpha: float) -> None:
        super().__init__()
        self._usual_alpha = alpha
        self.method = named(QComboBox(), "Method")
        for known in METHODS.values():
            self.method.addItem(known.title, known.name)
        self.method.setCurrentIndex(self.method.findData(method))
        self.alpha = named(QLineEdit(repr(alpha)), "Alpha")
        self.alpha.setMaximumWidth(80)
        self.alpha.setToolTip("The largest chance of flagging even one human-written review.")
        self.rho = _limit("Rho: how many reviews may be discarded")
        self.omega = _limit("Omega: how many watermarks may be discarded")
        self.preview = QCheckBox("Preview the next test")
        self.explanation = Label()
        self._limits = panel(
            row(
                *(Label("Reviews to discard (rho)", wrap=False), self.rho),
                *(Label("Watermarks (Omega)", wrap=False), self.omega),
            )
        )
        line = row(
            *(
                Label("Method", wrap=False),
                self.method,
                Label("Chance of any false flag (alpha)", wrap=False),
                self.alpha,
            ),
            *(self._limits, None, self.preview),
        )
        layout = column(line, self.explanation)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        line.setSpacing(8)
        self.setLayout(layout)
        self.pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self.pause.timeout.connect(self.changed)
        self.preview.clicked.connect(self.changed)
        for signal in (
            self.method.currentIndexChanged,
            self.alpha.textEdited,
            self.rho.valueChanged,
            self.omega.valueChanged,
        ):
            signal.connect(self._edited)
        self._explain()

    def request(self, *, again: bool = False) -> Request:
        method = METHODS[self.method.currentData()]
        try:
            alpha = float(self.alpha.text().replace(",", "."))
        except ValueError as error:
            raise TellmarkError("Alpha must be a number between 0 and 1, such as 0.001.") from error
        rho, omega = (
            box.value() if method.takes_limits and box.value() >= 0 else None
            for box in (self.rho, self.omega)
        )
        return Request(method.name, alpha, rho, omega, again)

    def follow_campaign(self, alpha: float) -> None:
        """Takes up an alpha that was changed in the campaign's settings."""
        if alpha != self._usual_alpha:
            self._usual_alpha = alpha
            self.alpha.setText(repr(alpha))

    def reset(self) -> None:
        self.method.setCurrentIndex(self.method.findData(Request.method))
        self.alpha.setText(repr(self._usual_alpha))
        self.rho.setValue(-1)
        self.omega.setValue(-1)
        self.pause.stop()

    def _edited(self) -> None:
        self._explain()
        self.preview.setChecked(True)
        self.pause.start()

    def _explain(self) -> None:
        method = METHODS[self.method.currentData()]
        self._limits.setVisible(method.takes_limits)
        self.explanation.setText(f"{method.explanation} Nothing is spent until you test.")
        self.explanation.set_tone("quiet" if method.bounds_campaign else "warn")
