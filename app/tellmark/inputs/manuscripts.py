"""The manuscripts among files, folders and zip archives."""

from collections.abc import Iterator
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.kinds import Kind, kind_of, named_like_word
from tellmark.long_paths import real_path
from tellmark.sources import Source, walk


def find_manuscripts(paths: list[Path]) -> tuple[list[Source], list[tuple[Path, str]]]:
    """The manuscripts, and a sentence for each path that gave none or cannot be marked."""
    files: dict[object, Source] = {}
    failures: dict[object, tuple[Path, str]] = {}
    for path in paths:
        candidates = list(_candidates(path))
        if not candidates:
            sentence = f"{path.name or path} holds no PDF; choose the manuscripts or their folder."
            failures[real_path(path)] = path, sentence
        for source in candidates:
            if isinstance(source, TellmarkError):
                failures.setdefault(str(source), (path, str(source)))
            elif _is_word(source):
                sentence = f"{source.name} is a Word manuscript; save it as PDF first."
                failures.setdefault(source.identity(), (source.path, sentence))
            else:
                files.setdefault(source.identity(), source)
    return list(files.values()), list(failures.values())


def _candidates(path: Path) -> Iterator[Source | TellmarkError]:
    for source in walk(path):
        if isinstance(source, TellmarkError):
            yield source
            continue
        suffix = source.file.suffix.lower()
        if source.chosen or suffix == ".pdf" or named_like_word(source):
            yield source
        elif suffix == ".zip":
            yield TellmarkError(f"{source.name} could not be searched; unpack it first.")


def _is_word(source: Source) -> bool:
    if not source.chosen:
        return named_like_word(source)
    try:
        kind = kind_of(source)
    except TellmarkError:
        return named_like_word(source)  # marking it says what is wrong
    return kind in (Kind.DOCX, Kind.OTHER_WORD) or (
        kind is not Kind.PDF and named_like_word(source)
    )
