"""Worker processes. MuPDF is not thread-safe, and a bad PDF must fail alone."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from itertools import islice
from typing import TypeVar

from pebble import CONSTS, ProcessExpired, ProcessPool

from tellmark.errors import TellmarkError
from tellmark.faults import Fault, fault_of
from tellmark.progress import Progress, silent

Job = TypeVar("Job")
Result = TypeVar("Result")
_Pools = dict[ProcessPool, int]
"""With the number of each one's workers."""

TIME_LIMIT_SECONDS = 120
_MOST_WORKERS = 32
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_ENGINES = ("pymupdf", "pypdfium2")
_MISUSE = (TypeError, AttributeError, NameError, ImportError, OSError, MemoryError)
_SAVE_AGAIN = "save it again from the program that made it"
_LOG = logging.getLogger(__name__)
_started: ContextVar[_Pools] = ContextVar("started")
CONSTS.sleep_unit = 0.01  # Pebble polls; its default adds 0.1 s to every small job


def exit_with_parent() -> None:
    """Readies a worker: it leaves Ctrl-C to the parent, and ends if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _ready_worker(modules: Iterable[str]) -> None:
    exit_with_parent()
    gc.disable()  # importing makes many objects and no garbage
    with suppress(Exception):  # the job that needs the module meets the error again, and reports it
        for module in modules:
            import_module(module)
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()


@contextmanager
def process_pool(workers: int, modules: Iterable[str] = ()) -> Iterator[ProcessPool]:
    """Its workers start at once, and import these `modules`."""
    context = multiprocessing.get_context("spawn")
    pool = ProcessPool(workers, initializer=_ready_worker, initargs=[modules], context=context)
    try:
        if not pool.active:  # asking starts it
            raise RuntimeError("The workers did not start.")
        yield pool
    finally:
        pool.stop()
        pool.join()


@contextmanager
def _pools_for(jobs: int, modules: Iterable[str] = ()) -> Iterator[_Pools]:
    """Those that had a head start, and one more if the jobs can keep more cores busy."""
    started = _started.get({})
    lacking = max(1, min(jobs, os.cpu_count() or 1, _MOST_WORKERS)) - sum(started.values())
    if lacking > 0:
        with process_pool(lacking, modules) as pool:
            yield started | {pool: lacking}
    else:
        yield started


@contextmanager
def head_start(jobs: int, *modules: str) -> Iterator[None]:
    """Starts workers for so many jobs. They import `modules` while the caller prepares the jobs,
    and serve every `run_each` inside."""
    with _pools_for(jobs, modules) as pools:
        before = _started.set(pools)
        try:
            yield
        finally:
            _started.reset(before)


def is_damage(error: Exception) -> bool:
    """Whether a PDF engine gave up on a file. Any other error is a fault of ours.

    Engines raise Python's own kinds of error too, so what counts is where it was raised.
    """
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    raiser = frames[-1].f_globals.get("__name__", "") if frames else ""
    return raiser.partition(".")[0] in _ENGINES and not isinstance(error, _MISUSE)


def guarded(function: Callable[[Job], Result], job: Job, name: str) -> Result:
    """Runs in a worker, where the place of an unexpected error is still known."""
    try:
        return function(job)
    except TellmarkError:
        raise
    except Exception as error:
        if is_damage(error):
            raise TellmarkError(f"{name} is damaged; {_SAVE_AGAIN}.") from None
        raise fault_of(error, name) from None
    finally:
        gc.collect(1)  # a few objects in a cycle can hold a whole document


def outcome(future: Future[Result], name: str, time_limit: float) -> Result | TellmarkError:
    """A finished job's result, or the sentence that says why the file `name` failed."""
    try:
        return future.result()
    except TellmarkError as error:
        if isinstance(error, Fault):
            error.log()
        return error
    except TimeoutError:
        cause = f"took more than {time_limit:g} seconds"
    except ProcessExpired:
        cause = "crashed the program that reads it"
    return TellmarkError(f"{name} {cause}; {_SAVE_AGAIN}.")


def run_each(
    function: Callable[[Job], Result],
    jobs: Iterable[Job],
    total: int,
    *,
    name: Callable[[Job], str],
    label: str,
    progress: Progress = silent,
    time_limit: float = TIME_LIMIT_SECONDS,
) -> Iterator[tuple[Job, Result | TellmarkError]]:
    """Runs `total` jobs on all cores, and yields each with its outcome as it finishes."""
    for finished in run_in_waves(
        function, jobs, total, name=name, label=label, progress=progress, time_limit=time_limit
    ):
        yield from finished


def run_in_waves(
    function: Callable[[Job], Result],
    jobs: Iterable[Job],
    total: int,
    *,
    name: Callable[[Job], str],
    label: str,
    progress: Progress = silent,
    time_limit: float = TIME_LIMIT_SECONDS,
) -> Iterator[list[tuple[Job, Result | TellmarkError]]]:
    """As `run_each`, but yields together all that finished while the caller was busy.

    Jobs are drawn only as workers need them, so memory stays flat.
    """
    waiting = iter(jobs)
    running: dict[Future[Result], tuple[Job, ProcessPool]] = {}
    done = 0

    def hand_out(pools: _Pools) -> None:
        for each_worker in (1, 2):
            for pool, workers in pools.items():
                room = each_worker * workers - sum(its is pool for _, its in running.values())
                if each_worker == 2:  # the last jobs go to whichever worker is free first
                    room = min(room, total - done - len(running) - len(pools) + 1)
                for job in islice(waiting, max(0, room)):
                    future = pool.schedule(guarded, [function, job, name(job)], timeout=time_limit)
                    running[future] = job, pool

    with _pools_for(total) as pools:
        try:
            progress(label, done, total)
            hand_out(pools)
            while running:
                finished = []
                for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
                    job, _ = running.pop(future)
                    done += 1
                    _LOG.debug("%s: %d of %d done", label, done, total)
                    finished.append((job, outcome(future, name(job), time_limit)))
                hand_out(pools)
                if finished:
                    yield finished
                progress(label, done, total)
        finally:
            for future in running:
                future.cancel()
