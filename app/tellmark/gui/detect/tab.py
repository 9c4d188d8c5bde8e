"""The Detect tab: puts its parts together, and loads only what is in sight."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QSplitter,
    QStackedLayout,
    QTabWidget,
    QWidget,
)

from tellmark.errors import TellmarkError
from tellmark.gui import dialogs, theme
from tellmark.gui.detect.controls import Controls
from tellmark.gui.detect.list_page import ListPage
from tellmark.gui.detect.matrix_page import MatrixPage
from tellmark.gui.detect.naming import named
from tellmark.gui.detect.reader import Reader
from tellmark.gui.detect.steps import Steps
from tellmark.gui.detect.summary import Summary
from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.widgets import EmptyState, Label, button, column, row
from tellmark.gui.worker import on_campaign
from tellmark.model.statuses import Status
from tellmark.steps.detect.forecast import share_left
from tellmark.steps.detect.ledger import Request
from tellmark.steps.detect.reconciliation import Account
from tellmark.steps.views.listing import Listing, list_reconciliation, list_reviews

_REVIEW_FILES = "Reviews (*.xlsx *.xls *.ods *.csv *.tsv *.json *.docx *.pdf *.txt *.zip)"
_WELCOME = (
    "Drop the reviews here as your submission system exports them: a spreadsheet, Word or PDF "
    "files, a folder or a zip. Tellmark shows what it will do, and you confirm."
)
_ACCOUNT_TONES: dict[str, theme.Tone] = {
    Account.UNMATCHED: "warn",
    Account.DOUBTFUL: "warn",
    Account.NO_REVIEW: "info",
    Account.REPEATED: "quiet",
    Account.NO_TEXT: "quiet",
}


class DetectTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._counts: dict[str, int] = {}
        self._loaded: set[QWidget] = set()
        self._wanted: int | None = 0
        """The review to choose when the list next comes; 0 for the first flag."""
        self._wanted_status: Status | None = None
        overview = session.overview
        self.controls = Controls(overview.standing.method, overview.settings.alpha)
        self.steps = Steps(self, session, lambda again: self.controls.request(again=again))
        self.summary, self.reader = Summary(), Reader(session, self.steps.correct)
        self.pages = self._make_pages()
        split = QSplitter(childrenCollapsible=False)
        split.addWidget(self.pages)
        split.addWidget(self.reader)
        split.setSizes([850, 410])
        layout = column(self._make_buttons(), self.controls, self.summary)
        layout.addWidget(split, 1)
        self.empty = EmptyState(
            "Import the reviews",
            _WELCOME,
            button("Import reviews…", self.add, primary=True),
            button("Paste one review…", self.paste),
        )
        self._results, self._stack = QWidget(), QStackedLayout(self)
        self._results.setLayout(layout)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._results)
        self.expert.setChecked(overview.standing.method != Request.method)
        self.controls.setVisible(self.expert.isChecked())
        self.expert.toggled.connect(self._fold)
        self.controls.changed.connect(self._preview)
        self.steps.tested.connect(self._tested)

    def _make_buttons(self) -> QHBoxLayout:
        self.test = button("Test the reviews", self.steps.test, primary=True)
        self.again = button(
            "Test the set-aside reviews again",
            lambda: self.steps.test(again=True),
            tip="Spends more of the error budget, which leaves less for later reviews.",
        )
        self.again.hide()
        self.expert = QPushButton("Expert settings")
        self.expert.setCheckable(True)
        self.expert.setToolTip("Closing them goes back to the recommended settings.")
        return row(
            *(button("Import reviews…", self.add), button("Paste one review…", self.paste)),
            *(self.test, self.again, None, self.expert, button("Export report…", self.export)),
        )

    def _make_pages(self) -> QTabWidget:
        titles = {status: status.label for status in Status}
        self.reviews = ListPage("Reviews", titles, theme.STATUS_TONES, "Reason")
        self.accounts = ListPage(
            "Rows and copies", {each: each.label for each in Account}, _ACCOUNT_TONES, "Note"
        )
        self.account = Label()
        self.accounts.body.insertWidget(0, self.account)
        self.accounts.tools.addWidget(button("Export…", self.steps.export_accounts))
        self.matrix = MatrixPage(self.session)
        for signal in (self.reviews.chosen, self.accounts.chosen, self.matrix.review_chosen):
            signal.connect(self.reader.show_review)
        self.matrix.entry_chosen.connect(self.reader.show_entry)
        self.matrix.layer_changed.connect(self._preview)
        pages = named(QTabWidget(), "Results")
        pages.addTab(self.reviews, "Reviews")
        pages.addTab(self.matrix, self.matrix.title)
        pages.addTab(self.accounts, "Reconciliation")
        pages.setTabToolTip(1, "Which review holds which watermark, and what was tested.")
        pages.setTabToolTip(2, "What became of every imported row, and of every copy.")
        pages.currentChanged.connect(self._load_page)
        return pages

    def refresh(self) -> None:
        overview = self.session.overview
        self._stack.setCurrentWidget(self._results if overview.reviews else self.empty)
        self.controls.follow_campaign(overview.settings.alpha)
        self.session.read("detect budget", on_campaign(share_left), done=self.summary.show_budget)
        # A list that was asked for before a test must not take that test's wish.
        show = partial(self._show_reviews, self._wanted)
        self.session.read("detect reviews", on_campaign(list_reviews), done=show)

    def add(self) -> None:
        self.take_files(dialogs.open_files(self, "Import reviews", _REVIEW_FILES))

    def take_files(self, paths: list[Path]) -> None:
        if paths:
            self.steps.import_(paths)

    def paste(self) -> None:
        self.steps.paste()

    def export(self) -> None:
        self.steps.export_report()

    def reveal(self, value: object) -> None:
        """Takes a review's id, 0 for the first flag, or a status to list."""
        if isinstance(value, Status):
            self._wanted_status = value
            self.refresh()
        elif isinstance(value, int):
            self._wanted = value
            self.refresh()

    def _tested(self, review: int) -> None:
        self._wanted = review
        self.controls.preview.setChecked(False)

    def _show_reviews(self, wanted: int | None, listing: Listing) -> None:
        counts = listing.counts
        if wanted == self._wanted:
            self._wanted = None
        if counts.get(Status.WAITING, 0) != self._counts.get(Status.WAITING, 0):
            self.controls.preview.setChecked(Status.WAITING in counts)
        self._counts = counts
        self.summary.show_counts(counts, self.session.overview.standing)
        self.again.setVisible(Status.SET_ASIDE in counts)
        review = wanted or self.reader.review
        if wanted == 0 and counts.keys() & {Status.FLAGGED, Status.HELD}:
            review = int(listing.ids[0])
        if wanted:
            self.reviews.show_all()
            self.pages.setCurrentWidget(self.reviews)
        self.reviews.show_listing(listing, review)
        if status := self._wanted_status:
            self._wanted_status = None
            self.reviews.filter.setCurrentIndex(max(0, self.reviews.filter.findData(status)))
            self.pages.setCurrentWidget(self.reviews)
        self.reader.show_review(review)
        self._loaded = {self.reviews}
        self._load_page()

    def _load_page(self) -> None:
        page = self.pages.currentWidget()
        if page in self._loaded:
            return
        self._loaded.add(page)
        if page is self.accounts:
            self.session.read(
                "detect accounts", on_campaign(list_reconciliation), done=self._show_accounts
            )
        elif page is self.matrix:
            try:
                previewing = self.controls.preview.isChecked()
                self.matrix.load(self.controls.request() if previewing else None)
            except TellmarkError as error:
                self.matrix.tell(str(error), is_error=True)

    def _show_accounts(self, answer: tuple[Listing, str]) -> None:
        self.accounts.show_listing(answer[0], self.reader.review)
        self.account.setText(answer[1])

    def _preview(self) -> None:
        self._loaded.discard(self.matrix)
        self.pages.setCurrentWidget(self.matrix)
        self._load_page()

    def _fold(self, is_open: bool) -> None:
        """Settings that are out of sight never apply."""
        self.controls.setVisible(is_open)
        if not is_open:
            self.controls.reset()
            self.controls.preview.setChecked(Status.WAITING in self._counts)
            self._loaded.discard(self.matrix)
            self._load_page()
