"""Enters a manuscript's files in the campaign, unless its id is another file's."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tellmark.documents.table import document_type
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.model.submissions import Role, SubmissionFile
from tellmark.sources import Source
from tellmark.steps.mark.manuscripts import Manuscript
from tellmark.steps.mark.originals import keep, needed_original
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_round
from tellmark.store.submissions import files_of_round, record_file, round_names, set_title


class Filed(NamedTuple):
    submission: int
    round_id: int
    files: list[SubmissionFile]
    """Those for reviewers, the main text first."""
    suffix: str
    size: int
    """Of the main text."""
    withheld: list[SubmissionFile]
    """Those that must not lie unmarked among the reviewers' files, as they once may have."""
    cleaned: SubmissionFile | None = None
    """The main text without an earlier round's lines, if it had any."""
    notices: tuple[str, ...] = ()

    @property
    def text(self) -> SubmissionFile:
        """The main text as reviewers are to read it."""
        return replace(self.cleaned, role=Role.MAIN) if self.cleaned else self.files[0]


class Filing:
    """For one batch, within one transaction."""

    def __init__(self, campaign: Campaign, catalogue: Catalogue) -> None:
        self._campaign, self._catalogue = campaign, catalogue
        self._sources: dict[int, str] = {}

    def file(self, manuscript: Manuscript) -> Filed:
        if manuscript.problem:
            raise TellmarkError(manuscript.problem)
        campaign, data = self._campaign, manuscript.file.read()
        main = SubmissionFile(manuscript.file, digest(data), Role.MAIN)
        submission, round_id = self._catalogue.ensure(
            manuscript.id, manuscript.round, manuscript.alias
        )
        earlier = files_of_round(campaign, round_id)
        self._check_id(manuscript, main, round_id, earlier)
        keep(campaign, main.source, data, main.digest)
        given = {main.digest: main}
        for each in manuscript.others:
            if other := self._read(each.file, each.role):
                given.setdefault(other.digest, other)
        names = {_name(file) for file in given.values()}
        files = list(given.values())
        for file in earlier:
            if file.role.enclosed and file.digest not in given:
                if _name(file) in names:
                    record_file(campaign, round_id, replace(file, role=Role.REPLACED))
                else:
                    files.append(replace(file, source=needed_original(campaign, file)))
        for file in given.values():
            record_file(campaign, round_id, file)
        if manuscript.title:
            set_title(campaign, submission, manuscript.title)
        self._sources[round_id] = manuscript.source
        files = [file for file in files if file.role is not Role.NOT_FOR_REVIEWERS]
        enclosed = {file.digest for file in files if file.role.enclosed}
        withheld = [file for file in (*earlier, *given.values()) if file.digest not in enclosed]
        suffix = document_type(data, main.source.name).suffix
        return Filed(submission, round_id, files, suffix, len(data), withheld)

    def _read(self, file: Source, role: Role) -> SubmissionFile | None:
        """A file that stays in the office need not be readable, and no copy of it is kept."""
        try:
            data = file.read()
        except TellmarkError:
            if role.enclosed:
                raise
            return None
        its = digest(data)
        if role.enclosed:
            keep(self._campaign, file, data, its)
        return SubmissionFile(file, its, role)

    def _check_id(
        self,
        manuscript: Manuscript,
        main: SubmissionFile,
        round_id: int,
        earlier: list[SubmissionFile],
    ) -> None:
        if round_id in self._sources:
            raise TellmarkError(
                f"{manuscript.source} has the same id, {manuscript.id}, as "
                f"{self._sources[round_id]}; rename one of them."
            )
        texts = {file.digest for file in earlier if file.role is Role.MAIN}
        if manuscript.replaces or not texts or main.digest in texts:
            return
        if copies_of_round(self._campaign, round_id):
            name, number = round_names(self._campaign)[round_id]
            raise TellmarkError(
                f"{main.source.name} is not the file that was marked as manuscript {name}, round "
                f"{number}; mark it as a new round if it is a revision (--round {number + 1}), as a "
                "replacement if it is a correction (--replace), or under another id."
            )


def _name(file: SubmissionFile) -> str:
    return Path(file.source.relative).name.casefold()
