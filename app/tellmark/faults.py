"""Errors that Tellmark did not expect. They are logged as ours, and never blamed on a file."""

import logging
import traceback
from pathlib import Path

from tellmark.errors import TellmarkError


class Fault(TellmarkError):
    """Its message and its trace hold no review text and no marks."""

    def __init__(self, trace: str, name: str = "") -> None:
        super().__init__(trace, name)
        self.trace, self._name = trace, name

    def __str__(self) -> str:
        with_file = f" while it worked on {self._name}" if self._name else ""
        return (
            f"Tellmark met an error of its own{with_file}, and your campaign has lost nothing; "
            "please report it to its makers, with the log."
        )

    def log(self) -> None:
        logging.getLogger(__name__).error("A fault of Tellmark's: %s", self.trace)


def fault_of(error: BaseException, name: str = "") -> Fault:
    """The kind of error and where it arose. Its message is left out: it may quote a review."""
    places = [
        f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    return Fault("\n".join([type(error).__qualname__, *places]), name)
