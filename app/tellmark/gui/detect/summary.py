"""The counts, the guarantee, and what is left of the error budget."""

from PySide6.QtWidgets import QProgressBar, QWidget

from tellmark.gui import theme
from tellmark.gui.detect.naming import named
from tellmark.gui.widgets import Label, column, panel, row
from tellmark.model.statuses import Status
from tellmark.steps.detect.ledger import Standing

_BUDGET_TIP = (
    "<p>Each test of an innocent review spends a little of the allowed chance of a false flag. "
    "When none is left, further reviews are set aside, so the guarantee always holds.</p>"
)
_NEXT = {
    Status.WAITING: "Choose “Test the reviews” when all are in.",
    Status.UNMATCHED: "An unmatched review is not tested. Choose it to match it.",
}


class Summary(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.counts = {
            status: Label(tone=theme.STATUS_TONES.get(status), scale=1.1, bold=True, wrap=False)
            for status in Status
        }
        for status, label in self.counts.items():
            label.setToolTip(status.meaning)
            label.hide()
        self.guarantee, self.left = Label(), Label(wrap=False)
        self._bar = named(QProgressBar(textVisible=False), "Error budget left")
        self._bar.setFixedSize(170, 10)
        self._budget = panel(column(self.left, self._bar, None))
        self._budget.setToolTip(_BUDGET_TIP)
        self.advice = Label(tone="info", wrap=False)
        self.advice.setMinimumWidth(1)
        counts = row(*self.counts.values())
        counts.addWidget(self.advice, 1)
        counts.setSpacing(20)
        words = column(counts, self.guarantee)
        words.setSpacing(3)
        layout = row(words, self._budget)
        layout.setSpacing(20)
        layout.setStretch(0, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_counts(self, counts: dict[str, int], standing: Standing) -> None:
        for status, label in self.counts.items():
            count = counts.get(status, 0)
            label.setText(f"{count:,} {status.label.lower()}")
            label.set_tone(theme.STATUS_TONES.get(status) if count else None)
            label.setVisible(count > 0 or (status == Status.FLAGGED and standing.runs > 0))
        self.advice.setText(next((said for status, said in _NEXT.items() if status in counts), ""))
        single = standing.method == "single"
        self.guarantee.setText(f"{standing.guarantee} {standing.note}".strip())
        self.guarantee.set_tone("warn" if single else None)
        self._budget.setVisible(not single)

    def show_budget(self, share_left: float) -> None:
        percent = max(round(100 * share_left), share_left > 0)
        self._bar.setValue(percent)
        self.left.setText(f"Error budget left: {percent:d}%")
