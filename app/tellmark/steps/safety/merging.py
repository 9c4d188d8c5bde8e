"""Taking in a copy of the campaign that has diverged from it."""

from dataclasses import dataclass
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import write_failure
from tellmark.model.cases import DECISIONS
from tellmark.model.statuses import Status
from tellmark.progress import Progress, silent
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.detect.ledger import standing
from tellmark.steps.detect.results import read_results, tally
from tellmark.steps.people.erasing import erase_as_elsewhere
from tellmark.store.backup import Occasion, automatic_path, list_backups
from tellmark.store.campaign import SUFFIX, Campaign
from tellmark.store.erasure import note_erasures
from tellmark.store.history import read_history
from tellmark.store.marks import read_marks
from tellmark.store.merging.conflicts import note_conflict
from tellmark.store.merging.uniting import United, unite
from tellmark.store.merging.verdicts import keeping_verdicts
from tellmark.store.opening import copy_in_memory
from tellmark.store.people import erased_tokens
from tellmark.store.replacing import id_if_legible, is_backup
from tellmark.store.secret import campaign_id, read_secret
from tellmark.store.traces import clear_traces
from tellmark.text import counted, odds


@dataclass(frozen=True)
class Merged:
    marks: int
    copies: int
    reviews: int
    history: int
    runs: int
    """How many of each came in. Every text of a review counts."""
    erased: int
    conflicts: list[int]
    """The cases that the copies decided differently. They are undecided again."""
    waiting: int
    """Reviews that have met a mark from the other copy, or were never tested."""
    alpha: float
    spent: float

    @property
    def sentences(self) -> list[str]:
        came = [
            counted(number, *noun)
            for number, *noun in (
                (self.marks, "mark"),
                (self.copies, "copy", "copies"),
                (self.reviews, "review"),
                (self.history, "entry of case history", "entries of case history"),
                (self.runs, "test"),
            )
            if number
        ]
        said = [
            f"Took in {', '.join(came)}."
            if came
            else "It held no further marks, reviews or decisions."
        ]
        if self.erased:
            said.append(
                f"Erased {counted(self.erased, 'person', 'people')}, as the other copy had."
            )
        if self.waiting:
            said.append(f"Test again: {counted(self.waiting, 'review')} not yet tested.")
        if self.conflicts:
            cases = ", ".join(map(str, self.conflicts))
            said.append(f"The copies were decided differently, so decide again: case {cases}.")
        said.append(
            f"The chance of any false flag, in both together, is at most {odds(self.alpha)}."
        )
        return said


def merge(campaign: Campaign, other: Path, progress: Progress = silent) -> Merged:
    """All or nothing. `other` is only read."""
    progress(f"Reading {other.name}", 0, 0)
    with copy_in_memory(other) as theirs:
        if read_secret(theirs) != read_secret(campaign):
            raise TellmarkError(
                f"{other.name} is another campaign than {campaign.path.name}, with marks and an "
                "error bound of its own; choose a copy of this one."
            )
        read_marks(theirs)  # refuses a mark that was changed
        progress("Merging", 0, 0)
        with campaign.writing(), theirs.writing():
            note_erasures(theirs, erased_tokens(campaign))
            if erase_as_elsewhere(theirs):
                rejoin(theirs)
            note_erasures(campaign, erased_tokens(theirs))
            erased = erase_as_elsewhere(campaign)
            united = unite(campaign, theirs)
            with keeping_verdicts(campaign):
                rejoin(campaign)
            conflicts = _reopen_conflicts(campaign, united)
    clear_traces(campaign)
    waiting = tally(read_results(campaign)).get(Status.WAITING, 0)
    came, bound = united.added, standing(campaign)
    counts = came["marks"], came["copies"], came["parts"], came["history"], came["runs"]
    return Merged(*counts, erased, conflicts, waiting, bound.alpha, bound.spent)


def _reopen_conflicts(campaign: Campaign, united: United) -> list[int]:
    """Neither person knew of the other's decision, so the later one must not simply win."""
    conflicts = []
    for case, events in read_history(campaign).items():
        decided = [event for event in events if event.stands and event.action in DECISIONS]
        ours, theirs = (
            [event.action for event in decided if event.id in only]
            for only in (united.our_events, united.their_events)
        )
        if ours and theirs and ours[-1] is not theirs[-1]:
            note_conflict(campaign, case, max(event.at for event in events))
            conflicts.append(case)
    return sorted(conflicts)


def conflicted_copies(campaign: Campaign) -> list[Path]:
    """Dropbox, OneDrive and iCloud each keep the loser of a conflict under a longer name.

    Where a file was simply overwritten, its last backup stands for it.
    """
    path, name = campaign.path, campaign_id(campaign)
    backups = list_backups([path], name)
    return [each.file for each in backups if each.occasion is Occasion.OVERWRITTEN] + sorted(
        each
        for each in path.parent.glob(f"*{SUFFIX}")
        if each.name != path.name
        and each.stem.startswith(path.stem)
        and id_if_legible(each) == name
        and not is_backup(each)
    )


def merge_conflicted_copy(campaign: Campaign, other: Path, progress: Progress = silent) -> Merged:
    """Then moves it among the backups, where nobody goes on working in it and erasures reach it."""
    merged = merge(campaign, other, progress)
    try:
        if erased_tokens(campaign):  # it may hold someone whom the campaign has erased
            other.unlink()
        else:
            kept = automatic_path(campaign.path, campaign_id(campaign), Occasion.MERGED)
            kept.parent.mkdir(exist_ok=True)
            other.rename(kept)
    except OSError as error:
        raise write_failure(other, error) from error
    return merged
