"""The audit step: is this PDF ours, whose copy is it, and does the instruction still read?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tellmark.campaign.audit.answers import Audit, Holder, PdfFile, Verdict
from tellmark.campaign.copies import Copy, confirm_copy, current_copies, read_copies
from tellmark.campaign.store import Campaign, open_campaign
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.progress import Progress, silent
from tellmark.reviews.manuscripts import find_manuscripts
from tellmark.workers import run_each

_ROWS_PER_PART = 1_000


def find_pdfs(paths: list[Path]) -> tuple[list[PdfFile], list[tuple[PdfFile, str]]]:
    """The PDFs among files, folders and zips, and why each other path gave none."""
    files, failures = find_manuscripts(paths)
    return (
        [PdfFile(file.path, file.member) for file in files],
        [(PdfFile(path), why) for path, why in failures],
    )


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


def _audit_file(campaign_file: Path, file: PdfFile) -> Audit:
    from tellmark.campaign.audit.recognising import recognise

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
    copies = sorted(current_copies(campaign), key=lambda c: (c.mark.manuscript_id, c.mark.id))
    for start in range(0, len(copies), _ROWS_PER_PART):
        yield [
            ListedCopy(copy.id, Holder.of(copy.mark), copy.confirmed_by, copy.confirmed_at)
            for copy in copies[start : start + _ROWS_PER_PART]
        ]


def _copy(campaign: Campaign, copy_id: int) -> Copy:
    for copy in read_copies(campaign, "copies.id = ?", copy_id):
        return copy
    raise TellmarkError("That copy is no longer in the campaign; choose another.")


def audit_copy(campaign: Campaign, copy_id: int) -> Audit:
    """Checks the file where this copy was saved. Call it in a worker process."""
    from tellmark.campaign.audit.checking import AS_ISSUED
    from tellmark.campaign.audit.recognising import answer_for_issued

    copy = _copy(campaign, copy_id)
    file = PdfFile(copy.file)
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
        checks=(Verdict(AS_ISSUED, False, "its contents differ"),),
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
