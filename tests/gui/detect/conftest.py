import pytest

from support import HUMAN_TEXT, draw, write_csv
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import create_campaign

TERMS = tuple(f"term{n} lattice" for n in range(200))


@pytest.fixture
def crowded(tmp_path):
    """A budget of 10 entries, and a sheet whose 30 reviews hold far more than that.

    Manuscripts M0 to M2 carry their own mark in quotes. The rest hold terms that are nobody's mark.
    """
    settings = Settings(("term",), alpha=0.05)
    with create_campaign(tmp_path / "c.tellmark", settings, PoolOptions(terms=TERMS)) as campaign:
        campaign.marks = marks = draw(campaign, *((f"M{n}", "Ann") for n in range(31)))
        others = [term for term in TERMS if term not in marks.values()]
        rows = []
        for n in range(30):
            held = [f'"{marks[f"M{n}", "Ann"]}"'] if n < 3 else [others[0], others[n]]
            held += others[40:48] if n == 29 else []
            rows.append(
                (
                    f"M{n}",
                    "Ann",
                    f"{HUMAN_TEXT} The authors of the paper study the role of {' and '.join(held)} in the results.",
                )
            )
        campaign.rows, campaign.sheet = rows, write_csv(tmp_path / "reviews.csv", rows)
        yield campaign


@pytest.fixture
def questions(monkeypatch):
    """What the user was asked. The answer is `questions.answer`."""
    from tellmark.gui import dialogs

    class Questions(list):
        answer = True

    asked = Questions()
    monkeypatch.setattr(dialogs, "confirm", lambda _, text, __: asked.append(text) or asked.answer)
    return asked
