import os
from importlib.resources import files

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# On Windows the offscreen platform finds no fonts of its own.
os.environ.setdefault("QT_QPA_FONTDIR", str(files("tellmark_fonts")))

import pytest

from support import write_pdf
from tellmark.campaign.store import create_campaign


@pytest.fixture
def campaign(tmp_path):
    """An open campaign with the default settings."""
    with create_campaign(tmp_path / "journal.tellmark") as opened:
        yield opened


@pytest.fixture
def paper(tmp_path):
    return write_pdf(tmp_path / "papers" / "paper.pdf")


@pytest.fixture
def window(qtbot, tmp_path, monkeypatch):
    """The real window, with settings of its own. An error shown to the user fails the test,
    unless the test takes it out of `window.failures`."""
    from PySide6.QtCore import QCoreApplication, QSettings

    from tellmark.gui import feedback
    from tellmark.gui.window import Window

    QCoreApplication.setOrganizationName("Tellmark tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(feedback, "log_file", lambda: tmp_path / "app" / "errors.log")
    made = Window()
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
