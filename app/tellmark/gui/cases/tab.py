"""The Cases tab: read each flagged or held review, write to its reviewer, and decide."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QSplitter, QStackedWidget, QTabWidget, QWidget

from tellmark.errors import TellmarkError
from tellmark.faults import Fault
from tellmark.gui import dialogs, theme
from tellmark.gui.cases import jobs
from tellmark.gui.cases.decision_panel import STATE_TONES, DecisionPanel
from tellmark.gui.cases.dossier_view import DossierView
from tellmark.gui.cases.jobs import cases_in_parts
from tellmark.gui.cases.letters import LetterDialog
from tellmark.gui.cases.totals_view import TotalsView
from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import EmptyState, Label, button, column, panel, row
from tellmark.gui.worker import Job, on_campaign, to_window
from tellmark.model.cases import Case
from tellmark.steps.cases.dossier import Dossier, read_dossier
from tellmark.steps.cases.letters import case_letter
from tellmark.text import counted

_COLUMNS: list[Column[Case]] = [
    Column("Manuscript", lambda case: case.result.manuscript, 104),
    Column("Round", lambda case: case.result.round, 48),
    Column("Reviewer", lambda case: case.result.reviewer, 112),
    Column(
        "Status",
        lambda case: case.result.status.label,
        64,
        lambda case: theme.STATUS_TONES.get(case.result.status),
    ),
    Column(
        "Decision", lambda case: case.state.title(), 76, lambda case: STATE_TONES.get(case.state)
    ),
]


class CasesTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cases: list[Case] = []
        self._chosen: int | None = None
        self.dossier: Dossier | None = None
        self.table = Table("Cases", _COLUMNS, ids=True)
        self.table.chosen.connect(lambda case: self._choose(case.result.id))
        self.summary = Label()
        self.only_open = QCheckBox("Only o&pen cases")
        self.only_open.toggled.connect(self._filter)
        self.view, self.decision = DossierView(), DecisionPanel(session)
        self.letter = button("&Write to the reviewer…", self._write_letter)
        self.evidence_pdf = button("Save &evidence PDF…", self._save_evidence)
        self.opening = button(
            "Save appeal p&roof…",
            self._save_opening,
            tip="This mark's opening: a small file that anyone can check against your receipt.",
        )
        self.empty = EmptyState(
            "No cases",
            "Each review that a test flags or holds becomes a case here. You read it, ask the "
            "reviewer, and record a decision.",
            button("Go to Detect", partial(session.go_to.emit, "Detect", None), primary=True),
        )
        self._stack = QStackedWidget()
        for page in (QWidget(), self.empty, self._case_page()):
            self._stack.addWidget(page)
        self.by_reviewer = TotalsView(session, "reviewer")
        self.by_manuscript = TotalsView(session, "manuscript")
        self.pages = QTabWidget()
        self.pages.setAccessibleName("Cases and totals")
        self.pages.addTab(self._stack, "By review")
        self.pages.addTab(self.by_reviewer, "By reviewer")
        self.pages.addTab(self.by_manuscript, "By manuscript")
        self.pages.currentChanged.connect(self.refresh)
        self.setLayout(column(self.pages))
        self._show_dossier(None)

    def _case_page(self) -> QWidget:
        top = row(self.summary, self.only_open)
        top.setStretch(0, 1)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        splitter.addWidget(panel(column(top, self.table)))
        splitter.addWidget(
            panel(column(self.view, row(self.letter, self.evidence_pdf, self.opening, None)))
        )
        splitter.addWidget(self.decision)
        splitter.setSizes([425, 480, 310])
        splitter.setStretchFactor(1, 1)
        page = QWidget()
        page.setLayout(column(splitter))
        return page

    def refresh(self) -> None:
        page = self.pages.currentWidget()
        if isinstance(page, TotalsView):
            page.refresh()
            return
        found: list[Case] = []
        self.session.read(
            "cases",
            on_campaign(cases_in_parts),
            part=found.extend,
            done=lambda _: self._listed(found),
        )

    def reveal(self, value: object) -> None:
        """`value` is a review's id; that of a later text leads to the case of the first."""

        def show(dossier: Dossier) -> None:
            self._chosen = dossier.case.result.id
            self.pages.setCurrentIndex(0)
            self.refresh()

        assert isinstance(value, int)
        self.only_open.setChecked(False)
        self.session.read("reveal case", on_campaign(read_dossier, value), done=show)

    def _listed(self, cases: list[Case]) -> None:
        self._cases = cases
        still_open = sum(case.unsettled for case in cases)
        self.summary.setText(f"{counted(len(cases), 'case')}, {still_open:,} still open")
        self._stack.setCurrentIndex(2 if cases else 1)
        self._filter()

    def _filter(self) -> None:
        rows = [case for case in self._cases if case.unsettled or not self.only_open.isChecked()]
        place = next((n for n, case in enumerate(rows) if case.result.id == self._chosen), 0)
        scrolled = self.table.verticalScrollBar().value()
        self.table.set_rows(rows)
        self.table.verticalScrollBar().setValue(scrolled)
        if rows:
            self.table.selectRow(place)
        else:
            self._choose(None)

    def _choose(self, number: int | None) -> None:
        self._chosen = number
        self.decision.expect(number)
        if self.dossier and self.dossier.case.result.id != number:
            self._show_dossier(None)
        if number is not None:
            self.session.read(
                "case", on_campaign(read_dossier, number), done=self._arrived, failed=self._gone
            )

    def _arrived(self, dossier: Dossier) -> None:
        if dossier.case.result.id == self._chosen:
            self._show_dossier(dossier)
            self.decision.show_dossier(dossier)

    def _gone(self, failure: TellmarkError) -> None:
        """Another window may have erased the case, or changed its reviewer's policy."""
        if not isinstance(failure, Fault):
            self.session.told.emit(str(failure))
        else:
            self.session.failed.emit(failure)

    def _show_dossier(self, dossier: Dossier | None) -> None:
        self.dossier = dossier
        self.view.show_dossier(dossier)
        self.letter.setEnabled(dossier is not None and not dossier.case.lapsed)
        self.evidence_pdf.setEnabled(dossier is not None)
        self.opening.setEnabled(dossier is not None)

    def _write_letter(self) -> None:
        assert self._chosen is not None
        name = f"Case {self._chosen} letter.txt"
        self.session.read(
            "letter",
            on_campaign(case_letter, self._chosen, self.decision.person.text()),
            done=lambda text: LetterDialog(self, self.session, text, name).open(),
        )

    def _save(self, title: str, name: str, kinds: str, write: Callable[[Path], Job[str]]) -> None:
        if path := dialogs.save_file(self, title, name, kinds):
            self.session.work("Saving", write(path), done=self.session.told.emit)

    def _save_evidence(self) -> None:
        name = f"Case {self._chosen} evidence.pdf"
        self._save(
            "Save the evidence",
            name,
            "PDF (*.pdf)",
            lambda path: on_campaign(jobs.write_evidence, self._chosen or 0, path, to_window),
        )

    def _save_opening(self) -> None:
        if self.dossier and self.dossier.opening is None:
            self.session.told.emit(
                "No receipt lists this mark, so there is no proof to save. Use Campaign > Receipt "
                "whenever copies go out."
            )
        else:
            name = f"Case {self._chosen} opening.txt"
            self._save(
                "Save the proof for an appeal",
                name,
                "Text (*.txt)",
                lambda path: on_campaign(jobs.write_opening, self._chosen or 0, path),
            )

    def export(self) -> None:
        self._save(
            "Save cases and totals",
            "Cases.xlsx",
            "Excel (*.xlsx);;CSV (*.csv)",
            lambda path: on_campaign(jobs.write_lists, path, to_window),
        )
