"""The office's small files: a receipt, one case's opening, and a letter."""

from pathlib import Path

from tellmark.campaign.office.cases import find_case
from tellmark.campaign.office.receipts import Opening, Receipt, read_opening, write_receipt
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.files import replacing
from tellmark.reports.paths import check_output_path


def save_receipt(campaign: Campaign, path: Path) -> Receipt:
    check_output_path(path, (".txt",), [campaign.path])
    return write_receipt(campaign, path)


def save_opening(campaign: Campaign, review: int, path: Path) -> Opening:
    """Only a case has one: opening any other mark would be a test that was not paid for."""
    check_output_path(path, (".txt",), [campaign.path])
    case = find_case(campaign, review)
    opening = read_opening(campaign, case.result.mark_id)
    if opening is None:
        raise TellmarkError(
            f"No receipt lists the mark of case {case.result.id}, so there is nothing to open; "
            "save a receipt whenever copies go out."
        )
    save_text(path, opening.line)
    return opening


def save_text(path: Path, text: str) -> None:
    check_output_path(path, (".txt",), ())
    with replacing(path) as partial:
        partial.write_text(text, "utf-8", "replace")
