"""Worker processes. MuPDF is not thread-safe, and a bad PDF must fail alone.

Each has a pipe of its own, so it is always known which job a crash or a hang belongs to.
"""

import gc
import logging
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from importlib import import_module
from itertools import islice
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

from tellmark.errors import TellmarkError
from tellmark.faults import Fault, fault_of
from tellmark.garbage import collect_seldom
from tellmark.progress import Progress, silent

Job = TypeVar("Job")
Result = TypeVar("Result")

TIME_LIMIT_SECONDS = 120
_MOST_WORKERS = 32
_ENGINES = ("pymupdf", "pypdfium2")
_MISUSE = (TypeError, AttributeError, NameError, ImportError, OSError, MemoryError)
_SAVE_AGAIN = "save it again from the program that made it"
_SPAWN = multiprocessing.get_context("spawn")
_LOG = logging.getLogger(__name__)
_started: ContextVar["Pool"] = ContextVar("started")


def exit_with_parent() -> None:
    """Readies a worker: it leaves Ctrl-C to the parent, and ends if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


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


def _serve(pipe: Connection, modules: tuple[str, ...]) -> None:
    """A worker's whole life. It says when it is ready, and then answers each job."""
    exit_with_parent()
    gc.disable()  # importing makes many objects and no garbage
    with suppress(Exception):  # the job that needs the module meets the error again, and reports it
        for module in modules:
            import_module(module)
    gc.freeze()
    collect_seldom()
    gc.enable()
    with suppress(EOFError, OSError):  # the parent has gone
        pipe.send(None)
        while True:
            try:
                pipe.send(guarded(*pipe.recv()))
            except Exception as error:
                pipe.send(error if isinstance(error, TellmarkError) else fault_of(error))


class _Task(NamedTuple):
    future: Future[Any]
    function: Callable[[Any], object]
    job: object
    name: str
    time_limit: float


class _Worker:
    """A process, and the thread that hands it tasks and replaces it after a crash or a hang."""

    def __init__(self, tasks: SimpleQueue[_Task | None], modules: tuple[str, ...]) -> None:
        self._tasks, self._modules = tasks, modules
        self._lock, self._is_dismissed = threading.Lock(), False
        self._start()
        self._thread = threading.Thread(target=self._take_tasks, daemon=True)
        self._thread.start()

    def _start(self) -> None:
        self._pipe, theirs = _SPAWN.Pipe()
        with theirs:
            process = _SPAWN.Process(target=_serve, args=(theirs, self._modules), daemon=True)
            process.start()
        self._process, self._is_ready = process, False

    def _await_start(self) -> None:
        with suppress(EOFError, OSError):
            self._is_ready = self._pipe.poll(TIME_LIMIT_SECONDS) and self._pipe.recv() is None

    def _take_tasks(self) -> None:
        self._await_start()  # until then, workers that are ready take the tasks
        while task := self._tasks.get():
            if task.future.set_running_or_notify_cancel():
                try:
                    task.future.set_result(self._perform(task))
                except Exception as error:
                    task.future.set_exception(error)
        self._end()

    def _perform(self, task: _Task) -> object:
        if not (self._is_ready and self._process.is_alive()):
            self._is_ready = False
            with self._lock:
                if not self._is_dismissed:
                    self._end()
                    self._start()
            self._await_start()
        if not self._is_ready:
            raise RuntimeError("A worker did not start.")
        try:
            self._pipe.send((task.function, task.job, task.name))
            if self._pipe.poll(task.time_limit):
                if isinstance(answer := self._pipe.recv(), Fault):
                    answer.log()
                return answer
            cause = f"took more than {task.time_limit:g} seconds"
        except (EOFError, OSError):
            cause = "crashed the program that reads it"
        self._is_ready = False
        self._process.kill()
        return TellmarkError(f"{task.name} {cause}; {_SAVE_AGAIN}.")

    def _end(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def dismiss(self) -> None:
        with self._lock:
            self._is_dismissed = True
            self._process.kill()
        self._tasks.put(None)

    def join(self) -> None:
        self._thread.join()


class Pool:
    def __init__(self) -> None:
        self._tasks: SimpleQueue[_Task | None] = SimpleQueue()
        self._workers: list[_Worker] = []

    def __len__(self) -> int:
        return len(self._workers)

    def grow(self, jobs: int, modules: tuple[str, ...]) -> None:
        """To as many workers as the jobs can keep busy. The new ones import `modules`."""
        while len(self) < max(1, min(jobs, os.cpu_count() or 1, _MOST_WORKERS)):
            self._workers.append(_Worker(self._tasks, modules))

    def submit(
        self,
        function: Callable[[Job], Result],
        job: Job,
        name: str,
        time_limit: float = TIME_LIMIT_SECONDS,
    ) -> Future[Result | TellmarkError]:
        """Gives the job's result, or the sentence that says why the file `name` failed."""
        future: Future[Result | TellmarkError] = Future()
        self._tasks.put(_Task(future, function, job, name, time_limit))
        return future

    def close(self) -> None:
        for worker in self._workers:
            worker.dismiss()
        for worker in self._workers:
            worker.join()


@contextmanager
def workers_for(jobs: int, *modules: str) -> Iterator[Pool]:
    """Those that had a head start, if any, and more as the jobs need."""
    started = _started.get(None)
    with closing(Pool()) if started is None else nullcontext(started) as pool:
        pool.grow(jobs, modules)
        yield pool


@contextmanager
def head_start(jobs: int, *modules: str) -> Iterator[None]:
    """Starts workers for so many jobs. They import `modules` while the caller prepares the jobs,
    and serve every `run_each` inside."""
    with workers_for(jobs, *modules) as pool:
        before = _started.set(pool)
        try:
            yield
        finally:
            _started.reset(before)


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

    Jobs are drawn only as workers need them, so memory stays flat. With none, no worker starts.
    """
    if not total:
        return
    waiting, done = iter(jobs), 0
    running: dict[Future[Result | TellmarkError], Job] = {}

    def hand_out(pool: Pool) -> None:
        for job in islice(waiting, 2 * len(pool) - len(running)):
            running[pool.submit(function, job, name(job), time_limit)] = job

    with workers_for(total) as pool:
        try:
            progress(label, done, total)
            hand_out(pool)
            while running:
                ready = wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done
                finished = [(running.pop(future), future.result()) for future in ready]
                hand_out(pool)
                if finished:
                    done += len(finished)
                    _LOG.debug("%s: %d of %d done", label, done, total)
                    yield finished
                progress(label, done, total)
        finally:
            for future in running:
                future.cancel()
