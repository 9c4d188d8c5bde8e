"""Withdrawing an import. What its tests cost stays spent."""

from tellmark.errors import TellmarkError
from tellmark.model.mends import MendKind
from tellmark.steps.mend.recording import Mended, mending
from tellmark.store import mends, reviews
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import note_sharing_before_erasure
from tellmark.text import counted


def withdraw_import(campaign: Campaign, number: int, staff: str) -> Mended:
    """Cases stay. Nobody may make one vanish unread, and a later text that repeats its watermark
    is held only because the campaign knows that the watermark had been found."""
    with mending(campaign, MendKind.WITHDRAW_IMPORT, staff) as mended:
        found = next((each for each in mends.read_imports(campaign) if each.id == number), None)
        if found is None:
            raise TellmarkError(
                f"{campaign.path.name} has no import {number}; choose one from its list."
            )
        parts = reviews.read_parts(campaign, mends.withdrawable_parts(campaign, number))
        if not parts:
            raise TellmarkError(
                f"All that import {number} holds belongs to cases, which are never withdrawn; "
                "dismiss them, or correct their ids."
            )
        note_sharing_before_erasure(campaign)
        reviews.delete_parts(campaign, [part.id for part in parts])
        reviews.queue_rejoin(campaign, {p.submission_id for p in parts if p.submission_id})
        mends.forget_leftovers(campaign, {part.person_id for part in parts if part.person_id})
        mended.subject, mended.outcome = found.made_at, found.first_found_in
        mended.notices.append(
            f"Removed {counted(len(parts), 'text')}. What was spent on testing stays spent."
        )
        if kept := found.parts - len(parts):
            mended.notices.append(f"Kept {counted(kept, 'text')}, since cases are never withdrawn.")
    return mended
