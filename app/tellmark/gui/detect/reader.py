"""The side of the tab where the chosen review is read."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tellmark.gui.detect.jobs import review_and_doubt
from tellmark.gui.detect.legend import describe
from tellmark.gui.evidence_view import EvidenceView
from tellmark.gui.session import Session
from tellmark.gui.widgets import button, column, keep_place, row
from tellmark.gui.worker import on_campaign
from tellmark.model.reviews import Result
from tellmark.model.statuses import Status
from tellmark.schemes.folding import Span
from tellmark.steps.detect.evidence import Evidence
from tellmark.steps.views.matrix_view import MatrixView
from tellmark.steps.views.review_views import read_cell

_KEY = "detect review"


class Reader(QWidget):
    def __init__(self, session: Session, correct: Callable[[Result], None]) -> None:
        super().__init__()
        self._session = session
        self.review = 0
        self.view = EvidenceView()
        self.open_case = button("Open its case", self._open_case)
        self.match = button("Match it to its copy…", lambda: correct(self._result))
        layout = column(self.view, row(self.open_case, self.match, None))
        layout.setContentsMargins(8, 0, 0, 0)
        self.setLayout(layout)
        keep_place(self.open_case)
        self._show((None, False))

    def show_review(self, review: int) -> None:
        self.review = review
        self._session.read(_KEY, on_campaign(review_and_doubt, review), done=self._show)

    def show_entry(self, matrix: MatrixView, entry: int) -> None:
        def show(answer: tuple[Evidence | None, list[Span]]) -> None:
            evidence, spans = answer
            self._offer(evidence)
            if evidence:
                self.view.show_passage(evidence, spans, describe(matrix, entry))
            else:
                self.view.show_evidence(None)

        self.review = int(matrix.review_ids[matrix.rows[entry]])
        watermark = int(matrix.watermark_ids[matrix.columns[entry]])
        self._session.read(
            _KEY, on_campaign(read_cell, self.review, matrix.layer, watermark), done=show
        )

    @property
    def _result(self) -> Result:
        assert self.view.evidence is not None
        return self.view.evidence.result

    def _show(self, answer: tuple[Evidence | None, bool]) -> None:
        evidence, in_doubt = answer
        self._offer(evidence, in_doubt)
        self.view.show_evidence(evidence)

    def _offer(self, evidence: Evidence | None, in_doubt: bool = False) -> None:
        status = evidence and evidence.result.status
        self.open_case.setVisible(status in (Status.FLAGGED, Status.HELD))
        self.match.setVisible(bool(evidence and (status is Status.UNMATCHED or in_doubt)))

    def _open_case(self) -> None:
        self._session.go_to.emit("Cases", self._result.follows or self._result.id)
