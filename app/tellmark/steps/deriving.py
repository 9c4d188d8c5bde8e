"""From a label to its watermarks."""

from collections.abc import Sequence
from functools import cached_property

from tellmark.model.secret import Label, Secret, SignatureBits
from tellmark.schemes.base import Scheme
from tellmark.store.campaign import Campaign
from tellmark.store.marks import label_is_taken
from tellmark.store.secret import read_secret


def watermarks_of(schemes: Sequence[Scheme], signature: bytes) -> tuple[str, ...]:
    return tuple(each.draw(SignatureBits(signature, layer)) for layer, each in enumerate(schemes))


class Deriver:
    """It keeps the key loaded, so use one for many marks."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    @cached_property
    def _secret(self) -> Secret:
        return read_secret(self._campaign)

    def unused(self, label: Label) -> Label:
        """Its first draw that no stored mark has."""
        while label_is_taken(self._campaign, label):
            label = label._replace(draw=label.draw + 1)
        return label

    def watermarks(self, label: Label) -> tuple[str, ...]:
        return watermarks_of(self._campaign.schemes, self._secret.sign(label.text))
