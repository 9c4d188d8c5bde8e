"""The answer for one file or sentence, with a line for each check."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea

from tellmark.gui import theme
from tellmark.gui.widgets import Label, column, panel
from tellmark.steps.audit.answers import Audit

_SIGNS: dict[bool | None, tuple[str, str, theme.Tone]] = {
    True: ("✓", "Passed", "good"),
    False: ("✗", "Failed", "bad"),
    None: ("–", "Not checked", "quiet"),
}
_MOST_CHECKS = 6


def tone_of(answer: Audit) -> theme.Tone:
    if answer.origin == "copy" and (answer.passed or not answer.source):
        return "good"
    return "bad" if answer.ours or not answer.readable else "warn"


class VerdictPanel(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Result of the checks")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.headline, self.reason = Label(bold=True, scale=1.1), Label()
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.checks = [Label() for _ in range(_MOST_CHECKS)]
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for number, label in enumerate(self.checks):
            grid.addWidget(label, number // 2, number % 2, Qt.AlignmentFlag.AlignTop)
        layout = column(self.headline, self.reason, grid, None)
        layout.setSpacing(3)
        self.setWidget(panel(layout))
        self.setFixedHeight(self.fontMetrics().lineSpacing() * 7 + 6)

    def tell(
        self, headline: str, tone: theme.Tone | None = None, answer: Audit | None = None
    ) -> None:
        self.headline.setText(headline)
        self.headline.set_tone(tone)
        self.reason.setText(answer.reason if answer else "")
        checks = answer.checks if answer else ()
        for label in self.checks[len(checks) :]:
            label.hide()
        for label, check in zip(self.checks, checks, strict=False):
            sign, word, its_tone = _SIGNS[check.passed]
            # A failure's detail is in the reason already.
            detail = f" ({check.detail})" if check.passed is None else ""
            prefix = "Failed: " if check.passed is False else ""
            label.setText(f"{sign}  {prefix}{check.title}{detail}")
            label.setAccessibleName(f"{word}: {check.title}. {check.detail}")
            label.set_tone(its_tone)
            label.show()
