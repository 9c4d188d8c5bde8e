"""Long sequences, a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def in_batches(items: Iterable[Item], size: int = 1_000) -> Iterator[list[Item]]:
    """The default size is what the window takes in without a stall."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
