"""What the set-up dialogs run in a worker process."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tellmark.campaign import keys
from tellmark.campaign.planning import check_can_flag, describe_plan, pool_options
from tellmark.campaign.settings import Settings
from tellmark.campaign.store import Campaign, create_campaign, make_schemes
from tellmark.reviews.assignments import read_assignments, read_keys
from tellmark.schemes.base import PoolOptions, Scheme


@dataclass(frozen=True)
class PoolChoice:
    surnames: int
    years: tuple[int, int]
    terms_file: Path | None

    def options(self, settings: Settings) -> PoolOptions:
        return pool_options(settings.schemes, self.surnames, self.years, self.terms_file)


def _plan(schemes: list[Scheme], settings: Settings) -> str:
    settings.check()
    check_can_flag(schemes, settings.alpha)
    return describe_plan(schemes, settings.alpha)


def plan_new(settings: Settings, pool: PoolChoice) -> str:
    return _plan(make_schemes(settings, pool.options(settings)), settings)


def plan_change(campaign: Campaign, settings: Settings) -> str:
    return _plan(campaign.schemes, settings)


def create(path: Path, settings: Settings, pool: PoolChoice) -> Path:
    with create_campaign(path, settings, pool.options(settings)) as campaign:
        return campaign.path


def change(campaign: Campaign, settings: Settings) -> None:
    campaign.change_settings(settings)


def list_keys(campaign: Campaign) -> Iterator[list[keys.Key]]:
    listed = iter(list(keys.list_keys(campaign)))
    while part := list(islice(listed, 2_000)):
        yield part


def draw_for_sheet(campaign: Campaign, sheet: Path) -> int:
    return len(set(keys.draw_keys(campaign, read_assignments(sheet))))


def import_sheet(campaign: Campaign, sheet: Path) -> int:
    return len(set(keys.import_keys(campaign, read_keys(sheet))))
