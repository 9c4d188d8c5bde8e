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
from tellmark.gui.cases.dossier_view import DossiersView, DossierView
from tellmark.gui.cases.jobs import cases_in_parts
from tellmark.gui.cases.letters import LetterDialog
from tellmark.gui.cases.totals_view import TotalsView
from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import EmptyState, Label, button, column, panel, row
from tellmark.gui.worker import Job, on_campaign, to_window
from tellmark.model.cases import Case, CaseState
from tellmark.steps.cases.decisions import are_of_one_reviewer
from tellmark.steps.cases.dossier import CLEAR_THE_AUTHORS, Dossier, read_dossier, read_dossiers
from tellmark.steps.cases.letters import case_letters
from tellmark.steps.cases.totals import ReviewerTotal
from tellmark.text import counted

_MOST_AT_ONCE = 50


def _next_step(case: Case) -> tuple[str, theme.Tone | None]:
    due_on = case.decision.due_on if case.decision else None
    if case.is_overdue:
        return "Reply overdue", "warn"
    if due_on and case.state is CaseState.WAITING:
        return f"Due {due_on.day} {due_on:%b}", "info"
    return case.state.label, STATE_TONES.get(case.state)


_COLUMNS: list[Column[Case]] = [
    Column("Manuscript", lambda case: case.result.manuscript, 90),
    Column("Round", lambda case: case.result.round, 56),
    Column("Reviewer", lambda case: case.reviewer, 112),
    Column(
        "Status",
        lambda case: case.result.status.label,
        64,
        lambda case: theme.STATUS_TONES.get(case.result.status),
    ),
    Column(
        "Decision",
        lambda case: _next_step(case)[0],
        100,
        lambda case: _next_step(case)[1],
        order=lambda case: f"{case.state} {case.decision and case.decision.due_on}",
    ),
]


def _is_open(case: Case) -> bool:
    return case.unsettled or case.authors_to_clear


class CasesTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cases: list[Case] = []
        self._chosen: tuple[int, ...] = ()
        self._person: int | None = None
        self._listing = False
        self.dossiers: list[Dossier] = []
        self.table = Table("Cases", _COLUMNS)
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.table.arranged.connect(self._choose)
        self.summary = Label()
        self.only_open = QCheckBox("Only o&pen cases")
        self.only_open.toggled.connect(self._filter)
        self.by_person = button("", self._switch_person)
        self.view, self.decision = DossierView(), DecisionPanel(session)
        self.several = DossiersView("The chosen cases")
        self._views = QStackedWidget()
        self._views.addWidget(self.view)
        self._views.addWidget(self.several)
        self.cleared = button(
            "Authors cleared", self.decision.clear_authors, tip="Record that you have done so."
        )
        advice = row(Label(CLEAR_THE_AUTHORS, tone="warn", bold=True), self.cleared)
        advice.setStretch(0, 1)
        self._clearing = panel(advice)
        self.letter = button("&Write a letter…", self._write_letter)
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
        self.by_reviewer.table.activated.connect(self._open_reviewer)
        self.by_manuscript = TotalsView(session, "manuscript")
        self.pages = QTabWidget()
        self.pages.setAccessibleName("Cases and totals")
        self.pages.addTab(self._stack, "By review")
        self.pages.addTab(self.by_reviewer, "By reviewer")
        self.pages.addTab(self.by_manuscript, "By manuscript")
        self.pages.currentChanged.connect(self.refresh)
        self.setLayout(column(self.pages))
        self._show_dossiers([])

    @property
    def dossier(self) -> Dossier | None:
        """None too when several cases are chosen."""
        return self.dossiers[0] if len(self.dossiers) == 1 else None

    def _case_page(self) -> QWidget:
        top = row(self.summary, self.only_open)
        top.setStretch(0, 1)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        splitter.addWidget(panel(column(top, self.table, self.by_person)))
        splitter.addWidget(
            panel(
                column(
                    self._views,
                    self._clearing,
                    row(self.letter, self.evidence_pdf, self.opening, None),
                )
            )
        )
        splitter.addWidget(self.decision)
        splitter.setSizes([530, 470, 300])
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
        """`value` is a review's id; that of any of its parts leads to its case."""

        def show(dossier: Dossier) -> None:
            self._chosen, self._person = (dossier.case.result.id,), None
            self.pages.setCurrentIndex(0)
            self.refresh()

        assert isinstance(value, int)
        self.only_open.setChecked(False)
        self.session.read("reveal case", on_campaign(read_dossier, value), done=show)

    def show_person(self, person: int | None) -> None:
        """All of one reviewer's cases on one page or, for None, everyone's in the list."""
        self.table.search.clear()
        self._person = person
        if person:
            self.only_open.setChecked(False)
            self._chosen = tuple(c.result.id for c in self._cases if c.result.person_id == person)
        self._filter()

    def _switch_person(self) -> None:
        self.show_person(None if self._person else self.dossiers[0].case.result.person_id)

    def _open_reviewer(self) -> None:
        total: ReviewerTotal | None = self.by_reviewer.table.current
        if total and any(case.result.person_id == total.number for case in self._cases):
            self.show_person(total.number)
            self.pages.setCurrentIndex(0)

    def _listed(self, cases: list[Case]) -> None:
        self._cases = cases
        if all(case.result.person_id != self._person for case in cases):
            self._person = None
        self._stack.setCurrentIndex(2 if cases else 1)
        self._filter()

    def _filter(self) -> None:
        cases = [case for case in self._cases if self._person in (None, case.result.person_id)]
        whose = f"{cases[0].reviewer}: " if self._person and cases else ""
        still_open = sum(map(_is_open, cases))
        self.summary.setText(f"{whose}{counted(len(cases), 'case')}, {still_open:,} still open")
        rows = [case for case in cases if _is_open(case) or not self.only_open.isChecked()]
        places = [n for n, case in enumerate(rows) if case.result.id in self._chosen]
        scrolled = self.table.verticalScrollBar().value()
        self._listing = True
        self.table.set_rows(rows)
        self.table.verticalScrollBar().setValue(scrolled)
        if places:
            self.table.selectRow(places[0])
            self.table.select_rows(places)
        elif self.table.current is None:
            self.table.selectRow(0)
        self._listing = False
        self._choose()

    def _choose(self) -> None:
        if self._listing or self.table.busy:
            return
        numbers = tuple(sorted(case.result.id for case in self.table.selected))
        self._chosen = numbers if len(numbers) <= _MOST_AT_ONCE else ()
        self.decision.expect(self._chosen)
        if self._chosen != tuple(each.case.result.id for each in self.dossiers):
            self._show_dossiers([])
        if self._chosen:
            job = on_campaign(read_dossiers, self._chosen)
            self.session.read("case", job, done=self._arrived, failed=self._gone)
        elif numbers:
            self.several.show_text(f"Choose at most {_MOST_AT_ONCE} cases at once.")
            self._views.setCurrentWidget(self.several)

    def _arrived(self, dossiers: list[Dossier]) -> None:
        if tuple(each.case.result.id for each in dossiers) == self._chosen:
            self._show_dossiers(dossiers)
            self.decision.show_dossiers(dossiers)

    def _gone(self, failure: TellmarkError) -> None:
        """Another window may have erased the case, or changed its reviewer's policy."""
        if not isinstance(failure, Fault):
            self.session.told.emit(str(failure))
        else:
            self.session.failed.emit(failure)

    def _show_dossiers(self, dossiers: list[Dossier]) -> None:
        self.dossiers, cases = dossiers, [each.case for each in dossiers]
        self.view.show_dossier(self.dossier)
        self.several.show_dossiers(dossiers)
        self._views.setCurrentWidget(self.several if len(cases) > 1 else self.view)
        self._clearing.setVisible(any(case.authors_to_clear for case in cases))
        self.letter.setEnabled(are_of_one_reviewer(cases))
        self.evidence_pdf.setEnabled(self.dossier is not None)
        self.opening.setEnabled(self.dossier is not None)
        person = cases[0].result.person_id if are_of_one_reviewer(cases) else None
        theirs = sum(case.result.person_id == person for case in self._cases) if person else 0
        self.by_person.setEnabled(bool(person or self._person))
        self.by_person.setText(
            "Show everyone's cases"
            if self._person
            else f"All of this reviewer's cases{f' ({theirs})' if theirs else ''}"
        )

    @property
    def _name(self) -> str:
        return f"Case {', '.join(map(str, self._chosen[:5]))}"

    def _write_letter(self) -> None:
        name, decision = f"{self._name} letter.txt", self.decision
        self.session.read(
            "letter",
            on_campaign(case_letters, self._chosen, decision.person.text(), decision.due.day),
            done=lambda letters: LetterDialog(self, self.session, letters, name).open(),
        )

    def _save(self, title: str, name: str, kinds: str, write: Callable[[Path], Job[str]]) -> None:
        if path := dialogs.save_file(self, title, name, kinds):
            self.session.work("Saving", write(path), done=self.session.told.emit)

    def _save_evidence(self) -> None:
        name = f"{self._name} evidence.pdf"
        self._save(
            "Save the evidence",
            name,
            "PDF (*.pdf)",
            lambda path: on_campaign(jobs.write_evidence, self._chosen[0], path, to_window),
        )

    def _save_opening(self) -> None:
        if self.dossier and self.dossier.opening is None:
            self.session.told.emit(
                "No receipt lists this mark, so there is no proof to save. Use Campaign > Receipt "
                "whenever copies go out."
            )
        else:
            name = f"{self._name} opening.txt"
            self._save(
                "Save the proof for an appeal",
                name,
                "Text (*.txt)",
                lambda path: on_campaign(jobs.write_opening, self._chosen[0], path),
            )

    def export(self) -> None:
        self._save(
            "Save cases and totals",
            "Cases.xlsx",
            "Excel (*.xlsx);;CSV (*.csv)",
            lambda path: on_campaign(jobs.write_lists, path, to_window),
        )
