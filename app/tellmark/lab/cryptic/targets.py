"""The copies that need a string, and the one opening that each string may ask for."""

from dataclasses import dataclass, replace

from tellmark.campaign.mark.manuscripts import Manuscript, marks_for
from tellmark.campaign.marks import Mark, lines_for, manuscript_id
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.lab.cryptic.checkpoint import forget_search
from tellmark.lab.cryptic.strings import CITATION_LEAD
from tellmark.lab.cryptic.trip import STAND_IN, Trip
from tellmark.reviews.manuscripts import read_manuscript
from tellmark.schemes.base import Scheme

_LEADS = {"citation": CITATION_LEAD, "start": ""}
"""The schemes whose mark opens the review, and the words that come before it."""


@dataclass(frozen=True)
class Opening:
    scheme: Scheme
    watermark: str

    @property
    def text(self) -> str:
        return _LEADS[self.scheme.name] + self.watermark

    def count_in(self, reviews: list[str]) -> int:
        """By the matcher that detection uses."""
        return sum(bool(self.scheme.spans(review, self.watermark)) for review in reviews)


@dataclass(frozen=True)
class Target:
    mark: Mark
    opening: Opening
    trip: Trip

    @property
    def has_string(self) -> bool:
        return bool(self.mark.cryptic) and self.mark.cryptic_source == self.trip.source_digest


def opening_layer(campaign: Campaign) -> int:
    for layer, name in enumerate(campaign.settings.schemes):
        if name in _LEADS:
            return layer
    raise TellmarkError(
        f"A cryptic string sets a review's opening, which {campaign.path.name} does not test; "
        "use a campaign with the citation or start scheme."
    )


def opening_of(campaign: Campaign, mark: Mark) -> Opening:
    layer = opening_layer(campaign)
    return Opening(campaign.schemes[layer], mark.watermarks[layer])


def draw_targets(campaign: Campaign, manuscript: Manuscript) -> list[Target]:
    """One for each copy that `mark` will make. Marks are drawn now where there are none."""
    if manuscript.problem:
        raise TellmarkError(manuscript.problem)
    source = digest(read_manuscript(manuscript.file))
    targets = []
    with campaign.writing():
        number = manuscript_id(campaign, manuscript.id, manuscript.round, manuscript.alias)
        for mark in marks_for(campaign, manuscript, number):
            held = replace(mark, cryptic=STAND_IN, cryptic_source=source)
            lines = lines_for(campaign.schemes, campaign.settings, held, source)
            trip = Trip(manuscript.file, source, lines)
            targets.append(Target(mark, opening_of(campaign, mark), trip))
    return targets


def store_string(campaign: Campaign, mark: Mark, string: str, source_digest: str) -> None:
    with campaign.writing() as db:
        db.execute(
            "UPDATE marks SET cryptic = ?, cryptic_source = ? WHERE id = ?",
            (string, source_digest, mark.id),
        )
        forget_search(campaign, mark.id)
