"""The files behind what a user chose: files, folders and zip archives."""

import io
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, cast

from tellmark.errors import TellmarkError
from tellmark.files import digest, safe_name
from tellmark.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES, MAX_WHOLE_BYTES, check_size
from tellmark.long_paths import plain_path, real_path, usable_path

_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini", re.I | re.S)
_RAW_BYTES = re.compile("[\udc80-\udcff]+")
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the lengths of a member's name and extras
_ENCRYPTED = 1


@dataclass(frozen=True)
class Source:
    """One file, on disk or inside a zip archive."""

    path: Path
    member: str | None = None
    folders: tuple[str, ...] = field(default=(), compare=False)
    """The folders between what the user chose and this file."""
    chosen: bool = field(default=True, compare=False)
    """The user named this very file."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", usable_path(self.path))

    def __str__(self) -> str:
        path = plain_path(self.path)
        return readable(f"{path}/{self.member}" if self.member else str(path))

    @property
    def file(self) -> PurePosixPath:
        return PurePosixPath(_parts(self.member)[-1] if self.member else readable(self.path.name))

    @property
    def surroundings(self) -> tuple[str, ...]:
        """The folders above `folders`, down to the folder or archive that the user chose."""
        path = plain_path(self.path).absolute()
        inside = len(_parts(self.member)) if self.member else 0
        if len(self.folders) < inside:
            return tuple(map(readable, path.with_suffix("").parts))
        return tuple(map(readable, path.parents[len(self.folders) - inside].parts))

    @property
    def name(self) -> str:
        """How messages call it."""
        name = "/".join((*self.folders, self.file.name))
        return f"{name} in {readable(self.path.name)}" if self.member else name

    @property
    def relative(self) -> str:
        """Its folders and name below what the user chose, with forward slashes; safe to write to."""
        stem, suffix = self.file.stem, self.file.suffix
        name = safe_name(stem) + (f".{safe_name(suffix)}" if suffix else "")
        return "/".join([*map(safe_name, self.folders), name])

    def identity(self) -> tuple[Path, str | None]:
        """The same however the file was reached."""
        return real_path(self.path), self.member

    @contextmanager
    def open(self, limit: int) -> Iterator[IO[bytes]]:
        """Its bytes. Whatever goes wrong in reading them becomes a sentence for the user."""
        with explained(self), self.path.open("rb") as file:
            if self.member is None:
                self._check(os.fstat(file.fileno()).st_size, limit)
                yield file
                return
            info = _directory(self.path)[self.member]
            self._check(info.file_size, limit)
            if info.flag_bits & _ENCRYPTED:
                raise TellmarkError(f"{self.name} needs a password; unpack the archive first.")
            # Not ZipFile.open: it would parse the whole directory again for every member.
            file.seek(info.header_offset)
            file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
            yield cast(IO[bytes], zipfile.ZipExtFile(file, "r", info))

    def read(self, limit: int = MAX_WHOLE_BYTES) -> bytes:
        with self.open(limit) as stream:
            return stream.read()

    def read_if(self, wanted_digest: str) -> bytes | None:
        """None when it is gone, or is no longer the file with this digest."""
        try:
            data = self.read()
        except TellmarkError:
            return None
        return data if digest(data) == wanted_digest else None

    def _check(self, size: int, limit: int) -> None:
        check_size(self.name, size, limit)
        if not size:
            raise TellmarkError(f"{self.name} is empty; download or save it again.")


def readable(name: str) -> str:
    """A name that is not UTF-8 comes with lone surrogates, which can be neither shown nor stored."""
    return _RAW_BYTES.sub(lambda raw: os.fsencode(raw[0]).decode("cp1252", "replace"), name)


def walk(path: Path) -> Iterator[Source | TellmarkError]:
    """Every file at or below `path` in sorted order, or why a part of it cannot be listed."""
    return _walk(Source(path))


def _walk(source: Source) -> Iterator[Source | TellmarkError]:
    path = source.path
    try:
        with explained(source):
            if path.is_dir():
                inside = () if source.chosen else (*source.folders, readable(path.name))
                for child in sorted(path.iterdir(), key=lambda child: _order(child.name)):
                    loops = usable_path(child).is_symlink() and real_path(child) in _and_parents(
                        path
                    )
                    if not loops and not _CLUTTER.fullmatch(child.name):
                        yield from _walk(Source(child, None, inside, chosen=False))
            elif path.is_file() or not path.exists():
                yield from _members(source) if _is_archive(path) else [source]
            elif source.chosen:
                raise TellmarkError(f"{source} is not a file or a folder; choose a saved file.")
    except TellmarkError as error:
        yield error


def _members(archive: Source) -> Iterator[Source]:
    directory, name = _directory(archive.path), archive.name
    if len(directory) > MAX_ARCHIVE_FILES:
        raise TellmarkError(f"{name} is over the limit of {MAX_ARCHIVE_FILES:,} files; split it.")
    unpacked = sum(info.file_size for info in directory.values())
    check_size(name, unpacked, MAX_ARCHIVE_BYTES, " when unpacked")
    above = () if archive.chosen else (*archive.folders, readable(archive.path.stem))
    for member in sorted(directory, key=lambda member: [*map(_order, _parts(member))]):
        parts = _parts(member)
        if parts and member[-1] not in "/\\" and not any(map(_CLUTTER.fullmatch, parts)):
            yield Source(archive.path, member, (*above, *parts[:-1]), chosen=False)


def _is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        if file.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
            return False
    return _OFFICE_PARTS.isdisjoint(_directory(path))


def _directory(path: Path) -> dict[str, zipfile.ZipInfo]:
    status = path.stat()
    return _read_directory(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(2)
def _read_directory(path: Path, *version: int) -> dict[str, zipfile.ZipInfo]:
    with zipfile.ZipFile(path) as archive:
        return {info.filename: info for info in archive.infolist()}


def _parts(member: str) -> list[str]:
    with suppress(UnicodeError):  # a Mac writes UTF-8 without saying so
        member = member.encode("cp437").decode()
    return [part for part in re.split(r"[/\\]", member) if part not in ("", ".", "..")]


def _order(name: str) -> tuple[str, str]:
    """The same on every operating system."""
    return name.casefold(), name


def _and_parents(path: Path) -> set[Path]:
    return {real_path(folder) for folder in (path, *path.absolute().parents)}


@contextmanager
def explained(source: Source) -> Iterator[None]:
    """Turns the errors of reading `source` into sentences for the user."""
    try:
        yield
    except FileNotFoundError as error:
        raise TellmarkError(
            f"{readable(str(plain_path(source.path)))} does not exist; check its name."
        ) from error
    except OSError as error:
        raise TellmarkError(
            f"{source.name} cannot be read ({error.strerror or error}); close it in other "
            "programs and check that it is a file you may open."
        ) from error
    except NotImplementedError as error:
        raise TellmarkError(
            f"{source.name} is packed in an unusual way; unpack the archive first."
        ) from error
    # SyntaxError is what ElementTree raises; KeyError is a part missing from an archive.
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, SyntaxError, KeyError) as error:
        raise damaged(source) from error


def damaged(source: Source) -> TellmarkError:
    return TellmarkError(f"{source.name} is damaged or incomplete; download or save it again.")
