"""From a label to its watermarks."""

from collections.abc import Sequence
from functools import cached_property

from tellmark.model.secret import Label, Secret, SignatureBits
from tellmark.schemes.base import Scheme
from tellmark.store.campaign import Campaign
from tellmark.store.lost_marks import LostMarks, unsettle_rounds
from tellmark.store.marks import add_mark, label_is_taken
from tellmark.store.secret import read_secret


def watermarks_of(schemes: Sequence[Scheme], signature: bytes) -> tuple[str, ...]:
    return tuple(each.draw(SignatureBits(signature, layer)) for layer, each in enumerate(schemes))


class Deriver:
    """It keeps the key loaded, so use one for many marks, within one transaction."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    @cached_property
    def _secret(self) -> Secret:
        return read_secret(self._campaign)

    @cached_property
    def _lost(self) -> LostMarks:
        return LostMarks(self._campaign)

    def unused(self, label: Label) -> Label:
        """Its first draw that no stored mark has."""
        while label_is_taken(self._campaign, label):
            label = label._replace(draw=label.draw + 1)
        return label

    def watermarks(self, label: Label) -> tuple[str, ...]:
        return watermarks_of(self._campaign.schemes, self._secret.sign(label.text))

    def add(
        self,
        label: Label,
        round_id: int,
        holder: int | None,
        spelling: str,
        *,
        issued: bool,
        presumed: bool = False,
    ) -> int:
        """Stores its mark. One that a restore lost gets back its age and its wording."""
        since = 0 if presumed else self._lost.since(label)
        turn = since if label in self._lost else None
        if since is not None:
            unsettle_rounds(self._campaign, round_id, holder, since, is_dated=bool(turn))
        return add_mark(
            self._campaign,
            *(round_id, holder, spelling, self.watermarks(label)),
            label=label,
            issued=issued,
            since=since,
            presumed=presumed,
            turn=turn,
        )
