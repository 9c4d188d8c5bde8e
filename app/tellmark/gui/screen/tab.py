"""Text that authors have hidden: the files, their findings, and each finding on its page."""

from pathlib import Path

from tellmark.documents.views import Spot
from tellmark.gui import dialogs, theme
from tellmark.gui.audit.enquiries import MANUSCRIPT_FILES
from tellmark.gui.session import Session
from tellmark.gui.tab import Tab
from tellmark.gui.tables import Column, Table
from tellmark.gui.viewer.side_by_side import Shown, SideBySide
from tellmark.gui.viewer.split_pane import Desk
from tellmark.gui.widgets import EmptyState, Label, TextView, button, column, panel, row
from tellmark.gui.worker import job, on_campaign, to_window
from tellmark.long_paths import whole_path
from tellmark.reports.findings import write_findings
from tellmark.sources import Source
from tellmark.steps.audit.own_lines import Labelled
from tellmark.steps.audit.screening import Screened, screen_each, stored_screenings
from tellmark.text import clipped, counted

_TONES: dict[str, theme.Tone] = {
    **{"alarm": "bad", "incomplete": "warn", "failed": "warn", "clean": "good"},
    **{"Alarm": "bad", "Not examined": "warn", "Ours": "info", "Note": "quiet"},
}
_LONGEST_QUOTE = 5_000


class ScreenTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._stored: dict[Source, Screened] = {}
        self._asked: dict[Source, Screened] = {}
        self._wanted: Path | None = None
        self.files: Table[Screened] = Table(
            "Screened files",
            [
                Column("File", lambda each: each.title, 160),
                Column("Result", lambda each: each.summary, 120, lambda each: _TONES[each.status]),
            ],
            ids=True,
        )
        self.findings: Table[Labelled] = Table(
            "Findings",
            [
                Column("Finding", lambda each: each.label, 96, lambda each: _TONES[each.label]),
                Column("Page", lambda each: each.page or None, 44),
                Column("Text", lambda each: each.text[:300], 120),
            ],
        )
        self.viewer = SideBySide(session, "finding", "Outline the finding")
        self.viewer.controls.view.hide()
        self.headline, self.quote = Label(bold=True, scale=1.1), TextView("The hidden text")
        self.tally = Label(bold=True)
        self._lay_out()
        self.files.chosen.connect(self._show_file)
        self.findings.chosen.connect(self._show_finding)
        self.viewer.spot_asked.connect(self._next_finding)

    def _lay_out(self) -> None:
        self.quote.setFixedHeight(self.fontMetrics().lineSpacing() * 4 + 12)
        buttons = row(button("Add files…", self.add), button("Export…", self.export))
        left = column(
            self.tally, self.files, Label("In this file", bold=True), self.findings, buttons
        )
        self.empty = EmptyState(
            "Look for text that authors have hidden",
            "Some manuscripts hide a request for a good review from language models. Drop PDFs, "
            "Word files, folders or zips here to find text that a model reads and a person does not see. "
            "Manuscripts that were screened while you marked them are listed here too.",
            button("Choose files…", self.add, primary=True),
        )
        self._desk = Desk(self.empty, panel(left), self.viewer, self.headline, self.quote)
        self.setLayout(column(self._desk))

    def refresh(self) -> None:
        found: list[Screened] = []
        self.session.read(
            "screenings",
            on_campaign(stored_screenings),
            part=found.extend,
            done=lambda _: self._loaded(found),
        )

    def add(self) -> None:
        if paths := dialogs.open_files(self, "Screen manuscripts", MANUSCRIPT_FILES):
            self.take_files(paths)

    def take_files(self, paths: list[Path]) -> None:
        batch: list[Screened] = []

        def arrived(screened: Screened) -> None:
            batch.append(screened)
            self._asked[screened.file] = screened
            if len(batch) <= 20 or len(batch) % 50 == 0:  # listing takes longer as the list grows
                self._list()

        def finished(_: None) -> None:
            self._list(min(batch, key=lambda each: each.urgency).file if batch else None)

        self.session.work(
            "Screening",
            on_campaign(screen_each, [*map(whole_path, paths)], progress=to_window),
            part=arrived,
            done=finished,
        )

    def reveal(self, value: object) -> None:
        """Selects the manuscript at this path, and screens it first if that has not been done."""
        assert isinstance(value, Path)
        self._wanted = whole_path(value)
        self.refresh()

    def export(self) -> None:
        if not self.files.rows:
            self.session.told.emit("There is nothing to export yet. Screen some files first.")
        elif path := dialogs.save_file(
            self, "Export the findings", "findings.xlsx", "Excel (*.xlsx);;PDF (*.pdf)"
        ):
            self.session.work(
                "Exporting",
                job(write_findings, path, list(self.files.rows), progress=to_window),
                done=lambda _: self.session.told.emit(f"The findings were saved as {path}."),
            )

    def _loaded(self, stored: list[Screened]) -> None:
        self._stored = {each.file: each for each in stored}
        wanted, self._wanted = self._wanted, None
        known = (
            file for file in self._stored | self._asked if wanted and Path(str(file)) == wanted
        )
        file = next(known, None)
        self._list(file)
        if wanted and file is None:  # a zip's member is named below the zip, as if in a folder
            self.take_files([next((up for up in wanted.parents if up.is_file()), wanted)])

    def _list(self, select: Source | None = None) -> None:
        rows = sorted((self._stored | self._asked).values(), key=lambda each: each.urgency)
        before = self.files.current
        if rows != self.files.rows:
            self.files.set_rows(rows)
        alarming = sum(each.status == "alarm" for each in rows)
        self.tally.setText(f"{counted(len(rows), 'file')}, {alarming:,} with an alarm")
        self._desk.set_empty(not rows)
        select = select or (before.file if before else None)
        number = next((n for n, each in enumerate(rows) if each.file == select), 0)
        if rows:
            self.files.blockSignals(rows[number] == before)  # stay on the finding being read
            self.files.selectRow(number)
            self.files.blockSignals(False)

    def _show_file(self, screened: Screened) -> None:
        self.findings.set_rows(list(screened.findings))
        self.viewer.forget()
        if screened.findings:
            self.findings.selectRow(0)
        elif screened.failure:
            self.viewer.clear()
            self._tell(
                "This file was not screened, and may hold anything", "warn", screened.failure
            )
        else:
            self.viewer.open(Shown(screened.kept or screened.file))
            when = "" if screened.file in self._asked else " when the manuscript was marked"
            self._tell(
                "No hidden text was found",
                "good",
                f"Every page was examined{when}. Words inside pictures are not read.",
            )

    def _show_finding(self, finding: Labelled) -> None:
        screened = self.files.current
        assert screened is not None
        spots = (Spot(finding.page or 1, finding.text, finding.box),)
        self.viewer.open(
            Shown(screened.kept or screened.file, spots, enlarged=finding.kind in ("tiny", "font"))
        )
        headline = f"{finding.with_page(finding.label)}: {finding.explanation}"
        self._tell(headline, _TONES[finding.label], finding.text)

    def _next_finding(self) -> None:
        at = self.findings.current_number
        self.findings.selectRow(0 if at is None else (at + 1) % len(self.findings.rows))

    def _tell(self, headline: str, tone: theme.Tone, text: str) -> None:
        self.headline.setText(headline)
        self.headline.set_tone(tone)
        self.quote.show_text(clipped(text, _LONGEST_QUOTE))
