"""The campaign's report, in the format that its file name asks for."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from tellmark.progress import Progress, silent
from tellmark.reports.contents import Contents
from tellmark.reports.paths import check_output_path
from tellmark.reports.sheets import write_tables
from tellmark.reports.tables import csv_table, workbook_tables
from tellmark.store.campaign import Campaign
from tellmark.store.copies import recorded_files

SUFFIXES = (".xlsx", ".csv", ".pdf")


def check_report_path(path: Path, protected: Iterable[Path]) -> None:
    check_output_path(path, SUFFIXES, protected)


def write_report(campaign: Campaign, path: Path, progress: Progress = silent) -> None:
    """A report on the whole campaign. If it fails, an earlier file at `path` stays whole."""
    check_report_path(path, own_files(campaign, path))
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        from tellmark.reports.pages import report_pages  # ReportLab is slow to import
        from tellmark.reports.pdf import write_pdf

        with campaign.snapshot():
            contents = Contents(campaign, progress)
            pages = report_pages(contents)
        write_pdf(path, f"Confidential · Tellmark report: {contents.name}", pages, progress)
    else:
        with campaign.snapshot():
            contents = Contents(campaign, progress)
            tables = workbook_tables(contents) if suffix == ".xlsx" else [csv_table(contents)]
        write_tables(path, tables, progress)


def own_files(campaign: Campaign, path: Path) -> Iterator[Path]:
    """The campaign, and the manuscripts and review copies that a PDF at `path` could replace."""
    yield campaign.path
    if path.suffix.lower() == ".pdf":
        yield from recorded_files(campaign)
