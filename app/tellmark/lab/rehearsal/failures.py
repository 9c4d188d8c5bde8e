"""What went wrong with a call, in the user's words, and whether to try again."""

import re
import ssl
import time
from collections.abc import Iterator
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

import httpx2

from tellmark.lab.rehearsal.server import Server
from tellmark.text import squeeze

_LONGEST_QUOTE = 300
_NUMBER = re.compile(r"([0-9]+(?:\.[0-9]+)?)")
_GEMINI_DELAY = re.compile(rf'"retryDelay":\s*"{_NUMBER.pattern}s"')


@dataclass(frozen=True)
class Failure:
    reason: str
    passing: bool = False
    """The same call may work in a moment."""
    lasting: bool = False
    """Unless it passes, every other call to this model would fail too."""
    wait: float = 0
    """The seconds that the server asked for."""
    wants_key: bool = False


def timed_out(server: Server) -> Failure:
    # Not tried again: the service may still finish the first call, and charge for it.
    return Failure(f"{server.host} gave no answer within {server.timeout:g} seconds.")


def explain(error: BaseException, server: Server, key: str) -> Failure:
    """The libraries' errors differ, but each carries httpx's response or has its error as cause."""
    response = getattr(error, "response", None)
    if isinstance(response, httpx2.Response) and not response.is_success:
        return _from_status(response, server, key)
    cause: BaseException | None = error
    while cause and not isinstance(cause, httpx2.RequestError):
        cause = cause.__cause__
    if any(isinstance(each, ssl.SSLCertVerificationError) for each in _chain(cause)):
        reason = (
            f"The certificate of {server.host} cannot be trusted, so nothing was sent; if your "
            "network inspects traffic, ask for its certificate to be installed on this computer."
        )
        return Failure(reason, lasting=True)
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        reason = f"{server.url} cannot be reached; check the address and that the server runs."
        return Failure(reason, passing=True, lasting=True)
    if isinstance(cause, httpx2.TimeoutException):
        return timed_out(server)
    if cause:
        return Failure(f"The connection to {server.host} broke.", passing=True)
    return Failure(
        f"{server.url} did not answer as a model server does ({type(error).__name__}); "
        "check the address, which often ends in /v1."
    )


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _from_status(response: httpx2.Response, server: Server, key: str) -> Failure:
    status, body, host = response.status_code, response.text, server.host
    if status == 401 or "API_KEY_INVALID" in body:  # never quoted: it repeats parts of the key
        return Failure(f"{host} wants a valid API key; check yours.", lasting=True, wants_key=True)
    if 300 <= status < 400:
        reason = f"{host} redirects to another address, which is not followed; give that address."
        return Failure(reason, lasting=True)
    said = f"(HTTP {status}: {_quote(response, key)})"
    if status == 402 or "insufficient_quota" in body:
        return Failure(f"The account at {host} has no credit left {said}.", lasting=True)
    if status == 403:
        return Failure(f"{host} does not allow this call {said}; check the key.", lasting=True)
    if status in (404, 405):
        return Failure(f"{host} has no such model or address {said}; check both.", lasting=True)
    if status in (408, 409, 429) or status >= 500:
        trouble = "is limiting the rate of calls" if status == 429 else "is busy or has a fault"
        return Failure(f"{host} {trouble} {said}.", passing=True, wait=_asked_wait(response))
    return Failure(f"{host} rejected the call {said}.")


def _quote(response: httpx2.Response, key: str) -> str:
    try:
        message = str(response.json()["error"]["message"])
    except (ValueError, LookupError, TypeError):
        message = response.text
    return squeeze(message.replace(key, "[key]") if key else message)[:_LONGEST_QUOTE]


def _asked_wait(response: httpx2.Response) -> float:
    header = response.headers.get("retry-after", "")
    if found := _NUMBER.fullmatch(response.headers.get("retry-after-ms", "")):
        return float(found[0]) / 1000
    if found := _NUMBER.fullmatch(header) or _GEMINI_DELAY.search(response.text):
        return float(found[1])
    date = parsedate_tz(header)
    return mktime_tz(date) - time.time() if date else 0
