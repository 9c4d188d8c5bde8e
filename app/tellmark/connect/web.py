"""Calls to one site: patient with a busy server, and never repeating a change."""

import json
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import httpx2

from tellmark.connect.errors import Interrupted, Refused
from tellmark.connect.site import Site
from tellmark.limits import MAX_WHOLE_BYTES
from tellmark.network.client import check_localhost, client_for
from tellmark.progress import Progress

TIMEOUT_SECONDS = 120.0
PAUSES = (1, 4, 15)
"""Seconds before each further try, unless the server asks for another wait."""
_LONGEST_WAIT = 120
_BUSY = (502, 503, 504)
_RATE_LIMITED = 429
_RESUMES = "nothing is lost, and the next sync resumes here"


class Reply(NamedTuple):
    status: int
    headers: httpx2.Headers
    body: bytes

    @property
    def json(self) -> Any:
        """None if the body is anything else."""
        try:
            return json.loads(self.body)
        except ValueError:
            return None

    @property
    def moved_to(self) -> str:
        return self.headers.get("location", "") if 300 <= self.status < 400 else ""


class Web:
    def __init__(self, site: Site, progress: Progress) -> None:
        check_localhost(site)
        self.site, self._progress = site, progress
        self._client = client_for(site, TIMEOUT_SECONDS)
        self.headers = self._client.headers
        self.headers["user-agent"] = "Tellmark"

    def close(self) -> None:
        self._client.close()

    def forget_session(self) -> None:
        self._client.cookies.clear()

    def call(self, method: str, path: str, **options: Any) -> Reply:
        """`path` is below the site's address. No redirect is followed."""
        host = self.site.host
        for pause in (*PAUSES, None):
            # A change that got no answer may have been made, so only a look is repeated.
            may_repeat = method == "GET"
            try:
                reply = self._send(method, path, options)
            except httpx2.RequestError as error:
                trouble = _trouble(host, error)
            else:
                if reply.status == _RATE_LIMITED:
                    trouble, may_repeat = f"{host} allows no more requests for now", True
                elif reply.status in _BUSY:
                    trouble = f"{host} is busy or down"
                else:
                    return reply
                if (
                    pause is not None
                    and (asked := reply.headers.get("retry-after", "")).isdecimal()
                ):
                    pause = int(asked)
            if pause is None or pause > _LONGEST_WAIT or not may_repeat:
                break
            for second in range(pause):
                self._progress(f"Waiting for {host}", second, pause)
                time.sleep(1)
        raise Interrupted(f"{trouble}; {_RESUMES}.")

    def _send(self, method: str, path: str, options: dict[str, Any]) -> Reply:
        body = bytearray()
        with self._client.stream(method, f"{self.site.url}/{path}", **options) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_WHOLE_BYTES:
                    raise Refused(
                        f"The server's answer is over the limit of {MAX_WHOLE_BYTES // 10**6:,} MB."
                    )
        return Reply(response.status_code, response.headers, bytes(body))

    def unexpected(self, system: str, reply: Reply | None = None) -> Interrupted:
        if reply and reply.moved_to:
            return Interrupted(
                f"{self.site.url} sends visitors on to another address, which Tellmark does not "
                "follow; open the site in a browser, and connect with the address shown there."
            )
        status = f" (status {reply.status})" if reply else ""
        return Interrupted(
            f"{self.site.url} did not answer as {system} does{status}; check the address, "
            "or try again later."
        )

    @contextmanager
    def expecting(self, system: str) -> Iterator[None]:
        """Around code that takes an answer apart: one of another shape is the server's fault."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError):
            raise self.unexpected(system) from None


def _trouble(host: str, error: BaseException | None) -> str:
    if isinstance(error, httpx2.TimeoutException):
        return f"{host} did not answer in time"
    while error:
        if isinstance(error, ssl.SSLCertVerificationError):
            raise Interrupted(
                f"The certificate of {host} is not trusted, so nothing was sent; "
                "tell whoever runs the site."
            ) from None
        error = error.__cause__ or error.__context__
    return f"The connection to {host} failed"
