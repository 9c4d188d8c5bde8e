"""The one HTTP client that every library is made to use. It talks to one server and no other."""

import socket
from urllib.request import getproxies

import httpx2

from tellmark.errors import TellmarkError
from tellmark.lab.rehearsal.apis import APIS
from tellmark.lab.rehearsal.server import Server, is_loopback

_CONNECT_SECONDS = 10
_PLAIN_HEADERS = frozenset(
    ("host", "accept", "accept-encoding", "content-type", "content-length", "anthropic-version")
)


def check_localhost(server: Server) -> None:
    """A hosts file can point even this name elsewhere."""
    if server.host != "localhost":
        return
    try:
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(server.host, None)]
    except OSError:
        addresses = []
    if not addresses or not all(map(is_loopback, addresses)):
        raise TellmarkError("Here “localhost” does not lead to this computer; use 127.0.0.1.")


def http_client(server: Server, key: str) -> httpx2.Client:
    api, home = APIS[server.api], httpx2.URL(server.url)

    def guard(request: httpx2.Request) -> None:
        if (request.url.scheme, request.url.netloc) != (home.scheme, home.netloc):
            raise httpx2.RequestError(f"the call was not addressed to {server.host}")
        if server.maker and server.maker.url == server.url.rstrip("/"):
            return
        # The libraries add account ids and custom headers, keys too, from the environment.
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        request.headers["user-agent"] = "Tellmark"
        if key:
            request.headers[api.key_header] = api.key_prefix + key

    # An office may need its proxy, but only inside a tunnel that the proxy cannot read.
    uses_proxy = server.encrypted and not server.on_this_computer
    if uses_proxy and any(url.lower().startswith("socks") for url in getproxies().values()):
        raise TellmarkError(
            "This computer is set to use a SOCKS proxy, which Tellmark cannot; set HTTPS_PROXY to "
            "an ordinary proxy and unset ALL_PROXY, or rehearse by hand."
        )
    return httpx2.Client(
        follow_redirects=False,
        trust_env=uses_proxy,
        timeout=httpx2.Timeout(server.timeout, connect=min(server.timeout, _CONNECT_SECONDS)),
        event_hooks={"request": [guard]},
    )
