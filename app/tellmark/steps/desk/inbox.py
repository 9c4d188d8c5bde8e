"""Which files of a folder of downloads have arrived whole. Nothing in it is moved or changed."""

import os
import zipfile
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.inputs.tables import SHEET_SUFFIXES
from tellmark.long_paths import usable_path
from tellmark.model.submissions import Role
from tellmark.steps.mark.roles import PICTURES, naming

Stamp = tuple[str, int, int]
"""A file's name, its size, and when it was last written."""

_ZIPS = (".zip", ".docx", ".xlsx", ".ods", ".odt")
_WANTED = (".pdf", ".doc", ".rtf", ".txt", ".eml", ".msg", ".json", ".xml", *_ZIPS, *SHEET_SUFFIXES)
_STILL_COMING = (".part", ".crdownload", ".download", ".partial")
_PDF_TAIL = 4_096


def look(folder: Path) -> set[Stamp]:
    """The files that could be Tellmark's to take, less those that a browser is still fetching."""
    try:
        with os.scandir(usable_path(folder)) as entries:
            found = {entry.name: entry for entry in entries}
    except OSError as error:
        raise TellmarkError(
            f"The inbox folder {folder} cannot be read ({error.strerror}); choose it again."
        ) from error
    stamps = set()
    for name, entry in found.items():
        coming = any(name + ending in found for ending in _STILL_COMING)
        if _is_wanted(name) and not coming:
            try:
                status = entry.stat()
            except OSError:  # it has been renamed since the listing
                continue
            if entry.is_file() and status.st_size:
                stamps.add((name, status.st_size, status.st_mtime_ns))
    return stamps


def _is_wanted(name: str) -> bool:
    """A picture only if it is named as a part of a paper: it would go out with the copy."""
    if name.startswith((".", "~$")):
        return False
    path = Path(name)
    if path.suffix.lower() in PICTURES:
        return naming(path.stem).role in (Role.FIGURE, Role.SUPPLEMENT)
    return name.lower().endswith(_WANTED)


def arrived(folder: Path, before: set[Stamp], done: set[Stamp]) -> tuple[set[Stamp], set[Stamp]]:
    """This look, and its files that are new, have not changed since the look before, and are whole."""
    now = look(folder)
    return now, {
        stamp for stamp in (now & before) - done if _is_whole(usable_path(folder / stamp[0]))
    }


def _is_whole(path: Path) -> bool:
    """A download can stall. PDFs and zips say where they end; other files do not."""
    try:
        with path.open("rb") as file:
            start = file.read(4)
            if start == b"%PDF"[: len(start)]:
                file.seek(max(0, path.stat().st_size - _PDF_TAIL))
                return b"%%EOF" in file.read()
            return start != b"PK\x03\x04"[: len(start)] or zipfile.is_zipfile(file)
    except OSError:  # on Windows, its writer still holds it
        return False
