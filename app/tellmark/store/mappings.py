"""The columns that the office chose for its sheets, by each sheet's headers."""

from typing import Any

from tellmark.store.campaign import Campaign


def stored_mappings(campaign: Campaign) -> dict[str, dict[str, Any]]:
    return dict(campaign._recall("mappings", {}))


def store_mapping_for(campaign: Campaign, headers: str, mapping: dict[str, Any]) -> None:
    with campaign.writing():
        campaign._remember("mappings", stored_mappings(campaign) | {headers: mapping})
