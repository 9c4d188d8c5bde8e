import socket
from contextlib import contextmanager

import keyring
import pytest
from keyring.backend import KeyringBackend

from rehearsal.stand_in import StandIn
from tellmark.lab.rehearsal import by_hand, calling, running
from tellmark.lab.rehearsal.server import SERVICES


class MemoryKeychain(KeyringBackend):
    priority = 1

    def __init__(self):
        self.items, self.looks = {}, 0

    def get_password(self, service, username):
        self.looks += 1
        return self.items.get(username)

    def set_password(self, service, username, password):
        self.items[username] = password

    def delete_password(self, service, username):
        del self.items[username]


@pytest.fixture(autouse=True)
def keychain(monkeypatch):
    """No test, and no process that one starts, reaches this computer's real keys."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    for service in SERVICES.values():
        for name in service.key_variables:
            monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(keyring.core, "_keyring_backend", MemoryKeychain())
    return keyring.get_keyring()


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """Short pauses, and PDF work in this process. The command's and tab's tests have real workers."""

    @contextmanager
    def here(heartbeat):
        yield lambda name, function, *args: function(*args)

    monkeypatch.setattr(calling, "RETRY_SECONDS", (0, 0))
    monkeypatch.setattr(running, "pdf_worker", here)
    monkeypatch.setattr(by_hand, "pdf_worker", here)


@pytest.fixture
def server():
    with StandIn() as started:
        yield started


@pytest.fixture
def no_network(monkeypatch):
    """Blocks every lookup and connection, and fails the test if one was tried."""
    tried = []

    def refuse(*args, **kwargs):
        tried.append(args)
        raise OSError("blocked by the test")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket, "gethostbyname", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert not tried
