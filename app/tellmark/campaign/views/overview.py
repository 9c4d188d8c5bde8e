"""A campaign at a glance."""

from dataclasses import dataclass
from pathlib import Path

from tellmark.campaign.detect.ledger import Standing, standing
from tellmark.campaign.planning import describe_plan
from tellmark.campaign.settings import Settings
from tellmark.campaign.store import Campaign, open_campaign


@dataclass(frozen=True)
class Overview:
    settings: Settings
    plan: str
    standing: Standing
    marks: int
    copies: int
    reviews: int


def overview(campaign: Campaign) -> Overview:
    counts = campaign.db.execute(
        "SELECT (SELECT count(*) FROM marks WHERE issued), (SELECT count(DISTINCT mark_id) FROM copies),"
        " (SELECT count(*) FROM reviews WHERE follows IS NULL)"
    ).fetchone()
    settings = campaign.settings
    return Overview(
        settings, describe_plan(campaign.schemes, settings.alpha), standing(campaign), *counts
    )


def checked_overview(path: Path) -> Overview:
    """Opens the file with every check."""
    with open_campaign(path) as campaign:
        return overview(campaign)
