"""The copies that need a string, and the one opening that each string may ask for."""

from dataclasses import dataclass, replace

from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.lab.cryptic.pdf_roundtrip import STAND_IN, Roundtrip
from tellmark.lab.cryptic.strings import CITATION_LEAD
from tellmark.model.marks import Mark
from tellmark.schemes.base import Scheme
from tellmark.steps.assigning import Assigner
from tellmark.steps.instructions import lines_for
from tellmark.steps.mark.manuscripts import Manuscript, marks_for
from tellmark.store.campaign import Campaign

_LEADS = {"citation": CITATION_LEAD, "start": ""}
"""The schemes whose mark opens the review, and the words that come before it."""


@dataclass(frozen=True)
class OpeningWords:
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
    opening: OpeningWords
    trip: Roundtrip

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


def opening_of(campaign: Campaign, mark: Mark) -> OpeningWords:
    layer = opening_layer(campaign)
    return OpeningWords(campaign.schemes[layer], mark.watermarks[layer])


def draw_targets(campaign: Campaign, manuscript: Manuscript) -> list[Target]:
    """One for each copy that `mark` will make. Marks are drawn now where there are none."""
    if manuscript.problem:
        raise TellmarkError(manuscript.problem)
    source = digest(manuscript.file.read())
    targets = []
    with campaign.writing():
        assigner = Assigner(campaign)
        ids = assigner.catalogue.ensure(manuscript.id, manuscript.round, manuscript.alias)
        for mark in marks_for(campaign, assigner, manuscript, *ids):
            held = replace(mark, cryptic=STAND_IN, cryptic_source=source)
            lines = lines_for(campaign.schemes, campaign.settings, held, source)
            trip = Roundtrip(manuscript.file, source, lines)
            targets.append(Target(mark, opening_of(campaign, mark), trip))
    return targets
