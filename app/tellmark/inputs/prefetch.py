"""Reads reviews in a thread. Calamine lets others run, so the caller can get ready meanwhile."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from tellmark.errors import Cancelled
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.reading import read_reviews
from tellmark.inputs.values import Batch
from tellmark.progress import Progress


@contextmanager
def reading_ahead(
    paths: list[Path], mapping: Mapping | None, progress: Progress
) -> Iterator[Future[Batch]]:
    """Leaving the block early, on an error or Ctrl-C, stops the reading too."""
    abandoned = Event()

    def report(label: str, done: int, total: int) -> None:
        if abandoned.is_set():
            raise Cancelled
        progress(label, done, total)

    with ThreadPoolExecutor(1) as reader:
        try:
            yield reader.submit(read_reviews, paths, mapping, report)
        finally:
            abandoned.set()
