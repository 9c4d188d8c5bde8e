"""The campaign's report, in the format that its file name asks for."""

from collections.abc import Iterable
from pathlib import Path

from tellmark.campaign.results import read_results
from tellmark.campaign.store import Campaign
from tellmark.progress import Progress, silent
from tellmark.reports.paths import check_output_path
from tellmark.reports.sheets import Table, write_csv


def check_report_path(path: Path, protected: Iterable[Path]) -> None:
    check_output_path(path, (".csv",), protected)


def write_report(campaign: Campaign, path: Path, progress: Progress = silent) -> None:
    check_report_path(path, [campaign.path])
    header = ("manuscript", "reviewer", "round", "status", "reason")
    write_csv(
        path, Table("All reviews", header, (result[1:6] for result in read_results(campaign)))
    )
