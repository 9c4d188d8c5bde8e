"""The keys file, and the list of who gets which copy."""

from dataclasses import fields
from operator import attrgetter
from pathlib import Path

from tellmark.reports.paths import check_output_path
from tellmark.reports.sheets import Table, write_csv, write_tables
from tellmark.steps.keys import Key, list_keys
from tellmark.store.campaign import Campaign
from tellmark.store.copies import current_copies


def export_keys(campaign: Campaign, path: Path) -> int:
    """Returns how many marks it wrote."""
    check_output_path(path, (".csv",), [campaign.path])
    header = [column.name for column in fields(Key)]
    rows = list(map(attrgetter(*header), list_keys(campaign)))
    write_csv(path, Table("Keys", header, rows))
    return len(rows)


def export_copies(campaign: Campaign, path: Path) -> None:
    """Who gets which file. It holds no marks, so the person who uploads the copies may have it."""
    check_output_path(path, (".xlsx", ".csv"), [campaign.path])
    rows = [
        (copy.mark.manuscript, copy.mark.reviewer, copy.mark.round, str(copy.file))
        for copy in current_copies(campaign)
    ]
    write_tables(
        path, [Table("Copies", ("manuscript", "reviewer", "round", "file"), rows, (24, 30, 8, 90))]
    )
