"""Makes one PDF of a submission's files. It is kept, so that every reviewer gets the same."""

import re
from dataclasses import dataclass
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import digest, replacing
from tellmark.long_paths import usable_path
from tellmark.model.submissions import Role, SubmissionFile
from tellmark.progress import Progress
from tellmark.sources import Source
from tellmark.steps.mark.originals import kept_folder
from tellmark.steps.mark.roles import can_be_joined, naming
from tellmark.store.campaign import Campaign
from tellmark.text import clean_id
from tellmark.workers import run_each

_NUMBER = re.compile(r"(\d{1,12})([a-z](?![a-z\d]))?")


@dataclass(frozen=True)
class JoinJob:
    files: tuple[SubmissionFile, ...]
    result: Path

    @classmethod
    def of(cls, campaign: Campaign, files: list[SubmissionFile]) -> "JoinJob":
        """`files` start with the main text."""
        parts = sorted(filter(can_be_joined, files), key=_place)
        folder = kept_folder(
            campaign, digest(" ".join(["join", *(p.digest for p in parts)]).encode())
        )
        return cls(tuple(parts), usable_path(folder / f"{Path(parts[0].source.relative).stem}.pdf"))

    @property
    def name(self) -> str:
        return self.files[0].source.file.name

    @property
    def needless(self) -> bool:
        return len(self.files) == 1 and self.name.lower().endswith(".pdf")

    def run(self) -> None:
        from tellmark.documents.one_pdf import join_as_pdf

        parts = []
        for file in self.files:
            if (data := file.source.read_if(file.digest)) is None:
                raise TellmarkError(
                    f"{file.source.name} changed while it was being marked; mark it again."
                )
            parts.append((file.source.file.name, data))
        joined = join_as_pdf(parts)
        with replacing(self.result, private=False) as partial:
            partial.write_bytes(joined)


def join_files(
    jobs: dict[int, JoinJob], progress: Progress
) -> dict[int, SubmissionFile | TellmarkError]:
    """Under the same keys, each joined PDF or why there is none. A lone PDF needs none."""
    jobs = {key: job for key, job in jobs.items() if not job.needless}
    waiting = list({job.result: job for job in jobs.values() if not job.result.is_file()}.values())
    outcomes = run_each(
        JoinJob.run,
        waiting,
        len(waiting),
        name=lambda job: job.name,
        label="Converting",
        progress=progress,
    )
    failures = {job.result: outcome for job, outcome in outcomes}
    return {key: failures.get(job.result) or _as_file(job.result) for key, job in jobs.items()}


def _as_file(path: Path) -> SubmissionFile | TellmarkError:
    try:
        return SubmissionFile(Source(path), digest(Source(path).read()), Role.JOINED)
    except TellmarkError as error:
        return error


def _place(file: SubmissionFile) -> tuple[int, list[tuple[int, str]], str]:
    """Figure 1 comes before Fig2a, and that before Figure 2b and Figure 10."""
    stem = clean_id(file.source.file.stem)
    paper, role, _ = naming(stem)
    own = (stem.removeprefix(paper) if role else stem).casefold()
    numbers = [(int(number), panel) for number, panel in _NUMBER.findall(own)]
    return list(Role).index(file.role), numbers, file.source.file.name.casefold()
