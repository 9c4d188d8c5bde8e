"""The campaign's own copies of what was marked, so that nobody has to find a file again."""

from dataclasses import replace

from tellmark.errors import TellmarkError
from tellmark.files import write_failure
from tellmark.model.findings import Finding
from tellmark.model.marks import Copy
from tellmark.model.submissions import Enclosure, Role, SubmissionFile
from tellmark.sources import Source
from tellmark.steps.kept_originals import kept_folder as kept_folder
from tellmark.steps.kept_originals import kept_original as kept_original
from tellmark.steps.kept_originals import places_of_original
from tellmark.steps.mark.manuscripts import Manuscript
from tellmark.steps.mark.roles import can_be_joined
from tellmark.store.campaign import Campaign
from tellmark.store.submissions import files_of_round, read_findings, round_names


class OriginalNeeded(TellmarkError):
    """The campaign cannot find a file as the authors sent it."""


def keep(campaign: Campaign, file: Source, data: bytes, digest: str) -> None:
    """Does not wait for the disk: a kept file is checked by its digest whenever it is read."""
    path = kept_original(campaign, file, digest).path
    try:
        if not path.is_file() or path.stat().st_size != len(data):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    except OSError as error:
        raise write_failure(path, error) from error


def find_original(campaign: Campaign, file: Source, digest: str) -> Source | None:
    """Where the file with this digest can be read now."""
    places = places_of_original(campaign, file, digest)
    return next((place for place in places if place.read_if(digest)), None)


def with_original(campaign: Campaign, copy: Copy) -> Copy:
    found = find_original(campaign, copy.source, copy.source_digest)
    return replace(copy, source=found) if found else copy


def needed_original(campaign: Campaign, file: SubmissionFile) -> Source:
    if found := find_original(campaign, file.source, file.digest):
        return found
    raise OriginalNeeded(
        f"{file.source.name} has moved or changed since it was marked; give the original again."
    )


def enclosures_of(campaign: Campaign, round_id: int) -> list[Source]:
    """The unmarked files that reviewers get beside their copy. None is inside an archive."""
    found = []
    for file in loose_files(files_of_round(campaign, round_id)):
        kept = kept_original(campaign, file.source, file.digest)
        if not kept.path.is_file():
            keep(campaign, file.source, needed_original(campaign, file).read(), file.digest)
        found.append(kept)
    return found


def screened_files(campaign: Campaign, copy: Copy) -> list[tuple[SubmissionFile, list[Finding]]]:
    """What marking found in the copy's original, and in the files that go out with it."""
    round_id = copy.mark.round_id
    text = SubmissionFile(copy.source, copy.source_digest, Role.MAIN)
    return [
        (file, findings)
        for file in (text, *(f for f in files_of_round(campaign, round_id) if f.role.enclosed))
        if (findings := read_findings(campaign, round_id, file.digest)) is not None
    ]


def loose_files(files: list[SubmissionFile]) -> list[SubmissionFile]:
    joined = any(file.role is Role.JOINED for file in files)
    return [file for file in files if file.role.enclosed and not (joined and can_be_joined(file))]


def manuscript_again(
    campaign: Campaign, round_id: int, reviewers: tuple[str, ...] = ()
) -> Manuscript:
    """A round as it was last marked, for more reviewers."""
    name, number = round_names(campaign)[round_id]
    files = files_of_round(campaign, round_id)
    texts = [file for file in files if file.role is Role.MAIN]
    if not texts:
        raise OriginalNeeded(f"No copy was made of manuscript {name}; give its original.")
    others = tuple(
        Enclosure(needed_original(campaign, file), file.role)
        for file in files
        if file.role.enclosed
    )
    joined = any(file.role is Role.JOINED for file in files)
    manuscript = Manuscript(
        needed_original(campaign, texts[-1]), name, number, others=others, joined=joined
    )
    return manuscript.with_reviewers(reviewers)
