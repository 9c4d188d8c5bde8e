"""What the window asks every minute while a campaign is open."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.steps.records.erasure import carry_out_due_erasures
from tellmark.steps.safety.merging import conflicted_copies
from tellmark.store.backup import back_up_automatically, backup_is_due
from tellmark.store.campaign import Campaign
from tellmark.store.claims import end_claim, read_claim, stake_claim
from tellmark.store.erasure import erasures_due
from tellmark.store.meta import Keepsake, unsaved_keepsakes
from tellmark.store.traces import has_traces


@dataclass(frozen=True)
class Watch:
    colleague: str | None
    """Who is changing the campaign, if it is not this desk."""
    conflicted: list[Path]
    unsaved: list[Keepsake]
    needs_upkeep: bool
    changed_at: float
    has_erasures: bool
    """The upkeep will change more than the backups."""


def watch(campaign: Campaign, person: str, take_over: bool = False) -> Watch:
    """Claims the campaign for `person` if it is free, or renews the claim."""
    if take_over:
        end_claim(campaign.path)
    with suppress(TellmarkError):  # it is a colleague's, or in a folder that can only be read
        stake_claim(campaign.path, person)
    claim = read_claim(campaign.path)
    is_ours = bool(claim and claim.is_ours)
    has_erasures = _has_erasures(campaign)
    return Watch(
        claim.holder if claim and not is_ours else None,
        conflicted_copies(campaign),
        unsaved_keepsakes(campaign),
        is_ours and (has_erasures or backup_is_due(campaign)),
        campaign.path.stat().st_mtime,
        has_erasures,
    )


def _has_erasures(campaign: Campaign) -> bool:
    return bool(erasures_due(campaign)) or has_traces(campaign)


def keep_up(campaign: Campaign) -> None:
    """Finishes an erasure, and makes the backup that an import did not wait for."""
    if _has_erasures(campaign):
        carry_out_due_erasures(campaign)
    if backup_is_due(campaign):
        back_up_automatically(campaign)
