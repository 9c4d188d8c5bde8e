"""An unmarked copy, for a reviewer whose screen reader would speak the hidden line."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tellmark.documents.table import document_type
from tellmark.errors import TellmarkError
from tellmark.files import creating, digest, safe_name
from tellmark.inputs.formats.kinds import Kind, kind_of
from tellmark.inputs.values import AssignmentRow
from tellmark.limits import MAX_WHOLE_BYTES
from tellmark.long_paths import usable_path
from tellmark.model.marks import UnmarkedCopy
from tellmark.sources import Source
from tellmark.steps.assigning import Assigner
from tellmark.steps.audit.auditing import audit
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.mark.originals import OriginalNeeded as OriginalNeeded
from tellmark.steps.mark.originals import with_original
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_round, record_unmarked_copy
from tellmark.store.marks import marks_of_round
from tellmark.store.reviews import parts_of_submissions
from tellmark.store.submissions import round_names
from tellmark.text import clean_id, id_key, now


@dataclass(frozen=True)
class UnmarkedIssue:
    manuscript: str
    round: int
    reviewer: str
    file: Path
    digest: str
    still_tested: bool
    """They also have a mark of their own, or a review that is already joined to a shared one."""

    @property
    def sentence(self) -> str:
        said = f"Send {self.file} to {self.reviewer}. It is unmarked, and that is recorded."
        if self.still_tested:
            said += (
                " They also had a marked copy of this manuscript, so their review is still tested"
                " against that mark."
            )
        return said


def issue_unmarked_copy(
    campaign: Campaign,
    manuscript: str,
    reviewer: str,
    folder: Path,
    *,
    round_: int | None = None,
    original: Path | None = None,
) -> UnmarkedIssue:
    """Without `original`, it copies the file that the marked copies were made from."""
    if not id_key(reviewer):
        raise TellmarkError("Name the reviewer who gets the unmarked copy.")
    given = _given(campaign, original) if original else None
    with campaign.writing():
        assigner = Assigner(campaign)
        submission, round_id = assigner.catalogue.ensure(manuscript, round_)
        name, round_ = round_names(campaign)[round_id]
        data = given or _known(campaign, round_id, name)
        path = _free_path(folder, name, round_, document_type(data, name).suffix)
        person = assigner.assign(AssignmentRow(name, reviewer), submission, round_id)
        assert person is not None
        record_unmarked_copy(campaign, UnmarkedCopy(round_id, person, digest(data), now()), path)
        rejoin(campaign)
        own = (mark for mark in marks_of_round(campaign, round_id) if mark.person_id == person)
        theirs = (p for p in parts_of_submissions(campaign, [submission]) if p.person_id == person)
        tested = any(mark.issued for mark in own) or any(
            part.round_id == round_id and not part.mismatch for part in theirs
        )
        with creating(path, private=False) as partial:
            partial.write_bytes(data)
    return UnmarkedIssue(name, round_, clean_id(reviewer), path, digest(data), tested)


def _given(campaign: Campaign, path: Path) -> bytes:
    source = Source(path)
    if kind_of(source) not in (Kind.PDF, Kind.DOCX):
        raise TellmarkError(f"{path.name} is not a PDF or .docx file; save it as one first.")
    (answer,) = audit(campaign, [path])
    if not answer.readable:
        raise TellmarkError(answer.reason)
    if answer.ours:
        raise TellmarkError(f"{path.name} is a marked copy; choose the authors' own file.")
    return source.read(MAX_WHOLE_BYTES)


def _known(campaign: Campaign, round_id: int, name: str) -> bytes:
    copies = copies_of_round(campaign, round_id)
    if not copies:
        raise OriginalNeeded(f"No copy was made of manuscript {name}; give its original PDF.")
    latest = with_original(campaign, copies[-1])
    if data := latest.source.read_if(latest.source_digest):
        return data
    raise OriginalNeeded(
        f"{latest.source.name} has moved or changed since it was marked; give the original PDF."
    )


def _free_path(folder: Path, manuscript: str, round_: int, suffix: str) -> Path:
    stem = safe_name(manuscript) + "_review" + (f"_round{round_}" if round_ > 1 else "")
    names = (f"{stem}_accessible{number if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for name in names if not usable_path(path := folder / name).exists())
