"""The Manuscripts tab: the office's home, with what needs attention today."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QPushButton, QSplitter, QStackedWidget

from tellmark.gui import dialogs, icons, theme
from tellmark.gui.connect.menu import start_sync
from tellmark.gui.desk.outbox import SendButton
from tellmark.gui.desk.reception import Reception
from tellmark.gui.desk.round_panel import RoundPanel
from tellmark.gui.desk.today import Tile
from tellmark.gui.dropping import Target
from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.tables import Column, Table
from tellmark.gui.widgets import EmptyState, button, column, panel, row
from tellmark.gui.worker import on_campaign
from tellmark.model.statuses import Status
from tellmark.reports.keys import export_copies
from tellmark.steps.desk.attention import Line, Need, Today, list_manuscripts
from tellmark.steps.desk.delivering import Wanted
from tellmark.store.desk import Tally
from tellmark.text import clipped

_TILES: dict[Need, tuple[str, str, theme.Tone, str]] = {
    Need.DECISION: (
        "To decide",
        "case",
        "bad",
        "Manuscripts with a case that is new, or whose reply is overdue.",
    ),
    Need.AUTHORS: (
        "To put right",
        "person",
        "warn",
        "A reviewer found our hidden line, and may blame the authors for it.",
    ),
    Need.ALARM: (
        "With an alarm",
        "warn",
        "bad",
        "Manuscripts in which authors may have hidden text.",
    ),
    Need.MARKING: (
        "To mark again",
        "manuscript",
        "warn",
        "Manuscripts whose marking did not finish.",
    ),
    Need.SENDING: ("To send", "send", "info", "Manuscripts with a copy that has not gone out."),
    Need.TEST: ("To test", "detect", "info", "Manuscripts with reviews that have not been tested."),
}


def _reviewers(tally: Tally) -> list[str]:
    return tally.reviewers.splitlines()


def _of(count: int, total: int) -> str:
    return f"{count} of {total}" if total >= max(count, 1) else str(count or "")


_COLUMNS: list[Column[Line]] = [
    Column("Manuscript", lambda line: line.tally.name, 105),
    Column(
        "Next",
        lambda line: line.needs[0].label if line.needs else "",
        150,
        lambda line: _TILES[line.needs[0]][2],
    ),
    Column("Round", lambda line: line.tally.round, 52),
    Column(
        "Sent",
        lambda line: _of(line.tally.sent, line.tally.copies),
        56,
        about="How many of this round's copies have left the office.",
    ),
    Column("Reviews", lambda line: _of(line.tally.reviews, len(_reviewers(line.tally))), 64),
    Column(
        "Alarms",
        lambda line: line.tally.alarms or None,
        56,
        lambda _: "warn",
        about="Passages that the authors may have hidden from people.",
    ),
    Column(
        "Cases",
        lambda line: line.cases or None,
        50,
        about="Reviews that were flagged or held, in any round.",
    ),
    Column("Reviewers", lambda line: "; ".join(_reviewers(line.tally)), 110),
    Column("Title", lambda line: line.tally.title, 100),
]


class ManuscriptsTab(Tab):
    def __init__(self, session: Session, reception: Reception) -> None:
        super().__init__(session)
        self._reception = reception
        self._lines: list[Line] = []
        self._wanted: int | None = None
        self._need: Need | None = None
        self._build_tiles()
        self.table = Table("Manuscripts", _COLUMNS)
        self.table.search.setPlaceholderText("Search ids, titles and reviewers")
        self.add_files = button("Add files…", self.add, primary=True, icon="add")
        self.send = SendButton("Send the selected", "each reviewer", session, self._selected)
        self.sync = button(
            "Sync", partial(start_sync, self, session), tip="Exchange with your submission system."
        )
        self.sync.hide()
        tools = row(self.table.search, self.sync, self.send, self._inbox_button(), self.add_files)
        self.panel = RoundPanel(session)
        split = QSplitter(childrenCollapsible=False)
        split.addWidget(panel(column(tools, self.table)))
        split.addWidget(self.panel)
        split.setSizes([860, 470])
        split.setStretchFactor(0, 1)
        self._empty = EmptyState(
            "Drop manuscripts, or anything else, on this window",
            "PDF and Word files, a folder or a zip, a sheet of reviewers, a review, your system's "
            "export. Tellmark shows what it will do, and you confirm. Your files are never changed.",
            button("Add files…", self.add, primary=True, icon="add"),
            button("Add a folder…", self._add_folder, icon="folder"),
            self._inbox_button(),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(split)
        self._stack.setCurrentIndex(session.overview.marks > 0)
        layout = column(row(*self.tiles.values(), self.unmatched, self.inbox), self._stack)
        layout.setSpacing(10)
        self.setLayout(layout)
        self.table.chosen.connect(lambda line: self.panel.load(line.tally.id))
        self.table.activated.connect(self._do_next)
        self.panel.paste_wanted.connect(reception.paste)
        self.panel.review_wanted.connect(reception.choose_reviews)
        self.panel.revision_wanted.connect(reception.choose_revision)
        reception.inbox.changed.connect(self._count_inbox)
        self._count_inbox()

    def _build_tiles(self) -> None:
        self.tiles = {need: Tile(*look) for need, look in _TILES.items()}
        for need, tile in self.tiles.items():
            tile.setCheckable(True)
            tile.clicked.connect(partial(self._filter, need))
        tip = "Reviews that name no manuscript of this campaign. Match them on the Detect tab."
        self.unmatched = Tile("Unmatched", "review", "warn", tip)
        self.unmatched.clicked.connect(lambda: self.session.go_to.emit("Detect", Status.UNMATCHED))
        self.inbox = Tile(
            "In the inbox", "inbox", "info", "New files in the folder that is watched."
        )
        self.inbox.clicked.connect(lambda: self._reception.open_inbox())

    def _inbox_button(self) -> QPushButton:
        made = QPushButton(icons.named("inbox"), "Inbox folder")
        menu = QMenu(made)
        menu.addAction("Choose a folder to watch…", self._reception.choose_inbox)
        menu.addAction("Stop watching", lambda: self._reception.inbox.watch(None))
        made.setMenu(menu)
        return made

    def _count_inbox(self) -> None:
        self.inbox.show_count(len(self._reception.inbox.waiting))

    def refresh(self) -> None:
        lines: list[Line] = []

        def take(part: Today | list[Line]) -> None:
            if isinstance(part, Today):
                for need, tile in self.tiles.items():
                    tile.show_count(part.needs.get(need, 0))
                self.unmatched.show_count(part.unmatched)
                self.sync.setVisible(part.connected)
                self.panel.explain_way_back(part.connected)
            else:
                lines.extend(part)

        def listed(_: None) -> None:
            # A row that has just been dealt with stays until another tile is chosen.
            kept = {line.tally.id for line in self.table.rows}
            self._lines = lines
            self._stack.setCurrentIndex(bool(lines))
            self._list(kept)

        self.session.read("manuscripts", on_campaign(list_manuscripts), part=take, done=listed)

    def _list(self, kept: set[int]) -> None:
        table, need, view = self.table, self._need, self.panel.view
        wanted, self._wanted = self._wanted, None
        chosen = wanted or (table.current and table.current.tally.id)
        scrolled = table.verticalScrollBar().value()
        rows = [
            each for each in self._lines if not need or need in each.needs or each.tally.id in kept
        ]
        table.set_rows(rows)
        at = next((at for at, line in enumerate(rows) if line.tally.id == chosen), 0)
        table.selectRow(at)
        if not wanted:
            table.verticalScrollBar().setValue(scrolled)
        self.send.setEnabled(bool(rows))
        shown = rows[at].tally.id if rows else None
        stays = view and not wanted and view.submission.id == shown
        self.panel.load(shown, view.number if view and stays else None)

    def _filter(self, need: Need | None, on: bool = False) -> None:
        self._need = need if need is not self._need else None
        for each, tile in self.tiles.items():
            tile.setChecked(each is self._need)
        self.table.search.clear()
        self._list(set())

    def _selected(self) -> list[Wanted]:
        """Nothing, if the editor would rather see an alarm first."""
        lines = self.table.selected
        if alarmed := [line.tally.name for line in lines if Need.ALARM in line.needs]:
            question = f"The authors may have hidden text in {clipped(', '.join(alarmed), 200)}. Send all the same?"
            if not dialogs.confirm(self, question, "Send"):
                return []
        return [Wanted(line.tally.id) for line in lines]

    def _do_next(self) -> None:
        line = self.table.current
        deeds = {
            Need.ALARM: self.panel.alarm.click,
            Need.MARKING: self.panel.make_again,
            Need.SENDING: self.panel.offer_sending,
        }
        if not line or not line.needs:
            self.panel.reviewer.setFocus()
        elif (need := line.needs[0]) in deeds:
            self.panel.load(line.tally.id, then=deeds[need])
        else:
            self.session.go_to.emit("Detect" if need is Need.TEST else "Cases", line.review)

    def reveal(self, value: object) -> None:
        """Takes a submission's id."""
        assert isinstance(value, int)
        self._filter(None)
        self._wanted = value
        self.refresh()

    def aim_at(self, point: QPoint) -> Target | None:
        under = self.window().childAt(point)
        for table in (self.table, self.panel.handouts):
            if under is table.viewport():
                index = table.indexAt(under.mapFrom(self.window(), point))
                if not index.isValid():
                    return None
                table.setCurrentIndex(index)
                line = self.table.current
                return (
                    Target(line.tally.name) if line and table is self.table else self.panel.target
                )
        return None

    def add(self) -> None:
        self._reception.choose_files()

    def _add_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Add a folder"):
            self._reception.receive([folder])

    def export(self) -> None:
        kinds = "Excel (*.xlsx);;CSV (*.csv)"
        if path := dialogs.save_file(self, "Who gets which copy", "copies.xlsx", kinds):
            self.session.work(
                "Exporting",
                on_campaign(export_copies, path),
                done=lambda _: self.session.told.emit(f"Saved {path}."),
                changes=False,
            )
