"""Where each copy goes. A name never holds a reviewer's, and never stands for two contents."""

import re
from collections.abc import Iterator
from itertools import count, groupby, takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tellmark.errors import TellmarkError
from tellmark.files import digest, replacing, safe_name
from tellmark.long_paths import usable_path, whole_path
from tellmark.model.marks import Copy, Line, Mark
from tellmark.model.submissions import SubmissionFile
from tellmark.sources import Source
from tellmark.store.campaign import Campaign
from tellmark.store.copies import CopyFiles, copies_of_marks, path_key

ENCLOSURES_FOLDER = re.compile(r"_review(_round\d+)?_files$")


class Recipe(NamedTuple):
    """All that decides what is in a copy."""

    source_digest: str
    lines: tuple[Line, ...]
    pages: str

    @classmethod
    def of(cls, copy: Copy) -> "Recipe":
        return cls(copy.source_digest, copy.lines, copy.pages)


class Destination(NamedTuple):
    path: Path
    made: bool
    """The wanted copy is there already."""
    supersedes: Path | None
    """The mark's last copy, if that was made of another file or with other settings."""
    occupant: str | None
    """The digest of the file that is there. One with no record may be a copy that a restore forgot."""

    @property
    def refusal(self) -> str:
        return (
            f"{self.path.name} already exists in {self.path.parent} and is not this copy, so it was "
            "left alone; move it, or choose another folder."
        )


class Destinations:
    def __init__(self, folder: Path, keep_names: bool, campaign: Campaign) -> None:
        self._folder = whole_path(folder)
        self._keep_names = keep_names
        self._campaign, self._files = campaign, CopyFiles(campaign)
        self._claimed: dict[str, tuple[int, int]] = {}

    def _versions(self, mark: int) -> list[list[Copy]]:
        copies = copies_of_marks(self._campaign, [mark])
        return [list(same) for _, same in groupby(copies, Recipe.of)]

    def _take(self, path: Path, wanted: tuple[int, int]) -> bool:
        """Whether the path is free for, or belongs to, this mark and version."""
        if (key := path_key(path)) not in self._claimed:
            owners = [
                (versions[0][0].id, mark, number)
                for mark in set(self._files.marks_at(path))
                for versions in [self._versions(mark)]
                for number, same in enumerate(versions, 1)
                if any(path_key(copy.file) == key for copy in same)
            ]
            self._claimed[key] = max(owners)[1:] if owners else wanted
        return self._claimed[key] == wanted

    def claim(self, mark: Mark, recipe: Recipe, file: Source, suffix: str) -> Destination:
        """A copy that differs from the mark's last gets a new name: that one may have been sent."""
        versions = self._versions(mark.id)
        last = versions[-1] if versions else []
        same = last if last and Recipe.of(last[0]) == recipe else []
        version = len(versions) + (not same)
        here = (copy.file for copy in reversed(same) if self._holds(copy.file))
        free = (
            path
            for attempt in count(1)
            for path in [self._path(mark, file, suffix, version, attempt)]
            if self._take(path, (mark.id, version))
        )
        path = next(here, None) or next(free)
        occupant = _occupant(path)
        made = any(copy.digest == occupant for copy in same)
        return Destination(path, made, last[-1].file if last and not same else None, occupant)

    def _holds(self, path: Path) -> bool:
        return path.parent == self._folder and not self._keep_names

    def _path(self, mark: Mark, file: Source, suffix: str, version: int, attempt: int) -> Path:
        parts = [
            *([f"round{mark.round}"] if mark.round > 1 else []),
            *([f"copy{mark.number}"] if mark.number else []),
            *([f"v{version}"] if version > 1 else []),
            *([f"set{attempt}"] if attempt > 1 else []),
        ]
        if self._keep_names:
            relative = PurePosixPath(file.relative)
            if relative.suffix.lower() != suffix:
                relative = relative.with_suffix(suffix)
            return self._folder.joinpath(*parts, *relative.parts)
        return self._folder / ("_".join([safe_name(mark.manuscript), "review", *parts]) + suffix)

    def enclose(self, mark: Mark, file: Source) -> Path:
        """Writes an unmarked file that goes out with this mark's round, unless it is there."""
        data = file.read()
        for path in self._enclosure_paths(mark, file):
            if not usable_path(path).exists():
                with replacing(path, private=False) as partial:
                    partial.write_bytes(data)
                break
            if Source(path).read_if(digest(data)):
                break
        return path

    def withhold(self, mark: Mark, file: SubmissionFile) -> None:
        """Removes what `enclose` wrote of a file before it was corrected or given another role."""
        paths = self._enclosure_paths(mark, file.source)
        for path in takewhile(lambda each: usable_path(each).exists(), paths):
            if path_key(path) != path_key(file.source.path) and Source(path).read_if(file.digest):
                try:
                    usable_path(path).unlink()
                except OSError as error:
                    raise TellmarkError(
                        f"{path.name} must not go out, and is still in {path.parent}; delete it."
                    ) from error

    def _enclosure_paths(self, mark: Mark, file: Source) -> Iterator[Path]:
        round_ = f"_round{mark.round}" if mark.round > 1 else ""
        folder = self._folder / f"{safe_name(mark.manuscript)}_review{round_}_files"
        name = PurePosixPath(file.relative)
        for attempt in count(1):
            yield folder / f"{name.stem}{f'_v{attempt}' if attempt > 1 else ''}{name.suffix}"


def _occupant(path: Path) -> str | None:
    """Blank for what cannot be read."""
    try:
        return digest(usable_path(path).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return ""
