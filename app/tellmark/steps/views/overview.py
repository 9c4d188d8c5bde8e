"""A campaign at a glance."""

from dataclasses import dataclass
from pathlib import Path

from tellmark.model.settings import Settings
from tellmark.steps.detect.ledger import Standing, standing
from tellmark.steps.planning import describe_plan
from tellmark.store.campaign import Campaign
from tellmark.store.copies import count_marks_with_copies
from tellmark.store.marks import count_issued_marks
from tellmark.store.opening import open_campaign
from tellmark.store.reviews import count_reviews


@dataclass(frozen=True)
class Overview:
    settings: Settings
    plan: str
    standing: Standing
    marks: int
    copies: int
    reviews: int
    changed_at: float
    """When the file was last written, by anyone."""


def overview(campaign: Campaign) -> Overview:
    changed_at = campaign.path.stat().st_mtime
    counts = (
        count_issued_marks(campaign),
        count_marks_with_copies(campaign),
        count_reviews(campaign),
    )
    settings = campaign.settings
    plan = describe_plan(campaign.schemes, settings.alpha)
    return Overview(settings, plan, standing(campaign), *counts, changed_at)


def checked_overview(path: Path) -> Overview:
    """Opens the file with every check."""
    with open_campaign(path) as campaign:
        return overview(campaign)
