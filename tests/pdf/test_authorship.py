import pytest

from tellmark.documents.authorship import authorship_notices


@pytest.mark.parametrize(
    "author", ["", "(anonymous)", "[Author]", "<unknown>", "Windows User", "123"]
)
def test_a_stand_in_for_a_name_gets_no_notice(author):
    assert authorship_notices("a.pdf", [author]) == []


def test_a_name_gets_one():
    assert "name (Ann Lee)," in authorship_notices("a.pdf", ["(Ann Lee)"])[0]
