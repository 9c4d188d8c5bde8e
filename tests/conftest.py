import os
import random
import secrets
from functools import cache
from importlib.resources import files

from tellmark.logs import start_log

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# On Windows the offscreen platform finds no fonts of its own.
os.environ.setdefault("QT_QPA_FONTDIR", str(files("tellmark_fonts")))

import pytest

from support import write_pdf
from tellmark.model import secret
from tellmark.steps.create import create_campaign

# One key for all tests, which saves making hundreds. Marks still differ with each campaign's seed.
_fixed_primes = cache(lambda: secret.primes_from(0))


@pytest.fixture(autouse=True)
def own_folder(tmp_path_factory, monkeypatch):
    """The log and the samples go to a folder of the test's own, in subprocesses too."""
    monkeypatch.setenv("TELLMARK_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def seeded_draws(request, monkeypatch):
    """What this process draws depends on the test's name alone."""
    rng = random.Random(request.node.nodeid)
    monkeypatch.setattr(secrets, "randbelow", rng.randrange)
    monkeypatch.setattr(secrets, "randbits", rng.getrandbits)
    monkeypatch.setattr(secrets, "choice", rng.choice)
    monkeypatch.setattr(secrets, "SystemRandom", lambda: rng)
    monkeypatch.setattr(secret, "new_primes", _fixed_primes)


@pytest.fixture
def campaign(tmp_path):
    """An open campaign with the default settings."""
    with create_campaign(tmp_path / "journal.tellmark") as opened:
        yield opened


@pytest.fixture
def paper(tmp_path):
    return write_pdf(tmp_path / "papers" / "paper.pdf")


@pytest.fixture
def window(qtbot, tmp_path):
    """The real window, with settings of its own. An error shown to the user fails the test,
    unless the test takes it out of `window.failures`."""
    from PySide6.QtCore import QCoreApplication, QSettings

    from tellmark.gui.menus import main_window

    QCoreApplication.setOrganizationName("Tellmark tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    start_log()
    made = main_window()
    made.failures = []
    made.session.failed.connect(made.failures.append)
    made.settle = lambda: qtbot.waitUntil(lambda: made.session.idle, timeout=120_000)

    def visit(path, tab):
        made.open_campaign(path, tab)
        made.settle()
        return made.workspace.tab

    made.visit = visit
    made.show()
    yield made
    made.session.close()
    made.close()
    made.deleteLater()
    assert not made.failures
