from pathlib import Path

import pytest

from gui.hands import Hands
from tellmark.gui.desk import outbox


@pytest.fixture
def hands(window, monkeypatch):
    """The other program in a drag takes whatever it is offered."""
    made = Hands(window)

    def take(drag):
        made.held += [Path(url.toLocalFile()) for url in drag.mimeData().urls()]
        return True

    monkeypatch.setattr(outbox, "drag_out", take)
    return made
