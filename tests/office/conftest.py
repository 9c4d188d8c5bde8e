import pytest

from office.journal import Journal


@pytest.fixture
def journal(campaign):
    """Three invented reviewers, each with a mark of their own: flagged, held and not found."""
    return Journal(campaign).with_three_reviews()
