"""The reconciliation as a sheet."""

from pathlib import Path

from tellmark.progress import Progress, silent
from tellmark.reports.paths import check_output_path
from tellmark.reports.sheets import Table, write_tables
from tellmark.steps.detect.reconciliation import Reconciliation, reconcile
from tellmark.store.campaign import Campaign

_HEADER = ("item", "state", "manuscript", "reviewer", "round", "note", "found in")


def export_reconciliation(
    campaign: Campaign,
    path: Path,
    found: Reconciliation | None = None,
    progress: Progress = silent,
) -> None:
    """One table, so that a csv has the copies too."""
    check_output_path(path, (".csv", ".xlsx"), [campaign.path])
    found = found or reconcile(campaign)
    rows = [
        (kind, item.state.label, *item[2:])
        for kind, items in (("row", found.rows), ("copy", found.copies))
        for item in items
    ]
    table = Table("Reconciliation", _HEADER, rows, (8, 20, 20, 28, 8, 60, 30))
    write_tables(path, [table], progress)
