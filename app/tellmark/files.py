"""Reading and writing files without losing anything."""

import errno
import hashlib
import os
import platform
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from tellmark.errors import TellmarkError
from tellmark.long_paths import plain_path, usable_path

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\u202a-\u202e\u2066-\u2069]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)
_MAX_NAME_BYTES = 180  # leaves room for suffixes under the usual limit of 255
_PARTIAL = ".tellmark-part"
_ABANDONED_SECONDS = 600


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def safe_name(text: str) -> str:
    """Users' text as one file name that is legal on every system and stays in its folder."""
    name = _UNSAFE_IN_NAMES.sub("_", text).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    name = name.strip(" .") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, unless it is missing, unreadable, empty or over `limit` bytes."""
    usable = usable_path(path)
    try:
        if usable.stat().st_size > limit:
            raise TellmarkError(
                f"{path.name} is over the limit of {limit // 10**6:,} MB; make it smaller."
            )
        data = usable.read_bytes()
    except FileNotFoundError as error:
        raise TellmarkError(f"{path} does not exist; check its name.") from error
    except OSError as error:
        raise TellmarkError(
            f"{path.name} cannot be read ({error.strerror}); close it in other programs "
            "and check that it is a file you may open."
        ) from error
    if not data:
        raise TellmarkError(f"{path.name} is empty; download or save it again.")
    return data


def write_failure(path: Path, error: OSError) -> TellmarkError:
    if error.errno in (errno.ENOSPC, errno.EFBIG):
        return TellmarkError(
            f"{path.name} was not saved because the disk is full; free some space."
        )
    if isinstance(error, PermissionError):
        return TellmarkError(
            f"{path.name} cannot be written; close it in other programs, such as Excel, "
            "or choose another place."
        )
    return TellmarkError(
        f"{plain_path(path)} cannot be written ({error.strerror}); choose another place."
    )


def share_like(model: Path, path: Path) -> None:
    """Colleagues who were let into one file are let into the other, where the drive allows it."""
    with suppress(OSError):
        path.chmod(model.stat().st_mode & 0o666 | 0o600)


def partial_path(path: Path) -> Path:
    """Where `path` is built. The name is fixed, so a second try clears what a kill left."""
    return usable_path(path.with_name(f".{path.name}{_PARTIAL}"))


def partials_in(folder: Path) -> Iterator[Path]:
    return folder.glob(f".*{_PARTIAL}")


@cache  # a folder of copies is listed once, and not for each copy
def sweep(folder: Path) -> None:
    """Removes what killed jobs were writing here."""
    with suppress(OSError):
        for partial in partials_in(folder):
            if time.time() - partial.stat().st_mtime > _ABANDONED_SECONDS:
                partial.unlink()


@contextmanager
def _building(path: Path, partial: Path, private: bool) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        sweep(path.parent)
        partial.unlink(missing_ok=True)
        partial.touch(0o600 if private else 0o666)
        yield
    except OSError as error:
        raise write_failure(path, error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def replacing(path: Path, *, private: bool = True, durable: bool = True) -> Iterator[Path]:
    """Yields an empty file to write, which becomes `path` only once it is whole and, if
    `durable`, on disk."""
    path = usable_path(path)
    with _building(path, partial := partial_path(path), private):
        yield partial
        if durable:
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
        partial.replace(path)


@contextmanager
def creating(path: Path, *, private: bool = True) -> Iterator[Path]:
    """As `replacing`, for a file that must not exist yet. Of two at once, only one wins."""
    path = usable_path(path)
    taken = TellmarkError(f"{path.name} already exists; choose another name.")
    computer = digest(platform.node().encode(errors="replace"))[:8]
    partial = partial_path(path.with_name(f"{computer}-{uuid4().hex}"))
    with _building(path, partial, private):
        if path.exists():
            raise taken
        for other in path.parent.glob(f".{computer}-*{_PARTIAL}"):
            _remove_unless_held(other)
        with partial.open("r+b") as held:
            with suppress(OSError):  # some network drives have no locks
                _hold(held)
            yield partial
            os.fsync(held.fileno())
        try:
            path.touch(0o600, exist_ok=False)
        except FileExistsError:
            raise taken from None
        partial.replace(path)


def _hold(file: BinaryIO) -> None:
    """Until it is closed or the process dies. Windows lets nobody delete an open file anyway."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_unless_held(partial: Path) -> None:
    """An empty one may be so new that it is not held yet."""
    with suppress(OSError):
        with partial.open("r+b") as file:
            _hold(file)
        if partial.stat().st_size:
            partial.unlink()
