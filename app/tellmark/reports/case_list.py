"""The cases and their totals as tables, for a spreadsheet or a terminal."""

from pathlib import Path

from tellmark.model.cases import Case
from tellmark.progress import Progress, silent
from tellmark.reports.paths import check_output_path
from tellmark.reports.sheets import Cell, Table, write_tables
from tellmark.steps.cases.decisions import list_cases
from tellmark.steps.cases.totals import Counts, Totals, totals
from tellmark.store.campaign import Campaign

_COUNTS = ("Reviews", "Flagged", "Held", "Confirmed", "Dismissed", "Open")


def _counts(row: Counts) -> tuple[int, ...]:
    return row.reviews, row.flagged, row.held, row.confirmed, row.dismissed, row.unsettled


def case_table(cases: list[Case]) -> Table:
    header: tuple[str, ...] = (
        "Case",
        "Manuscript",
        "Reviewer",
        "Round",
        "Status",
        "Decision",
        "By",
        "On",
    )
    header += ("Reply due", "Reason")
    rows: list[tuple[Cell, ...]] = [
        (
            *(case.result.id, case.result.manuscript, case.reviewer, case.result.round),
            case.result.status.label,
            case.state.label,
            *((case.decision.person, case.decision.at) if case.decision else ("", "")),
            str(case.decision.due_on or "") if case.decision else "",
            case.result.reason,
        )
        for case in cases
    ]
    return Table("Cases", header, rows, (8, 18, 22, 9, 10, 14, 16, 14, 12, 42), wrapped=True)


def reviewer_table(found: Totals) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            row.reviewer or "(not named)",
            "yes" if row.permitted else "no",
            row.unmarked_copies,
            *_counts(row),
        )
        for row in found.reviewers
    ]
    return Table(
        "By reviewer",
        ("Reviewer", "Permitted", "Unmarked copies", *_COUNTS),
        rows,
        (28, 11, 18, *[11] * 6),
    )


def manuscript_table(found: Totals) -> Table:
    header = ("Manuscript", "Round", *_COUNTS, "Usable", "Short by")
    rows: list[tuple[Cell, ...]] = [
        (row.manuscript, row.round, *_counts(row), row.usable, row.short_by)
        for row in found.manuscripts
    ]
    return Table("By manuscript", header, rows, (28, *[11] * 9))


def export_cases(campaign: Campaign, path: Path, progress: Progress = silent) -> None:
    check_output_path(path, (".xlsx", ".csv"), [campaign.path])
    found = totals(campaign)
    tables = [case_table(list_cases(campaign)), reviewer_table(found), manuscript_table(found)]
    write_tables(path, tables, progress)
