"""Going back to a backup, without forgetting what was spent, drawn or erased since."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.long_paths import plain_path, usable_path
from tellmark.steps.detect.ledger import standing
from tellmark.steps.records.erasure import carry_out_due_erasures
from tellmark.store.backup import Backup, Occasion, former_places, list_backups
from tellmark.store.campaign import Campaign, DamagedCampaign
from tellmark.store.claims import claiming
from tellmark.store.history import newest_event, read_history
from tellmark.store.lost_marks import LostMarks
from tellmark.store.opening import as_it_is, open_campaign
from tellmark.store.replacing import id_if_legible, put_back
from tellmark.store.witness import known_places
from tellmark.text import counted, listed, odds


@dataclass(frozen=True)
class Restored:
    file: Path
    alpha: float
    """The bound that reports state from now on."""
    sentences: list[str]


def newest_sound_backup(path: Path) -> Backup | None:
    """It is also found for a file that was renamed or, on this computer, moved away from them."""
    name = id_if_legible(path)
    others = (*known_places(name), *former_places(path)) if name else ()
    for backup in list_backups({path, *others}, name):
        if backup.occasion is not Occasion.REPLACED:
            with suppress(TellmarkError), as_it_is(backup.file):
                return backup
    return None


def restore(path: Path, backup: Path | None = None) -> Restored:
    """Without `backup`, the newest sound one. The file that it replaces is kept."""
    path = usable_path(path.absolute())
    if backup is None:
        if (newest := newest_sound_backup(path)) is None:
            raise TellmarkError(
                f"No sound backup of {path.name} was found; name one, or use its recovery sheet."
            )
        backup = newest.file
    with claiming(path):
        with as_it_is(backup) as source:
            if path.exists():
                _check_may_replace(path, backup)
            kept = put_back(source, path)
        said = f"{path.name} is again as it was in {backup.name}."
        return take_stock(path, said, kept)


def _check_may_replace(path: Path, backup: Path) -> None:
    if path.samefile(usable_path(backup)):
        raise TellmarkError(f"{backup.name} is the campaign itself; choose one of its backups.")
    name = id_if_legible(path)
    if name not in (None, id_if_legible(backup)):
        raise TellmarkError(
            f"{backup.name} is a backup of another campaign than {path.name}; choose one of its own."
        )
    # As any change does, this waits for work in progress and brings the witnesses up to date.
    with suppress(DamagedCampaign), open_campaign(path) as campaign:
        carry_out_due_erasures(campaign)


def take_stock(path: Path, what_happened: str, replaced: Path | None = None) -> Restored:
    """The first change of an older file takes in what its witnesses know."""
    with open_campaign(path) as campaign:
        last_event = newest_event(campaign)
        carry_out_due_erasures(campaign, replaced)
        said, alpha = [what_happened], standing(campaign).alpha
        said += _lost_history(campaign, last_event, replaced)
        if LostMarks(campaign):
            said.append("It lacks marks that were drawn since, so import those assignments again.")
        said.append(
            "Import again the reviews that it lacks. The chance of any false flag, counting the "
            f"tests made in the lost file, is at most {odds(alpha)}."
        )
    if replaced:
        said.append(f"The file that it replaced is kept as {plain_path(replaced)}.")
    return Restored(plain_path(path), alpha, said)


def _lost_history(campaign: Campaign, last_event: int, replaced: Path | None) -> list[str]:
    """As far as the file that was replaced, or else the witnesses, can tell."""
    if replaced:
        with suppress(TellmarkError), as_it_is(replaced) as before:
            history = read_history(before)
            cases = [
                case for case in sorted(history) if max(e.id for e in history[case]) > last_event
            ]
            gone = (
                f"Later decisions or notes are gone from case {listed(cases)}. To get them back, "
                "merge the file that it replaced."
            )
            return [gone] if cases else []
    if lost := newest_event(campaign) - last_event:
        entries = counted(lost, "later decision or note", "later decisions and notes")
        return [f"It lacks {entries} on cases, so check the cases against your letters."]
    if LostMarks(campaign).are_unknown:
        return [
            "Any later decisions and notes on cases are gone, so check them against your letters."
        ]
    return []
