"""Writes the tab's files, and says what it wrote. The window's own process loads no writer."""

from pathlib import Path

from tellmark.campaign.store import Campaign
from tellmark.progress import Progress


def evidence(campaign: Campaign, review: int, path: Path, progress: Progress) -> str:
    from tellmark.reports.case import write_case_pdf

    write_case_pdf(campaign, review, path, progress)
    return f"Saved {path}. Read it before you pass it on: it shows your notes."


def opening(campaign: Campaign, review: int, path: Path) -> str:
    from tellmark.reports.records import save_opening

    entry = save_opening(campaign, review, path).number
    return f"Saved {path}. Its SHA-256 hash is entry {entry} of the receipt."


def lists(campaign: Campaign, path: Path, progress: Progress) -> str:
    from tellmark.reports.case_list import export_cases

    export_cases(campaign, path, progress)
    return f"Saved {path}."
