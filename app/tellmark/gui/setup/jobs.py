"""What the set-up dialogs run in a worker process."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tellmark.batches import in_batches
from tellmark.inputs.assignments import read_assignment_list, read_keys
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions, Scheme
from tellmark.steps import keys
from tellmark.steps.create import check_settings, create_campaign, make_schemes
from tellmark.steps.planning import check_can_flag, describe_plan, pool_options
from tellmark.store.campaign import Campaign


@dataclass(frozen=True)
class PoolChoice:
    surnames: int | None
    years: tuple[int, int]
    terms_file: Path | None

    def options(self, settings: Settings) -> PoolOptions:
        return pool_options(settings.schemes, self.surnames, self.years, self.terms_file)


def _plan(schemes: list[Scheme], settings: Settings) -> str:
    check_settings(settings)
    check_can_flag(schemes, settings.alpha)
    return describe_plan(schemes, settings.alpha)


def plan_new(settings: Settings, pool: PoolChoice) -> str:
    return _plan(make_schemes(settings, pool.options(settings)), settings)


def plan_change(campaign: Campaign, settings: Settings) -> str:
    return _plan(campaign.schemes, settings)


def create(path: Path, settings: Settings, pool: PoolChoice) -> Path:
    with create_campaign(path, settings, pool.options(settings)) as campaign:
        return campaign.path


def list_keys(campaign: Campaign) -> Iterator[list[keys.Key]]:
    return in_batches(list(keys.list_keys(campaign)))


def draw_for_sheet(campaign: Campaign, sheet: Path) -> int:
    return len(keys.draw_keys(campaign, read_assignment_list(sheet).rows).marks)


def import_sheet(campaign: Campaign, sheet: Path) -> int:
    return len(keys.import_keys(campaign, read_keys(sheet)).marks)
