"""Unexpected errors. Imports no Qt, because worker processes use it too."""

import traceback
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Fault:
    trace: str


def fault_of(error: BaseException) -> Fault:
    """The kind of error and where it arose. Its message is left out: it may quote a review."""
    places = [
        f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    return Fault("\n".join([type(error).__qualname__, *places]))
