import keyring
import pytest
from keyring.backends import fail

from connect.stand_ins import SECRET, STAND_INS
from support import write_pdf
from tellmark.connect import web
from tellmark.connect.connecting import connect, site_at
from tellmark.connect.table import REMOTES


@pytest.fixture(autouse=True)
def no_keychain_and_no_pauses(monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    monkeypatch.setattr(web, "PAUSES", (0, 0))


@pytest.fixture(params=REMOTES)
def server(request, monkeypatch):
    """Each system's stand-in, with its credentials in the environment."""
    with STAND_INS[request.param]() as stand_in:
        monkeypatch.setenv("TELLMARK_SITE", stand_in.url)
        monkeypatch.setenv("TELLMARK_USER", stand_in.user)
        monkeypatch.setenv("TELLMARK_SECRET", SECRET)
        yield stand_in


@pytest.fixture
def connected(campaign, server):
    connect(campaign, site_at(server.system, server.url))
    return campaign


@pytest.fixture
def pdf(tmp_path):
    return lambda title="Bees": write_pdf(tmp_path / "made" / "made.pdf", 1, title).read_bytes()
