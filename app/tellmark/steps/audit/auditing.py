"""The audit step: is this file ours, whose copy is it, and does the instruction still read?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tellmark.batches import in_batches
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.inputs.manuscripts import find_manuscripts
from tellmark.model.marks import Copy
from tellmark.progress import Progress, silent
from tellmark.sources import Source
from tellmark.steps.audit.answers import Audit, AuditCheck, Holder
from tellmark.store.campaign import Campaign
from tellmark.store.copies import confirm_copy, current_copies, read_copy
from tellmark.store.opening import open_campaign
from tellmark.workers import run_each


def find_pdfs(paths: list[Path]) -> tuple[list[Source], list[tuple[Source, str]]]:
    """The PDF and Word files among files, folders and zips, and why each other path gave none."""
    files, failures = find_manuscripts(paths)
    return files, [(Source(path), why) for path, why in failures]


def audit(campaign: Campaign, paths: list[Path], progress: Progress = silent) -> list[Audit]:
    """An answer for each PDF, in order. One that cannot be read stops nothing."""
    files, failures = find_pdfs(paths)
    answers = {
        file: Audit(file, "unreadable", str(found)) if isinstance(found, TellmarkError) else found
        for file, found in run_each(
            partial(_audit_file, campaign.path),
            files,
            len(files),
            name=lambda file: file.name,
            label="Auditing",
            progress=progress,
        )
    }
    return [*map(answers.__getitem__, files), *(Audit(f, "unreadable", why) for f, why in failures)]


def _audit_file(campaign_file: Path, file: Source) -> Audit:
    from tellmark.steps.audit.recognising import recognise

    with open_campaign(campaign_file, check=False) as campaign:
        return recognise(campaign, file)


@dataclass(frozen=True, slots=True)
class ListedCopy:
    id: int
    holder: Holder
    confirmed_by: str | None
    confirmed_at: str | None


def list_copies(campaign: Campaign) -> Iterator[list[ListedCopy]]:
    """Each mark's current copy, in parts."""
    copies = sorted(current_copies(campaign), key=lambda c: (c.mark.round_id, c.mark.id))
    return in_batches(
        ListedCopy(copy.id, Holder.of(copy.mark), copy.confirmed_by, copy.confirmed_at)
        for copy in copies
    )


def _copy(campaign: Campaign, copy_id: int) -> Copy:
    if copy := read_copy(campaign, copy_id):
        return copy
    raise TellmarkError("That copy is no longer in the campaign; choose another.")


def audit_copy(campaign: Campaign, copy_id: int) -> Audit:
    """Checks the file where this copy was saved. Call it in a worker process."""
    from tellmark.steps.audit.checking import AS_ISSUED
    from tellmark.steps.audit.recognising import answer_for_issued

    copy = _copy(campaign, copy_id)
    file = Source(copy.file)
    try:
        data = file.read()
    except TellmarkError as error:
        cure = "Put the copy back, or mark the manuscript again; it keeps its mark."
        return Audit(file, "unreadable", f"{error} {cure}")
    if digest(data) == copy.digest:
        return answer_for_issued(campaign, file, data, [copy])
    return Audit(
        file,
        "other",
        f"{file.name} has been changed or replaced since it was made. Move it away and mark the "
        "manuscript again, or drop it on this tab to learn what it is.",
        checks=(AuditCheck(AS_ISSUED, False, "its contents differ"),),
    )


def audit_copies(campaign: Campaign, progress: Progress = silent) -> dict[int, bool]:
    """Whether each current copy passes, by its id."""
    ids = [copy.id for copy in current_copies(campaign)]
    outcomes = run_each(
        partial(_passes, campaign.path),
        ids,
        len(ids),
        name=lambda _: "A copy",
        label="Checking copies",
        progress=progress,
    )
    return {copy_id: passed is True for copy_id, passed in outcomes}


def _passes(campaign_file: Path, copy_id: int) -> bool:
    with open_campaign(campaign_file, check=False) as campaign:
        return audit_copy(campaign, copy_id).passed


def confirm_checked(campaign: Campaign, copy_id: int, person: str) -> None:
    """Confirms a copy only if it passes now: it may have changed since it was shown."""
    if not person.strip():
        raise TellmarkError("A confirmation is recorded under a name; type yours first.")
    answer = audit_copy(campaign, copy_id)
    if not answer.passed:
        raise TellmarkError(f"The copy was not confirmed. {answer.reason}")
    confirm_copy(campaign, copy_id, person.strip())
