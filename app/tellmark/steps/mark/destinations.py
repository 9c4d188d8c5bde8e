"""Where each copy goes. A name never holds a reviewer's."""

import os
from itertools import count
from pathlib import Path, PurePosixPath

from tellmark.errors import TellmarkError
from tellmark.files import digest, safe_name
from tellmark.model.marks import Copy, Mark
from tellmark.sources import Source


def _key(path: Path) -> str:
    """Windows and Mac take names that differ only in case for one file."""
    return str(path).casefold()


class Destinations:
    def __init__(self, folder: Path, keep_names: bool, earlier: list[Copy]) -> None:
        self._folder = Path(os.path.abspath(folder))  # noqa: PTH100 - as places.py stores it
        self._keep_names = keep_names
        self._owner = {_key(copy.file): copy.mark.id for copy in earlier}
        self._digests = {(copy.mark.id, copy.digest) for copy in earlier}

    def holds_copy(self, path: Path) -> bool:
        path = Path(os.path.abspath(path))  # noqa: PTH100
        return _key(path) in self._owner and path.is_relative_to(self._folder)

    def claim(self, mark: Mark, file: Source) -> Path:
        for attempt in count(1):
            path = self._path(mark, file, attempt)
            if self._owner.setdefault(_key(path), mark.id) == mark.id:
                break
        return path

    def _path(self, mark: Mark, file: Source, attempt: int) -> Path:
        parts = [
            *([f"round{mark.round}"] if mark.round > 1 else []),
            *([f"copy{mark.number}"] if mark.number else []),
            *([f"set{attempt}"] if attempt > 1 else []),
        ]
        if self._keep_names:
            return self._folder.joinpath(*parts, *PurePosixPath(file.relative).parts)
        return self._folder / ("_".join([safe_name(mark.manuscript), "review", *parts]) + ".pdf")

    def occupant(self, mark: Mark, path: Path) -> str | None:
        """The digest of this mark's earlier copy at `path`. Any other file there is an error."""
        try:
            there = digest(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            there = ""
        if (mark.id, there) not in self._digests:
            raise TellmarkError(
                f"{path.name} already exists in {path.parent} and is not this copy, so it was "
                "left alone; move it, or choose another folder."
            )
        return there
