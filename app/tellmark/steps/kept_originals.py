"""Where a campaign keeps its own copy of each file that the authors sent."""

from pathlib import Path

from tellmark.inputs.manuscripts import KEPT_ORIGINALS
from tellmark.sources import Source
from tellmark.store.campaign import Campaign

DIGEST_IN_NAMES = 20
"""How many characters of a digest stand in the name of a folder."""


def kept_folder(campaign: Campaign, digest: str) -> Path:
    folder = campaign.path.with_name(campaign.path.name + KEPT_ORIGINALS)
    return folder / digest[:DIGEST_IN_NAMES]


def kept_original(campaign: Campaign, file: Source, digest: str) -> Source:
    return Source(kept_folder(campaign, digest) / Path(file.relative).name)
