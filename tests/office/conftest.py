import pytest

from office.journal import Journal


@pytest.fixture
def journal(campaign):
    """Three invented reviewers, each with a mark of their own: flagged, held and not found."""
    return Journal(campaign).with_three_reviews()


@pytest.fixture
def answers(monkeypatch):
    """What the user picks in the system's dialogs, in order. Each must be asked for."""
    from tellmark.gui import dialogs

    waiting = []
    for name in ("save_file", "open_file", "choose_folder", "confirm"):
        monkeypatch.setattr(dialogs, name, lambda *_, **__: waiting.pop(0))
    yield waiting
    assert not waiting
