import pytest

from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import create_campaign
from tellmark.store import claims


@pytest.fixture
def path(tmp_path):
    """A closed campaign, in a folder of its own."""
    file = tmp_path / "office" / "journal.tellmark"
    with create_campaign(file, options=PoolOptions(surnames=9_999)):
        return file


@pytest.fixture
def sit_at(monkeypatch, tmp_path):
    """Makes this process another person, on a computer of their own."""

    def sit(name):
        monkeypatch.setenv("TELLMARK_HOME", str(tmp_path / f"home of {name}"))
        monkeypatch.setenv("LOGNAME", name)
        assert claims.this_desk()[0] == name

    return sit
