"""The campaign's single values: its settings, its letters, and other choices of the office."""

from dataclasses import asdict
from enum import StrEnum
from typing import Any

from tellmark.model.settings import Settings
from tellmark.store.campaign import Campaign


class Keepsake(StrEnum):
    """What the office saves once, and keeps outside the campaign."""

    RECEIPT = "receipt"
    RECOVERY_SHEET = "recovery sheet"


def note_saved(campaign: Campaign, keepsake: Keepsake) -> None:
    campaign._remember(f"saved {keepsake}", True)


def unsaved_keepsakes(campaign: Campaign) -> list[Keepsake]:
    return [each for each in Keepsake if not campaign._recall(f"saved {each}")]


def save_settings(campaign: Campaign, settings: Settings) -> None:
    campaign._remember("settings", asdict(settings))


def campaign_seed(campaign: Campaign) -> int:
    """A random number that only copies of this campaign file share."""
    return int(campaign._recall("seed"))


def last_method(campaign: Campaign) -> str | None:
    method: str | None = campaign._recall("method")
    return method


def save_last_method(campaign: Campaign, method: str) -> None:
    campaign._remember("method", method)


def own_letters(campaign: Campaign) -> dict[str, str]:
    """The office's wording of the letters that it has changed, by name."""
    return dict(campaign._recall("letters", {}))


def save_own_letters(campaign: Campaign, letters: dict[str, str]) -> None:
    campaign._remember("letters", letters)


def stored_required_reviews(campaign: Campaign) -> int | None:
    number: int | None = campaign._recall("required reviews")
    return number


def save_required_reviews(campaign: Campaign, number: int) -> None:
    campaign._remember("required reviews", number)


def read_search(campaign: Campaign, mark_id: int) -> dict[str, Any] | None:
    """Where the search for this mark's cryptic string stopped."""
    state: dict[str, Any] | None = campaign._recall(_search_key(mark_id))
    return state


def save_search(campaign: Campaign, mark_id: int, state: dict[str, Any]) -> None:
    campaign._remember(_search_key(mark_id), state)


def forget_search(campaign: Campaign, mark_id: int) -> None:
    campaign._db.execute("DELETE FROM meta WHERE key = ?", (_search_key(mark_id),))


def _search_key(mark_id: int) -> str:
    return f"cryptic search {mark_id}"
