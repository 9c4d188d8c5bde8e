"""The manuscripts among files, folders and zip archives."""

from collections.abc import Iterator
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import safe_name
from tellmark.long_paths import real_path
from tellmark.reviews.kinds import Kind, kind_of, named_like_word
from tellmark.reviews.limits import MAX_WHOLE_BYTES
from tellmark.reviews.names import manuscript_in
from tellmark.reviews.sources import Source, walk
from tellmark.reviews.values import ManuscriptFile
from tellmark.text import clean_id


def find_manuscripts(paths: list[Path]) -> tuple[list[ManuscriptFile], list[tuple[Path, str]]]:
    """The manuscripts, and a sentence for each path that gave none or cannot be marked."""
    files: dict[object, ManuscriptFile] = {}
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
                files.setdefault(source.identity(), _manuscript(source))
    return list(files.values()), list(failures.values())


def read_manuscript(file: ManuscriptFile) -> bytes:
    return Source(file.path, file.member).read(MAX_WHOLE_BYTES)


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


def _manuscript(source: Source) -> ManuscriptFile:
    stem, suffix = source.file.stem, source.file.suffix
    found = manuscript_in(clean_id(stem))
    name = safe_name(stem) + (f".{safe_name(suffix)}" if suffix else "")
    return ManuscriptFile(
        source.path,
        source.member,
        "/".join([*map(safe_name, source.folders), name]),
        stem,
        found.id if found else None,
        found.round if found else None,
    )
