"""The totals by reviewer and by manuscript."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from PySide6.QtWidgets import QSpinBox, QWidget

from tellmark.gui.cases.jobs import totals_in_parts
from tellmark.gui.session import Session
from tellmark.gui.tables import Column, Table
from tellmark.gui.theme import Tone
from tellmark.gui.widgets import Label, column, row
from tellmark.gui.worker import on_campaign
from tellmark.steps.cases.totals import MAX_REQUIRED, ReviewerTotal, set_required_reviews


def _count(title: str, name: str, tone: Tone | None = None) -> Column[Any]:
    """A zero is quiet, so that the others stand out."""
    value = attrgetter(name)
    return Column(title, value, 95, lambda each: tone if value(each) else "quiet")


def _permission(each: ReviewerTotal) -> str:
    if each.permitted_for and not each.permitted:
        return f"For {', '.join(each.permitted_for)}"
    return "Yes" if each.permitted else "No"


COUNTS = [
    _count("Reviews", "reviews"),
    _count("Flagged", "flagged", "bad"),
    _count("Held", "held", "warn"),
    _count("Confirmed", "confirmed", "bad"),
    _count("Dismissed", "dismissed"),
    _count("Still open", "unsettled", "warn"),
]
REVIEWER: list[Column[Any]] = [
    Column("Reviewer", lambda each: each.reviewer or "(not named)", 260),
    Column("May use a model", _permission, 135),
]
_MANUSCRIPT: list[Column[Any]] = [
    Column("Manuscript", attrgetter("manuscript"), 260),
    Column("Round", attrgetter("round"), 70),
    *COUNTS,
    _count("Usable", "usable"),
    Column(
        "Short of reviews",
        lambda each: f"Needs {each.short_by} more" if each.short_by else "",
        tone=lambda each: "bad" if each.confirmed else None,
    ),
]


def read_totals(
    session: Session, key: str, by: str, done: Callable[[str, int, list[Any]], object]
) -> None:
    """`done` takes the summary, the required number of reviews, and the rows."""
    parts: list[Any] = []

    def finish(_: None) -> None:
        summary, required = parts[0]
        done(summary, required, [each for part in parts[1:] for each in part])

    session.read(key, on_campaign(totals_in_parts, by), part=parts.append, done=finish)


class TotalsView(QWidget):
    def __init__(self, session: Session, by: str) -> None:
        super().__init__()
        self._session, self._by = session, by
        self.summary = Label("Counting…")
        columns = [*REVIEWER, *COUNTS] if by == "reviewer" else _MANUSCRIPT
        self.table: Table[Any] = Table(f"Totals by {by}", columns)
        top = row(self.summary)
        top.setStretch(0, 1)
        self.required = QSpinBox(minimum=1, maximum=MAX_REQUIRED)
        self.required.setKeyboardTracking(False)
        self.required.setEnabled(False)
        self.required.setAccessibleName("Reviews that a manuscript needs")
        self.required.valueChanged.connect(self._require)
        if by == "manuscript":
            caption = Label("Reviews that a manuscript &needs:", wrap=False)
            caption.setBuddy(self.required)
            top.addWidget(caption)
            top.addWidget(self.required)
        else:
            top.addWidget(
                Label("Double-click a reviewer to see their cases.", tone="quiet", wrap=False)
            )
        self.setLayout(column(top, self.table))

    def refresh(self) -> None:
        read_totals(self._session, "totals", self._by, self._show)

    def _show(self, summary: str, required: int, rows: list[Any]) -> None:
        self.summary.setText(summary)
        self.table.set_rows(rows)
        if not self._session.work_queue.busy:  # a newer number may be on its way
            self.required.blockSignals(True)
            self.required.setValue(required)
            self.required.blockSignals(False)
        self.required.setEnabled(True)

    def _require(self, number: int) -> None:
        self._session.work("Saving", on_campaign(set_required_reviews, number))
