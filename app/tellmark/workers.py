"""Worker processes. MuPDF is not thread-safe, and a bad PDF must fail alone."""

import logging
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from pebble import CONSTS, ProcessExpired, ProcessPool

from tellmark.errors import TellmarkError
from tellmark.faults import Fault, fault_of
from tellmark.progress import Progress, silent

Job = TypeVar("Job")
Result = TypeVar("Result")

TIME_LIMIT_SECONDS = 120
_ENGINES = ("pymupdf", "pypdfium2")
_MISUSE = (TypeError, AttributeError, NameError, ImportError, OSError, MemoryError)
_SAVE_AGAIN = "save it again from the program that made it"
_LOG = logging.getLogger(__name__)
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


@contextmanager
def process_pool(workers: int) -> Iterator[ProcessPool]:
    context = multiprocessing.get_context("spawn")
    pool = ProcessPool(workers, initializer=exit_with_parent, context=context)
    try:
        yield pool
    finally:
        pool.stop()
        pool.join()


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
    """Runs `total` jobs on all cores, and yields each with its outcome as it finishes.

    Jobs are drawn only as workers need them, so memory stays flat.
    """
    workers = max(1, min(total, os.cpu_count() or 1, 32))
    waiting = iter(jobs)
    running: dict[Future[Result], Job] = {}
    done = 0
    with process_pool(workers) as pool:
        while True:
            progress(label, done, total)
            for job in islice(waiting, 2 * workers - len(running)):
                running[pool.schedule(guarded, [function, job, name(job)], timeout=time_limit)] = (
                    job
                )
            if not running:
                return
            for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                done += 1
                _LOG.debug("%s: %d of %d done", label, done, total)
                yield job, outcome(future, name(job), time_limit)
