"""What the Cases tab runs in a worker. The window's own process loads no writer."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from tellmark.batches import in_batches
from tellmark.model.cases import Case
from tellmark.progress import Progress
from tellmark.steps.cases.decisions import list_cases
from tellmark.steps.cases.totals import ManuscriptTotal, ReviewerTotal, totals
from tellmark.store.campaign import Campaign


def cases_in_parts(campaign: Campaign) -> Iterator[list[Case]]:
    return in_batches(list_cases(campaign))


def totals_in_parts(
    campaign: Campaign, by: str
) -> Iterator[tuple[str, int] | list[ReviewerTotal] | list[ManuscriptTotal]]:
    """First the summary and the required number of reviews, then the rows."""
    found = totals(campaign)
    yield "\n".join(found.sentences), found.required
    yield from in_batches(found.reviewers) if by == "reviewer" else in_batches(found.manuscripts)


def write_evidence(campaign: Campaign, review: int, path: Path, progress: Progress) -> str:
    from tellmark.reports.case import write_case_pdf

    write_case_pdf(campaign, review, path, progress)
    return f"Saved {path}. Read it before you pass it on: it shows your notes."


def write_opening(campaign: Campaign, review: int, path: Path) -> str:
    from tellmark.reports.records import save_opening

    if not (entry := save_opening(campaign, review, path).number):
        return f"Saved {path}. Anyone can check it against the campaign's receipt."
    return f"Saved {path}. Its SHA-256 hash is entry {entry} of the receipt."


def write_board(campaign: Campaign, path: Path, first: date, last: date, progress: Progress) -> str:
    from tellmark.reports.board import write_board_report

    write_board_report(campaign, path, first, last, progress)
    return f"Saved {path}."


def write_lists(campaign: Campaign, path: Path, progress: Progress) -> str:
    from tellmark.reports.case_list import export_cases

    export_cases(campaign, path, progress)
    return f"Saved {path}."
