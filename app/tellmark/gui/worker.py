"""The jobs that the window hands to its worker processes, and the loop that runs them.

Imports no Qt. `job` and `on_campaign` let mypy check a job's arguments and the use of its result.
"""

import inspect
import multiprocessing
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar

from tellmark.errors import Cancelled, TellmarkError
from tellmark.faults import fault_of
from tellmark.garbage import collect_seldom
from tellmark.logs import start_log
from tellmark.progress import Progress, silent

if TYPE_CHECKING:
    from tellmark.store.campaign import Campaign

Arguments = ParamSpec("Arguments")
Answer_co = TypeVar("Answer_co", covariant=True)
Answer = TypeVar("Answer")

_REPORT_SECONDS = 0.05
_LOCK_WAIT_SECONDS = 300.0
_report: Progress = silent


@dataclass(frozen=True)
class Job(Generic[Answer_co]):
    function: Callable[..., Answer_co]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    needs_campaign: bool


def job(
    function: Callable[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Job[Answer]:
    return Job(function, args, kwargs, needs_campaign=False)


def on_campaign(
    function: Callable[Concatenate["Campaign", Arguments], Answer],
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Job[Answer]:
    """A job whose function takes the window's campaign before these arguments."""
    return Job(function, args, kwargs, needs_campaign=True)


def to_window(label: str, done: int, total: int) -> None:
    """The `progress` to give a job: it moves the window's bar, and raises once Cancel is chosen."""
    _report(label, done, total)


@dataclass(frozen=True)
class Call:
    job: Job[object]
    campaign_file: Path | None
    patient: bool = False
    """A read may wait for a long import to commit; nobody is watching it."""


def serve(pipe: Connection, cancel: Any) -> None:
    """Answers each call with ("progress" | "part", value) messages, then "done" or "failed"."""
    from tellmark.workers import exit_with_parent

    global _report
    reported = 0.0

    def report(label: str, done: int, total: int) -> None:
        nonlocal reported
        if cancel.value:
            raise Cancelled
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            pipe.send(("progress", (label, done, total)))

    _report = report
    collect_seldom()  # as in `main`, which a worker runs only in an installed app
    start_log()
    exit_with_parent()
    multiprocessing.current_process().daemon = False  # so that it may start document workers
    while True:
        try:
            call = pipe.recv()
            reported = 0.0
            pipe.send(("done", _perform(call, pipe, cancel)))
        except (EOFError, BrokenPipeError):
            return
        except TellmarkError as error:
            pipe.send(("failed", error))
        except Exception as error:
            pipe.send(("failed", fault_of(error)))


def _perform(call: Call, pipe: Connection, cancel: Any) -> object:
    args = call.job.args
    with ExitStack() as stack:
        if call.job.needs_campaign:
            from tellmark.store.campaign import WAIT_SECONDS
            from tellmark.store.opening import open_campaign

            if call.campaign_file is None:
                raise TellmarkError("Open a campaign first.")
            wait = _LOCK_WAIT_SECONDS if call.patient else WAIT_SECONDS
            opened = open_campaign(call.campaign_file, check=False, wait=wait)
            args = (stack.enter_context(opened), *args)
        result = call.job.function(*args, **call.job.kwargs)
        if not inspect.isgenerator(result):
            return result
        for part in result:
            if cancel.value:
                raise Cancelled
            pipe.send(("part", part))
        return None
