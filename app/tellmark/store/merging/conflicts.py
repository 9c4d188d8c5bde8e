"""The entry of a case's history that a merge adds."""

from tellmark.model.cases import Action
from tellmark.store.campaign import Campaign


def note_conflict(campaign: Campaign, review: int, at: str) -> None:
    """It bears the time of the case's last entry, so that it is the same wherever it is made."""
    row = {"part_id": review, "action": Action.CONFLICT, "note": "", "person": "", "made_at": at}
    campaign._insert("history", row)
