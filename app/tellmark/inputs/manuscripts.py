"""The manuscripts, and the files that come with them, among files, folders and zip archives."""

from collections.abc import Callable
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.kinds import named_like_word
from tellmark.long_paths import real_path
from tellmark.sources import Source, walk

KEPT_ORIGINALS = "-originals"
"""After a campaign file's name, it names the folder in which the campaign keeps what was marked."""

Failures = list[tuple[Path, str]]


def is_document(source: Source) -> bool:
    return source.file.suffix.lower() == ".pdf" or named_like_word(source)


def find_manuscripts(paths: list[Path]) -> tuple[list[Source], Failures]:
    """The PDF and Word files, and a sentence for each path that gave none."""
    files, failures = find_files(paths, lambda source: source.chosen or is_document(source))
    wanted = [file for file in files if file.chosen or is_document(file)]
    failures += [
        (file.path, f"{file.name} could not be searched; unpack it first.")
        for file in files
        if file.file.suffix.lower() == ".zip" and not file.chosen
    ]
    return wanted, failures


def find_files(
    paths: list[Path], counts: Callable[[Source], bool]
) -> tuple[list[Source], Failures]:
    """Every file once. A path fails if it cannot be listed, or holds no file that `counts`."""
    files: dict[object, Source] = {}
    failures: dict[object, tuple[Path, str]] = {}
    for path in paths:
        fruitful = False
        for source in walk(path):
            if isinstance(source, TellmarkError):
                failures.setdefault(str(source), (path, str(source)))
                fruitful = True
            elif not any(name.endswith(f".tellmark{KEPT_ORIGINALS}") for name in source.folders):
                files.setdefault(source.identity(), source)
                fruitful = fruitful or counts(source)
        if not fruitful:
            cure = "choose the manuscripts or their folder"
            failures[real_path(path)] = (
                path,
                f"{path.name or path} holds no PDF or Word file; {cure}.",
            )
    return list(files.values()), list(failures.values())
