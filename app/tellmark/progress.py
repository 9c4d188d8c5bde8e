"""How long work reports to a front end."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Takes (what is being done, done, total); a total of 0 is unknown. Raise `Cancelled` to stop."""


def silent(label: str, done: int, total: int) -> None:
    """The progress callback of a caller that does not watch."""
