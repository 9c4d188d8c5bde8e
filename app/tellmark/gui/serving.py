"""Runs in the window's worker processes. Imports no Qt."""

import inspect
import multiprocessing
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tellmark.errors import Cancelled, TellmarkError
from tellmark.gui.faults import fault_of

_REPORT_SECONDS = 0.05
_LOCK_WAIT_SECONDS = 300.0


@dataclass(frozen=True)
class Call:
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    campaign_file: Path | None
    patient: bool = False
    """A read may wait for a long import to commit; nobody is watching it."""


def serve(pipe: Any, cancel: Any) -> None:
    """Answers each call with ("progress" | "part", value) messages, then "done" or "failed"."""
    from tellmark.workers import exit_with_parent

    exit_with_parent()
    multiprocessing.current_process().daemon = False  # so that it may start PDF workers
    while True:
        try:
            call = pipe.recv()
            pipe.send(("done", _perform(call, pipe, cancel)))
        except (EOFError, BrokenPipeError):
            return
        except TellmarkError as error:
            pipe.send(("failed", error))
        except Exception as error:
            pipe.send(("failed", fault_of(error)))


def _perform(call: Call, pipe: Any, cancel: Any) -> Any:
    reported = 0.0

    def progress(label: str, done: int, total: int) -> None:
        nonlocal reported
        if cancel.value:
            raise Cancelled
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            pipe.send(("progress", (label, done, total)))

    parameters = inspect.signature(call.function).parameters
    args, kwargs = call.args, call.kwargs
    if "progress" in parameters:
        kwargs = kwargs | {"progress": progress}
    with ExitStack() as stack:
        if next(iter(parameters), None) == "campaign":
            from tellmark.campaign.store import WAIT_SECONDS, open_campaign

            if call.campaign_file is None:
                raise TellmarkError("Open a campaign first.")
            wait = _LOCK_WAIT_SECONDS if call.patient else WAIT_SECONDS
            args = (
                stack.enter_context(open_campaign(call.campaign_file, check=False, wait=wait)),
                *args,
            )
        result = call.function(*args, **kwargs)
        if not inspect.isgenerator(result):
            return result
        for part in result:
            if cancel.value:
                raise Cancelled
            pipe.send(("part", part))
        return None
