"""Reads reviews in a thread. Calamine lets others run, so the caller can get ready meanwhile."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from tellmark.errors import Cancelled
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.reading import read_reviews
from tellmark.inputs.sheets import Remembered, nothing_remembered
from tellmark.inputs.values import Batch
from tellmark.progress import Progress

Reading = Callable[[Remembered], Batch]
"""Tells the thread what the campaign remembers, and waits for the reviews."""


@contextmanager
def reading_ahead(
    paths: list[Path], mapping: Mapping | None, progress: Progress
) -> Iterator[Reading]:
    """Leaving the block early, on an error or Ctrl-C, stops the reading too."""
    abandoned = Event()
    told: Future[Remembered] = Future()

    def report(label: str, done: int, total: int) -> None:
        if abandoned.is_set():
            raise Cancelled
        progress(label, done, total)

    def finish(remembered: Remembered) -> Batch:
        told.set_result(remembered)
        return batch.result()

    with ThreadPoolExecutor(1) as reader:
        try:
            batch = reader.submit(
                read_reviews, paths, mapping, report, lambda header: told.result()(header)
            )
            yield finish
        finally:
            abandoned.set()
            if not told.done():
                told.set_result(nothing_remembered)
