"""The office's small files: a receipt, the recovery sheet, one case's opening, and a letter."""

from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import replacing
from tellmark.model.cases import ReceiptOpening
from tellmark.reports.paths import check_output_path
from tellmark.steps.cases.dossier import read_dossier
from tellmark.steps.records.receipts import Receipt, signed_opening, write_receipt
from tellmark.steps.safety.recovery import write_sheet
from tellmark.store.campaign import Campaign


def save_receipt(campaign: Campaign, path: Path) -> Receipt:
    check_output_path(path, (".txt",), [campaign.path])
    return write_receipt(campaign, path)


def save_recovery_sheet(campaign: Campaign, path: Path) -> str:
    check_output_path(path, (".txt",), [campaign.path])
    return write_sheet(campaign, path)


def save_opening(campaign: Campaign, review: int, path: Path) -> ReceiptOpening:
    """Only a case has one: opening any other mark would be a test that was not paid for."""
    check_output_path(path, (".txt",), [campaign.path])
    dossier = read_dossier(campaign, review)
    case, opening = dossier.case, dossier.opening
    if opening is None:
        raise TellmarkError(
            f"No receipt lists the mark of case {case.result.id}, so there is nothing to open; "
            "save a receipt whenever you import marks."
        )
    save_text(path, opening.line if opening.number else signed_opening(campaign, opening.line))
    return opening


def save_text(path: Path, text: str) -> None:
    check_output_path(path, (".txt",), ())
    with replacing(path) as partial:
        partial.write_text(text, "utf-8", "replace")
