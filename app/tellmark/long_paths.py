"""Paths of over 260 characters, which Windows refuses by default."""

import os
import sys
from pathlib import Path

_PEB_FLAGS_OFFSET = 3
_IS_LONG_PATH_AWARE = 0x80


def allow_long_paths() -> None:
    """Lifts the limit for this process, in Python, SQLite and Qt alike.

    A manifest sets the same flag, but only where an administrator has turned on LongPathsEnabled.
    The flag is undocumented; every Go program sets it this way as it starts.
    """
    if sys.platform == "win32":
        import ctypes

        current_peb = ctypes.WinDLL("ntdll").RtlGetCurrentPeb
        current_peb.restype = ctypes.POINTER(ctypes.c_ubyte)
        current_peb()[_PEB_FLAGS_OFFSET] |= _IS_LONG_PATH_AWARE


def real_path(path: Path) -> Path:
    """`path.resolve()`, which raises on Windows if the drive cannot give a file's final name."""
    try:
        return path.resolve()
    except OSError:
        return Path(os.path.abspath(path))  # noqa: PTH100
