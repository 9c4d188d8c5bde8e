"""The one HTTP client that every library is made to use. It talks to one server and no other."""

import httpx2

from tellmark.lab.rehearsal.apis import APIS
from tellmark.lab.rehearsal.server import Server
from tellmark.network.client import client_for

_PLAIN_HEADERS = frozenset(
    ("host", "accept", "accept-encoding", "content-type", "content-length", "anthropic-version")
)


def http_client(server: Server, key: str) -> httpx2.Client:
    api = APIS[server.api]

    def guard(request: httpx2.Request) -> None:
        if server.maker and server.maker.url == server.url.rstrip("/"):
            return
        # The libraries add account ids and custom headers, keys too, from the environment.
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        request.headers["user-agent"] = "Tellmark"
        if key:
            request.headers[api.key_header] = api.key_prefix + key

    return client_for(server, server.timeout, guard)
