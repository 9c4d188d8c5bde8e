"""Where a campaign keeps its own copy of each file that the authors sent."""

from collections.abc import Iterator
from pathlib import Path

from tellmark.inputs.manuscripts import KEPT_ORIGINALS
from tellmark.sources import Source
from tellmark.store.campaign import SUFFIX, Campaign

DIGEST_IN_NAMES = 20
"""How many characters of a digest stand in the name of a folder."""


def kept_folder(campaign: Campaign, digest: str) -> Path:
    folder = campaign.path.with_name(campaign.path.name + KEPT_ORIGINALS)
    return folder / digest[:DIGEST_IN_NAMES]


def kept_original(campaign: Campaign, file: Source, digest: str) -> Source:
    return Source(kept_folder(campaign, digest) / Path(file.relative).name)


def places_of_original(campaign: Campaign, file: Source, digest: str) -> Iterator[Source]:
    """The likeliest first. A campaign that was renamed, or merged into this one, left its folder."""
    yield file
    yield (kept := kept_original(campaign, file, digest))
    for folder in sorted(campaign.path.parent.glob(f"*{SUFFIX}{KEPT_ORIGINALS}")):
        yield Source(folder / kept.path.parent.name / kept.path.name)
