"""Reading and writing files without losing anything."""

import errno
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tellmark.errors import TellmarkError

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\u202a-\u202e\u2066-\u2069]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)
_MAX_NAME_BYTES = 180  # leaves room for suffixes under the usual limit of 255


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def safe_name(text: str) -> str:
    """Users' text as one file name that is legal on every system and stays in its folder."""
    name = _UNSAFE_IN_NAMES.sub("_", text).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    name = name.strip(" .") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, unless it is missing, unreadable, empty or over `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise TellmarkError(
                f"{path.name} is over the limit of {limit // 10**6:,} MB; make it smaller."
            )
        data = path.read_bytes()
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
    return TellmarkError(f"{path} cannot be written ({error.strerror}); choose another place.")


def partial_path(path: Path) -> Path:
    """Where `path` is built. The name is fixed, so a second try clears what a kill left."""
    return path.with_name(f".{path.name}.part")


@contextmanager
def replacing(path: Path, *, private: bool = True) -> Iterator[Path]:
    """Yields an empty file to write, which becomes `path` only once it is whole and on disk."""
    partial = partial_path(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        partial.touch(0o600 if private else 0o666)
        yield partial
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    except OSError as error:
        raise write_failure(path, error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def creating(path: Path, *, private: bool = True) -> Iterator[Path]:
    """As `replacing`, for a file that must not exist yet."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600, exist_ok=False)  # claims the name, so two at once cannot both win
    except OSError as error:
        if isinstance(error, FileExistsError) and path.exists():
            raise TellmarkError(f"{path.name} already exists; choose another name.") from error
        raise write_failure(path, error) from error
    try:
        with replacing(path, private=private) as partial:
            yield partial
    except BaseException:
        path.unlink(missing_ok=True)
        raise
