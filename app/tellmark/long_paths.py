r"""Paths of over 260 characters, which Windows takes only with the prefix `\\?\`."""

import ntpath
import os
import sys
from pathlib import Path

from tellmark.text import utf16_length

_PREFIX, _SHARE_PREFIX = "\\\\?\\", "\\\\?\\UNC\\"
_LONGEST_PLAIN = 147
"""A folder's limit is 247. This leaves 100 characters for the names that Tellmark adds."""


def usable_path(path: Path) -> Path:
    """The path to give the system. A short one stays as it is."""
    if sys.platform != "win32":
        return path
    whole = str(whole_path(path))  # the prefix rules out “..”
    return Path(with_prefix(whole)) if utf16_length(whole) > _LONGEST_PLAIN else plain_path(path)


def plain_path(path: Path) -> Path:
    """The path to show, store and compare."""
    return Path(without_prefix(str(path))) if sys.platform == "win32" else path


def whole_path(path: Path) -> Path:
    """As `plain_path`, from the root. Links and mapped drives stay as the user named them."""
    return Path(os.path.abspath(plain_path(path)))  # noqa: PTH100


def with_prefix(whole: str) -> str:
    if whole.startswith((_PREFIX, "\\\\.\\")):
        return whole
    return _SHARE_PREFIX + whole[2:] if whole.startswith("\\\\") else _PREFIX + whole


def without_prefix(text: str) -> str:
    if text.startswith(_SHARE_PREFIX):
        return "\\\\" + text.removeprefix(_SHARE_PREFIX)
    rest = text.removeprefix(_PREFIX)
    return rest if ntpath.splitdrive(rest)[0] else text  # a volume with no letter needs it


def real_path(path: Path) -> Path:
    """`path.resolve()`, which raises on Windows if the drive cannot give a file's final name."""
    try:
        return plain_path(usable_path(path).resolve())
    except OSError:
        return whole_path(path)
