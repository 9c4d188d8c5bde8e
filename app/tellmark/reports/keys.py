"""The keys file."""

from dataclasses import fields
from operator import attrgetter
from pathlib import Path

from tellmark.campaign.keys import Key, list_keys
from tellmark.campaign.store import Campaign
from tellmark.reports.paths import check_output_path
from tellmark.reports.sheets import Table, write_csv


def export_keys(campaign: Campaign, path: Path) -> int:
    """Returns how many marks it wrote."""
    check_output_path(path, (".csv",), [campaign.path])
    header = [column.name for column in fields(Key)]
    rows = list(map(attrgetter(*header), list_keys(campaign)))
    write_csv(path, Table("Keys", header, rows))
    return len(rows)
