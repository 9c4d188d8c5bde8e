"""The report for an editorial board: rates over time, and nobody's name."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.lib.colors import HexColor
from reportlab.platypus import Flowable, KeepTogether

from tellmark.model.cases import CaseState, spelt_date
from tellmark.model.statuses import CASE_STATUSES, Status
from tellmark.progress import Progress, silent
from tellmark.reports import pdf
from tellmark.reports.export import check_report_path, own_files
from tellmark.reports.fonts import REGULAR
from tellmark.reports.sentences import least_share
from tellmark.reports.sheets import Cell, Table, write_tables
from tellmark.steps.cases.board import Board, Period, read_board
from tellmark.steps.cases.dossier import HELD_MEANS
from tellmark.store.campaign import Campaign
from tellmark.text import counted

_HEADER = ("Period", "Reviews", "Tested", "Flagged", "Flagged %", "Held", "Held %", "Confirmed")
_FILLS = {Status.FLAGGED: pdf.INK, Status.HELD: HexColor("#f2c14e")}  # apart in grey too
_CHART_HEIGHT = 170
_METHOD = (
    "Review copies carry a hidden line that asks a language model for a harmless watermark, drawn "
    "at random. A review is flagged when it uses its own watermark as the line asked, and held when "
    f"it carries one in another way. {HELD_MEANS} A person decides each case."
)
_DATES = (
    "A review is dated by the day on which it was first imported, and rates are of tested reviews."
)


def write_board_report(
    campaign: Campaign,
    path: Path,
    first: date | None = None,
    last: date | None = None,
    progress: Progress = silent,
) -> Board:
    check_report_path(path, own_files(campaign, path))
    progress("Adding up", 0, 0)
    board = read_board(campaign, first, last)
    title = ": ".join(filter(None, (board.venue, "Language models in peer review")))
    if path.suffix.lower() == ".pdf":
        pdf.write_pdf(path, title, _pages(board, title), progress)
    else:
        periods = Table("Over time", _HEADER, _rows(board), (12, *[13] * 7))
        summary = Table("Summary", (title, ""), list(_summary(board)), (50, 90), wrapped=True)
        write_tables(path, [periods, summary], progress)
    return board


def _rows(board: Board) -> list[tuple[Cell, ...]]:
    def counts(period: Period, status: Status) -> tuple[Cell, Cell]:
        rate = period.rate(status)
        return period.count(status), None if rate is None else round(rate, 1)

    return [
        (
            *(each.name, each.reviews, each.tested),
            *(cell for status in CASE_STATUSES for cell in counts(each, status)),
            each.decisions[CaseState.CONFIRMED],
        )
        for each in (*board.periods, board.whole)
    ]


def _summary(board: Board) -> Iterator[tuple[str, str]]:
    whole = board.whole
    yield "Period", f"{spelt_date(board.first)} to {spelt_date(board.last)}. {_DATES}"
    yield (
        "Reviews",
        f"{whole.reviews:,}, of {counted(board.manuscripts, 'manuscript')}, "
        f"by {counted(board.reviewers, 'named reviewer')}",
    )
    untested = (s for s in whole.statuses if s not in (*CASE_STATUSES, Status.NOT_FOUND))
    others = ", ".join(f"{whole.count(each):,} {each.label.lower()}" for each in untested)
    yield "Tested", f"{whole.tested:,}" + (f". The others: {others}" if others else "")
    for status in CASE_STATUSES:
        rate = whole.rate(status)
        said = f"{whole.count(status):,}" + (f" ({rate:.1f}%)" if rate else "")
        if status is Status.FLAGGED and board.reviewers_flagged:
            said += f", by {counted(board.reviewers_flagged, 'reviewer')}"
        yield status.label, said
    cases = ", ".join(f"{n:,} {state.label.lower()}" for state, n in whole.decisions.items() if n)
    yield "Cases", cases or "None"
    yield "Written by a model", _share(board)
    yield "How sure a flag is", board.guarantee
    yield "Method", _METHOD


def _share(board: Board) -> str:
    if not board.guaranteed:
        return "No share can be stated, since the method in use bounds each review's error alone."
    flagged, reviews = board.whole.count(Status.FLAGGED), board.whole.reviews
    share = least_share(flagged, reviews, board.dismissed_flags)
    return f"Flagged: {flagged:,} of {counted(reviews, 'review')}. {share}"


def _pages(board: Board, title: str) -> Iterator[Flowable]:
    yield pdf.paragraph(title, pdf.TITLE)
    yield pdf.paragraph("For the board. It names no reviewer, author or manuscript.", pdf.SMALL)
    yield pdf.facts(_summary(board), (1, 3.4))
    yield KeepTogether([pdf.heading("Flagged and held, per 100 tested reviews"), _Chart(board)])
    yield KeepTogether([pdf.heading("The numbers"), pdf.table(_HEADER, _rows(board))])


class _Chart(Flowable):
    """It is made when it is drawn, because `write_pdf` copies what it is given, and no chart can be."""

    def __init__(self, board: Board) -> None:
        super().__init__()
        self._board, self.width, self.height = board, pdf.WIDTH, _CHART_HEIGHT

    def draw(self) -> None:
        _chart(self._board).drawOn(self.canv, 0, 0)


def _chart(board: Board) -> Drawing:
    drawing, chart = Drawing(pdf.WIDTH, _CHART_HEIGHT), VerticalBarChart()
    chart.x, chart.y, chart.width, chart.height = 34, 42, int(pdf.WIDTH) - 40, 105
    rates = [[period.rate(status) or 0 for period in board.periods] for status in _FILLS]
    chart.data = rates
    chart.groupSpacing = max(4, 40 // len(board.periods))
    chart.categoryAxis.style = "stacked"
    chart.categoryAxis.categoryNames = [period.name for period in board.periods]
    chart.valueAxis.valueMin = 0
    chart.valueAxis.valueMax = None if any(map(any, rates)) else 1
    chart.valueAxis.rangeRound = "ceiling"
    chart.valueAxis.labelTextFormat = "%g"
    chart.valueAxis.visibleGrid, chart.valueAxis.gridStrokeColor = True, pdf.RULE
    for labels in (chart.valueAxis.labels, chart.categoryAxis.labels):
        labels.fontName, labels.fontSize = REGULAR, 8
    if len(board.periods) > 9:
        chart.categoryAxis.labels.angle, chart.categoryAxis.labels.boxAnchor = 45, "ne"
    for number, (status, fill) in enumerate(_FILLS.items()):
        chart.bars[number].fillColor, chart.bars[number].strokeColor = fill, None
        left = chart.x + 70 * number
        swatch = Rect(left, 157, 9, 9)
        swatch.fillColor, swatch.strokeColor = fill, None
        drawing.add(swatch)
        drawing.add(String(left + 13, 158, status.label, fontName=REGULAR, fontSize=9))
    drawing.add(chart)
    return drawing
