"""The HTTP client behind every call. It talks to one server and no other."""

import socket
from collections.abc import Callable
from urllib.request import getproxies

import httpx2

from tellmark.errors import TellmarkError
from tellmark.network.address import Address, is_loopback

_CONNECT_SECONDS = 10


def check_localhost(server: Address) -> None:
    """A hosts file can point even this name elsewhere."""
    if server.host != "localhost":
        return
    try:
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(server.host, None)]
    except OSError:
        addresses = []
    if not addresses or not all(map(is_loopback, addresses)):
        raise TellmarkError("Here “localhost” does not lead to this computer; use 127.0.0.1.")


def client_for(
    server: Address, timeout: float, *hooks: Callable[[httpx2.Request], None]
) -> httpx2.Client:
    home = httpx2.URL(server.url)

    def guard(request: httpx2.Request) -> None:
        if (request.url.scheme, request.url.netloc) != (home.scheme, home.netloc):
            raise httpx2.RequestError(f"the call was not addressed to {server.host}")

    # An office may need its proxy, but only inside a tunnel that the proxy cannot read.
    uses_proxy = server.encrypted and not server.on_this_computer
    if uses_proxy and any(url.lower().startswith("socks") for url in getproxies().values()):
        raise TellmarkError(
            "This computer is set to use a SOCKS proxy, which Tellmark cannot; set HTTPS_PROXY to "
            "an ordinary proxy and unset ALL_PROXY, or work by hand."
        )
    return httpx2.Client(
        follow_redirects=False,
        trust_env=uses_proxy,
        timeout=httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
        event_hooks={"request": [guard, *hooks]},
    )
