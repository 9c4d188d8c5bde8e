"""Erasing a person from the campaign file and its automatic backups."""

from collections.abc import Sequence
from pathlib import Path

from tellmark.progress import Progress, silent
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.people.data_subject import find_review, find_subject, not_on_record
from tellmark.steps.people.erasing import Erased, erase, erase_as_elsewhere
from tellmark.store.campaign import Campaign
from tellmark.store.traces import clear_traces, note_traces

__all__ = ["Erased", "carry_out_due_erasures", "erase_person"]


def erase_person(campaign: Campaign, names: Sequence[str], progress: Progress = silent) -> Erased:
    """All or nothing. `names` are as for `find_subject` or `find_review`."""
    with campaign.writing():
        subject = find_review(campaign, names) or find_subject(campaign, names)
        erased = erase(campaign, subject, progress)
        rejoin(campaign)
        if subject.on_record or erased.mentions:
            note_traces(campaign)
    if not clear_traces(campaign):
        raise not_on_record(campaign, subject)
    return erased


def carry_out_due_erasures(campaign: Campaign, made_in: Path | None = None) -> None:
    """Those that were made after the backup that this file was restored from.

    `made_in` is the file that the backup replaced, which holds no trace of them.
    """
    with campaign.writing():
        if erase_as_elsewhere(campaign):
            rejoin(campaign)
    clear_traces(campaign, made_in)
