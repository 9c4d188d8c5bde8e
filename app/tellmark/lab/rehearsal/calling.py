"""Asks a model, with retries, in a way that can be cancelled at any moment."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module

from tellmark.lab.rehearsal.apis import APIS, Call, Question, Reply
from tellmark.lab.rehearsal.connection import http_client
from tellmark.lab.rehearsal.credentials import find_key, saved_key
from tellmark.lab.rehearsal.failures import Failure, explain, timed_out
from tellmark.lab.rehearsal.judging import without_reasoning
from tellmark.lab.rehearsal.plan import Plan
from tellmark.network.client import check_localhost

RETRY_SECONDS = (0.5, 2.0)
LONGEST_WAIT = 120
_POLL_SECONDS = 0.1
_SHORTEST_SECRET = 8  # below this a key is a placeholder, such as "ollama"
_ENDINGS = {
    "cut off": "The answer was cut off at the length limit.",
    "refused": "The service refused to answer, or filtered the answer.",
    "broken off": "The service broke the answer off.",
}


@dataclass(frozen=True)
class Answer:
    text: str = ""
    failure: Failure | None = None
    cut_off: bool = False


class Caller:
    def __init__(self, plan: Plan) -> None:
        assert plan.server
        self._plan, self._server = plan, plan.server
        self._key = find_key(self._server)
        check_localhost(self._server)
        import_module(APIS[self._server.api].library)  # here, so that no time-out counts it

    def ask(self, model: str, question: Question, heartbeat: Callable[[], None]) -> Answer:
        """`heartbeat` is called while waiting, and may raise to cancel."""
        call = Call(self._server, model, question, self._plan.max_tokens)
        limit = APIS[self._server.api].max_request_bytes
        if limit and question.request_bytes > limit:
            reason = (
                f"{self._server.host} takes at most {limit // 10**6} MB in a call; "
                "send the manuscript as text, or use a smaller one."
            )
            return Answer(failure=Failure(reason, lasting=True))
        result = self._attempt(call, heartbeat)
        if isinstance(result, Failure) and result.wants_key and not self._key:
            self._key = saved_key(self._server) if self._server.on_this_computer else ""
            result = self._attempt(call, heartbeat) if self._key else result
        for pause in RETRY_SECONDS:
            if isinstance(result, Reply) or not result.passing:
                break
            if result.wait > LONGEST_WAIT:
                return Answer(failure=replace(result, lasting=True))
            end = time.monotonic() + max(pause, result.wait)
            while time.monotonic() < end:
                heartbeat()
                time.sleep(_POLL_SECONDS)
            result = self._attempt(call, heartbeat)
        return self._read(result, question) if isinstance(result, Reply) else Answer(failure=result)

    def _attempt(self, call: Call, heartbeat: Callable[[], None]) -> Reply | Failure:
        results: list[Reply | Failure] = []

        def send() -> None:
            try:
                reply = APIS[call.server.api].send(call, self._key, http)
                # JSON can hold half a character, which no file can.
                results.append(replace(reply, text=reply.text.encode(errors="replace").decode()))
            except Exception as error:  # a strange reply raises any kind inside the libraries
                results.append(explain(error, call.server, self._key))

        with http_client(call.server, self._key) as http:
            thread = threading.Thread(target=send, daemon=True)
            # httpx times each read, so a server that trickles would never run out of time.
            deadline = time.monotonic() + call.server.timeout
            thread.start()
            while thread.is_alive() and time.monotonic() < deadline:
                heartbeat()
                thread.join(_POLL_SECONDS)
            return results[0] if results else timed_out(call.server)

    def _read(self, reply: Reply, question: Question) -> Answer:
        text = without_reasoning(reply.text)
        if len(self._key) >= _SHORTEST_SECRET:
            text = text.replace(self._key, "[key]")
        cut_off = reply.ending == "cut off"
        if reply.ending != "whole" and not (cut_off and self._plan.count_cut_off):
            return Answer(text, Failure(_ENDINGS[reply.ending]))
        if not text:
            return Answer(text, Failure("The answer was empty."))
        # Ollama silently drops what does not fit. A token of prose is about four characters.
        if 1_000 <= reply.prompt_tokens < len(question.text) / 8:
            reason = "The server read only part of the manuscript; raise its context length."
            return Answer(text, Failure(reason))
        return Answer(text, cut_off=cut_off)
