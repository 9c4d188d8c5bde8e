"""Where an export may be written."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.long_paths import usable_path


def check_output_path(path: Path, suffixes: tuple[str, ...], protected: Iterable[Path]) -> None:
    """`protected` are the inputs of this job, which an export must not replace."""
    if path.suffix.lower() not in suffixes:
        raise TellmarkError(f"{path.name} must end in {' or '.join(suffixes)}; rename it.")
    path = usable_path(path)
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
        raise TellmarkError(f"{path.name} is a folder; choose another name.")
    if os.path.exists(path) and any(_is_same(path, other) for other in protected):  # noqa: PTH110
        raise TellmarkError(
            f"{path.name} is one of the inputs and would be lost; choose another name."
        )


def _is_same(path: Path, other: Path) -> bool:
    with suppress(OSError):
        return path.samefile(usable_path(other))
    return False
