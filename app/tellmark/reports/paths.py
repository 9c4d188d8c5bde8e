"""Where an export may be written."""

from collections.abc import Iterable
from pathlib import Path

from tellmark.errors import TellmarkError


def check_output_path(path: Path, suffixes: tuple[str, ...], protected: Iterable[Path]) -> None:
    """`protected` are the inputs of this job, which an export must not replace."""
    if path.suffix.lower() not in suffixes:
        raise TellmarkError(f"{path.name} must end in {' or '.join(suffixes)}; rename it.")
    if path.exists() and any(other.exists() and path.samefile(other) for other in protected):
        raise TellmarkError(
            f"{path.name} is one of the inputs and would be lost; choose another name."
        )
